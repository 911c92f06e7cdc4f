/* One reduction, product or factorisation at one size: timed, checked, and beside MPFR. */
#ifndef BENCH_MATRIX_TRIAL_H
#define BENCH_MATRIX_TRIAL_H

#include "harness/data.h"

struct measurement {
    size_t count; /* the terms or multiply-adds of one call */
    double seconds;
    bool right;
};

/* These have `count` elements, or as many as make a square or an even number. */
enum sum_trial { WHOLE_SUM, ROW_SUMS, COLUMN_SUMS, CANCELLING_SUM, GREATEST, SUM_TRIALS };
struct measurement measure_sum(enum sum_trial trial, fpa_prec_t bits, size_t count, double budget);

/* The last two are elementwise, into twice the bits, which are at most FPA_PREC_MAX. */
enum dot_trial { WHOLE_DOT, FLOAT_PRODUCTS, INTEGER_PRODUCTS, DOT_TRIALS };
struct measurement measure_dot(enum dot_trial trial, fpa_prec_t bits, size_t count, double budget);

enum product_trial { RANDOM_PRODUCT, VECTOR_PRODUCT, INTEGER_PRODUCT, GRADED_PRODUCT, GAUSSIAN_SQUARE, PRODUCT_TRIALS };
struct measurement measure_product(enum product_trial trial, fpa_prec_t bits, size_t order, double budget);

/* With fewer bits a random matrix may be singular, and the bound on a residual says little. */
enum { FACTOR_BITS_MIN = 53 };

/* A time includes a copy of what the call overwrites. The solves take LU's factors, and one right side or n. */
enum factor_trial { LU_FACTORS, LU_SOLVE, LU_SOLVE_MANY, CHOLESKY_FACTORS, LDL_FACTORS, FACTOR_TRIALS };
void measure_factors(struct measurement measurements[FACTOR_TRIALS], fpa_prec_t bits, size_t order, double budget);

/* Terms or multiply-adds a second in plain MPFR loops on all threads, which round at every step. They take the given
 * size, or a smaller one that a short time allows. There is none for a solve. */
double mpfr_sum_rate(fpa_prec_t bits, size_t count, bool products, double budget);
double mpfr_product_rate(fpa_prec_t bits, size_t order, double budget);
double mpfr_factor_rate(enum factor_trial trial, fpa_prec_t bits, size_t order, double budget);

static inline bool is_solve(enum factor_trial trial)
{
    return trial == LU_SOLVE || trial == LU_SOLVE_MANY;
}

/* What counts as the work of a call. */
size_t factor_multiply_adds(enum factor_trial trial, size_t order);

enum { CHECKED_ENTRIES = 16 };

/* A pool for long arrays. It is a prime, so that no power of two is a period. */
enum { LONG_POOL = 1021 };

/* That for square matrices. It is prime to the order and longer, so that all rows and all columns differ. */
static inline size_t square_pool(size_t order)
{
    return 2 * order + 1;
}

#endif
