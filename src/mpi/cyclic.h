/* The cyclic distribution of a matrix's rows: row i is on rank i mod ranks. It needs no MPI. */
#ifndef FPA_MPI_CYCLIC_H
#define FPA_MPI_CYCLIC_H

#include <stddef.h>

/* How many of the first `end` rows that rank has. */
static inline size_t fpi_cyclic_count(size_t end, size_t rank, size_t ranks)
{
    return end / ranks + (rank < end % ranks);
}

/* For a block of rows x cols that starts at matrix row `first`, lists its row-major positions in the order in which a
 * gather concatenates them: rank 0's, then rank 1's, and so on. */
static inline void fpi_cyclic_positions(size_t *positions, size_t first, size_t rows, size_t cols, size_t ranks)
{
    for (size_t rank = 0; rank < ranks; rank++)
        for (size_t row = (rank + ranks - first % ranks) % ranks; row < rows; row += ranks)
            for (size_t col = 0; col < cols; col++) *positions++ = row * cols + col;
}

#endif
