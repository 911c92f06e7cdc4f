/* Matrices on the host, and the views through which the library gets them. */
#ifndef FPA_TEST_MATRICES_H
#define FPA_TEST_MATRICES_H

#include "support/random.h"
#include "support/suite.h"
#include "support/values.h"

struct matrix {
    size_t rows, cols;
    fpa_prec_t prec;
    mpfr_t *values; /* row-major */
};

/* All +0. */
struct matrix new_matrix(size_t rows, size_t cols, fpa_prec_t prec);
void free_matrix(struct matrix m);
size_t count_of(struct matrix m);

/* A dimension of 1 stretches. */
mpfr_ptr entry(struct matrix m, size_t row, size_t col);

/* New matrices. */
struct matrix block_of(struct matrix m, size_t row, size_t col, size_t rows, size_t cols);
struct matrix copy_of(struct matrix m);
struct matrix transpose_of(struct matrix m);
struct matrix random_matrix(size_t rows, size_t cols, fpa_prec_t prec);

void swap_rows(struct matrix m, size_t first, size_t second);

/* Regular, and not tiny. */
bool is_ordinary(mpfr_srcptr x);

int random_sign(void);

/* Of either sign, with uniform bits. Those of `random_matrix` have exponents from -3 to 0. */
void set_uniform(mpfr_ptr x, mpfr_exp_t exponent);

/* A zero, tiny, Inf or NaN, the first two most often. */
void set_special(mpfr_ptr x);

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

void expect_same_matrix(struct matrix got, struct matrix expected, const char *what);
void expect_placed(const struct placed *placed, struct matrix expected, const char *what);

#endif
