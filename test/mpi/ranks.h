/* What the tests of libfpa-mpi share. Each is one Check test, which every rank runs on the same random cases.
 * A rank that fails exits without MPI_Finalize, and mpirun ends the others. */
#ifndef FPA_TEST_RANKS_H
#define FPA_TEST_RANKS_H

#include <fpa_mpi.h>

#include "harness/suite.h"

#define WORLD MPI_COMM_WORLD

extern int rank, ranks;

/* Each test program defines this. It runs between fpa_mpi_init and MPI_Finalize. */
void run_on_ranks(void);

/* Restarts the random numbers alike on all the ranks, which may have drawn unlike counts of them. */
void next_case(void);

/* This rank's stretch of `count` things. The stretches are uneven, and often empty. */
struct stretch {
    size_t first, count;
};
struct stretch random_stretch(size_t count);

/* The arguments of fpa_mpi_ldl. */
struct ldl_arrays {
    fpa_t a, d, blocks;
};
void init_ldl_arrays(struct ldl_arrays *x, size_t order, fpa_prec_t prec);
void clear_ldl_arrays(struct ldl_arrays *x);

/* Makes the matrix the identity, but with `value` as that entry of its diagonal. */
void set_diagonal_matrix(struct ldl_arrays *x, size_t index, double value);

/* From now on, the back end's step of that number fails on this rank, counted from 1. 0 is none. The steps are
 * allocations, transfers and partial sums. Returns how many there have been since the last call. */
int fail_step(int number);

/* How many rounds of partial sums, surveys apart, this rank has added since the last call. */
int take_rounds(void);

#endif
