/* The views through which the library gets a matrix. */
#ifndef FPA_TEST_PLACED_H
#define FPA_TEST_PLACED_H

#include "harness/linalg/matrices.h"

enum placement { OWN_ARRAY, TRANSPOSED, IN_BLOCK, BACKWARDS, SCATTERED, PLACEMENTS };

enum placement random_placement(void);

/* A matrix in the library. Elements of the owner that are outside it are NaN. */
struct placed {
    fpa_ptr x; /* the owner or the view */
    fpa_t owner, view;
    size_t rows, cols;
    long first, row_step, col_step;
};

/* It clears the library's options and may raise flags. */
struct placed *place(struct matrix m, enum placement placement);
void free_placed(struct placed *placed);

/* A destination with every bit set, so that a store that is left out shows. */
struct placed *place_result(size_t rows, size_t cols, fpa_prec_t prec, enum placement placement);

/* Makes x that large by steps of 0. */
void stretch(struct placed *placed, size_t rows, size_t cols);

/* The stored values, at their own precision. Fails if the owner has changed outside the matrix. */
struct matrix read_placed(const struct placed *placed);

/* For free. The owner must keep them. */
int8_t *read_ternaries(const struct placed *placed);

void expect_placed(const struct placed *placed, struct matrix expected, const char *what);

#endif
