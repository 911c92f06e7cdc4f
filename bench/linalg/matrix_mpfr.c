/* What a program would do with MPFR and OpenMP alone: plain loops, which round at every step. */
#include <math.h>
#include <omp.h>

#include "harness/timing.h"
#include "linalg/matrix_trial.h"

/* About what one run may take. */
static const double RUN_NANOSECONDS = 10e6;

struct loops {
    fpa_prec_t bits;
    size_t size, distinct;
    mpfr_t *a, *b; /* pools; b is null for a sum */
    mpfr_t *result;
    enum factor_trial trial;
};

/* The terms that all threads together can take in one run. */
static double affordable(fpa_prec_t bits, bool products)
{
    const double limbs = ceil((double)bits / 64);
    return omp_get_max_threads() * RUN_NANOSECONDS / (30 + (products ? pow(limbs, 1.7) : limbs));
}

static void run_sum(const void *context)
{
    const struct loops *l = context;
    mpfr_set_zero(*l->result, 1);
#pragma omp parallel
    {
        mpfr_t sum, product;
        mpfr_inits2(l->bits, sum, product, NULL);
        mpfr_set_zero(sum, 1);
#pragma omp for schedule(static) nowait
        for (size_t t = 0; t < l->size; t++) {
            if (l->b) mpfr_mul(product, l->a[t % LONG_POOL], l->b[t % LONG_POOL], MPFR_RNDN);
            mpfr_add(sum, sum, l->b ? product : l->a[t % LONG_POOL], MPFR_RNDN);
        }
#pragma omp critical
        mpfr_add(*l->result, *l->result, sum, MPFR_RNDN);
        mpfr_clears(sum, product, NULL);
    }
}

static void run_product(const void *context)
{
    const struct loops *l = context;
    const size_t n = l->size;
#pragma omp parallel
    {
        mpfr_t product;
        mpfr_init2(product, l->bits);
#pragma omp for schedule(static)
        for (size_t i = 0; i < n * n; i++) {
            mpfr_set_zero(l->result[i], 1);
            for (size_t t = 0; t < n; t++) {
                mpfr_mul(product, l->a[(i - i % n + t) % l->distinct], l->b[(t * n + i % n) % l->distinct], MPFR_RNDN);
                mpfr_add(l->result[i], l->result[i], product, MPFR_RNDN);
            }
        }
        mpfr_clear(product);
    }
}

/* Leaves the pivot of column k on the diagonal, and in row k what the rows below take multiples of. */
static void prepare_row(const struct loops *l, size_t k)
{
    const size_t n = l->size;
    mpfr_t *a = l->result;
    if (l->trial == LU_FACTORS) {
        size_t pivot = k;
        for (size_t i = k + 1; i < n; i++)
            if (mpfr_cmpabs(a[i * n + k], a[pivot * n + k]) > 0) pivot = i;
        for (size_t j = 0; j < n; j++) mpfr_swap(a[k * n + j], a[pivot * n + j]);
        return;
    }
    for (size_t j = k + 1; j < n; j++) mpfr_set(a[k * n + j], a[j * n + k], MPFR_RNDN);
}

/* Right-looking elimination. Cholesky's is LDL's with each column scaled afterwards. */
static void run_factors(const void *context)
{
    const struct loops *l = context;
    const size_t n = l->size;
    mpfr_t *a = l->result;
#pragma omp parallel
    {
        mpfr_t product;
        mpfr_init2(product, l->bits);
#pragma omp for schedule(static)
        for (size_t i = 0; i < n * n; i++) {
            const bool dominant = l->trial != LU_FACTORS && i % (n + 1) == 0;
            mpfr_add_ui(a[i], l->a[i % l->distinct], dominant ? n << 16 : 0, MPFR_RNDN);
        }
        for (size_t k = 0; k < n; k++) {
#pragma omp single
            prepare_row(l, k);
#pragma omp for schedule(static, 1)
            for (size_t i = k + 1; i < n; i++) {
                mpfr_div(a[i * n + k], a[i * n + k], a[k * n + k], MPFR_RNDN);
                for (size_t j = k + 1; j < (l->trial == LU_FACTORS ? n : i + 1); j++) {
                    mpfr_mul(product, a[i * n + k], a[k * n + j], MPFR_RNDN);
                    mpfr_sub(a[i * n + j], a[i * n + j], product, MPFR_RNDN);
                }
            }
        }
#pragma omp for schedule(static, 1)
        for (size_t k = 0; k < (l->trial == CHOLESKY_FACTORS ? n : 0); k++) {
            mpfr_sqrt(a[k * n + k], a[k * n + k], MPFR_RNDN);
            for (size_t i = k + 1; i < n; i++) mpfr_mul(a[i * n + k], a[i * n + k], a[k * n + k], MPFR_RNDN);
        }
        mpfr_clear(product);
    }
}

static double time_loops(void (*run)(const void *), struct loops loops, bool products, size_t results, double budget)
{
    struct data data;
    data_init(&data, RANDOM, loops.bits, loops.distinct, loops.distinct);
    loops.a = data_source(&data, FIRST)->pool;
    loops.b = products ? data_source(&data, SECOND)->pool : NULL;
    loops.result = make_numbers(results, loops.bits);
    const double seconds = time_job((struct job){.run = run, .context = &loops}, budget);
    free_numbers(loops.result, results);
    data_clear(&data);
    return seconds;
}

double mpfr_sum_rate(fpa_prec_t bits, size_t count, bool products, double budget)
{
    const size_t size = (size_t)fmin((double)count, affordable(bits, products));
    return (double)size / time_loops(run_sum, (struct loops){bits, size, .distinct = LONG_POOL}, products, 1, budget);
}

double mpfr_product_rate(fpa_prec_t bits, size_t order, double budget)
{
    const size_t n = (size_t)fmin((double)order, cbrt(affordable(bits, true)));
    return (double)(n * n * n) /
           time_loops(run_product, (struct loops){bits, n, .distinct = square_pool(n)}, true, n * n, budget);
}

double mpfr_factor_rate(enum factor_trial trial, fpa_prec_t bits, size_t order, double budget)
{
    const size_t n = (size_t)fmin((double)order, cbrt(6 * affordable(bits, true)));
    const struct loops loops = {bits, n, square_pool(n), .trial = trial};
    return (double)factor_multiply_adds(trial, n) / time_loops(run_factors, loops, false, n * n, budget);
}
