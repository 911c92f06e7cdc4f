/* Matrices that the device fills by repeating a pool, so that the host knows every entry without fetching it. */
#ifndef BENCH_MATRIX_DATA_H
#define BENCH_MATRIX_DATA_H

#include "linalg/matrix_trial.h"

/* A graded matrix is square, and its rows and its columns are each scaled from 2^-GRADE to 2^GRADE. */
enum { GRADE = 2500 };

/* Element i is that of the pool at i % distinct, and then scaled if the matrix is graded. In a Toeplitz matrix of
 * order n, entry (i, j) is that of the pool at n - 1 - i + j. */
struct matrix {
    fpa_t array;
    const struct values *values;
    bool graded, toeplitz;
};

/* fpa_clear ends it. */
void matrix_init(struct matrix *x, const struct values *values, size_t rows, size_t cols, bool graded);

/* r = element i, computed on the host. */
void matrix_entry(mpfr_ptr r, const struct matrix *x, size_t i);

/* One or two matrices, with the pools that they point to. */
struct operands {
    struct matrix a, b;
    struct data data;
};

/* Makes the factors of a trial's product. */
void operands_init(struct operands *x, enum product_trial trial, fpa_prec_t bits, size_t order);
void operands_clear(struct operands *x);

/* Elements first, first + step, and so on. */
struct line {
    const struct matrix *matrix;
    size_t first, step;
};

/* r = the exact sum of `count` elements of a, or of their products with b's if that has a matrix, rounded to nearest.
 * The pools are of one length. Only one period is computed, so a graded line must be shorter than its pool. */
void exact_sum(mpfr_ptr r, struct line a, struct line b, size_t count);

#endif
