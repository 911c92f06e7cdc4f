/* Matrices on the host. */
#ifndef FPA_TEST_MATRICES_H
#define FPA_TEST_MATRICES_H

#include "harness/random.h"
#include "harness/suite.h"
#include "harness/values.h"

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

/* Of either sign, with uniform bits. Those of `random_matrix` have exponents from -3 to 0. */
void set_uniform(mpfr_ptr x, mpfr_exp_t exponent);

/* A zero, tiny, Inf or NaN, the first two most often. */
void set_special(mpfr_ptr x);

void expect_same_matrix(struct matrix got, struct matrix expected, const char *what);

#endif
