/* The constants and coefficients of the special functions. docs/internals/special-functions.md says how each is used.
 */
#include <math.h>
#include <stdlib.h>

#include "gpu/elementwise/entries.h"

/* At STIRLING_START, the next term of either series is under 2^-(bits + 2). */
static int count_stirling_terms(long bits)
{
    const double y = (double)(long)STIRLING_START(bits);
    double term = 1 / (12 * y); /* digamma's coefficient over y^(2 k - 1), which bounds both */
    int k = 1;
    for (int exponent = 0; exponent > -bits - 2; k++) {
        int gained = 0;
        term = frexp(term * (2 * k) * (2 * k + 1) / (4 * M_PI * M_PI * y * y), &gained);
        exponent += gained;
    }
    return k;
}

/* The next weight is under 2^-bits. */
static int count_nodes(long bits)
{
    const long density = NODE_DENSITY(bits);
    return (int)sqrt(M_LN2 * (double)(bits * density)) + 1;
}

int fpi_count_special_entries(long bits)
{
    return SPECIAL_CONSTANTS + 2 * count_stirling_terms(bits) + count_nodes(bits);
}

static void make_constants(const struct tables *t, int first, mpfr_ptr x)
{
    mpfr_const_euler(x, MPFR_RNDN);
    put_float(t, first + EULER, x);
    mpfr_const_pi(x, MPFR_RNDN);
    mpfr_rec_sqrt(x, x, MPFR_RNDN);
    mpfr_mul_2ui(x, x, 1, MPFR_RNDN);
    put_float(t, first + TWO_OVER_ROOT_PI, x);
    mpfr_const_pi(x, MPFR_RNDN);
    mpfr_mul_2ui(x, x, 1, MPFR_RNDN);
    mpfr_log(x, x, MPFR_RNDN);
    mpfr_div_2ui(x, x, 1, MPFR_RNDN);
    put_float(t, first + HALF_LOG_TWO_PI, x);
    mpfr_sqrt_ui(x, (unsigned long)NODE_DENSITY(t->bits), MPFR_RNDN);
    put_float(t, first + ROOT_OF_DENSITY, x);
}

/* |B(2 k)| / (2 k) = T(k) / (4^k (4^k - 1)), for the tangent numbers T, which Brent and Harvey's recurrence gives in
 * place. After its round k, T(k) is final, and T(k - 1) is no longer needed. */
static bool make_bernoulli(const struct tables *t, const uint32_t *directory, mpfr_ptr x)
{
    const unsigned long count = directory[STIRLING_COUNT];
    mpz_t *tangents = calloc(count + 1, sizeof *tangents);
    if (!tangents) return false;
    for (unsigned long k = 0; k <= count; k++) {
        mpz_init_set_ui(tangents[k], 1);
        if (k > 1) mpz_mul_ui(tangents[k], tangents[k - 1], k - 1);
    }
    for (unsigned long k = 1; k <= count; k++) {
        for (unsigned long j = k; k > 1 && j <= count; j++) {
            mpz_mul_ui(tangents[j], tangents[j], j - k + 2);
            mpz_addmul_ui(tangents[j], tangents[j - 1], j - k);
        }
        mpz_ptr divisor = tangents[k - 1];
        mpz_ui_pow_ui(divisor, 4, k);
        mpz_sub_ui(divisor, divisor, 1);
        mpfr_set_z_2exp(x, tangents[k], -2 * (long)k, MPFR_RNDN);
        mpfr_div_z(x, x, divisor, MPFR_RNDN);
        put_float(t, (int)(directory[FIRST_DIGAMMA] + k - 1), x);
        mpfr_div_ui(x, x, 2 * k - 1, MPFR_RNDN);
        put_float(t, (int)(directory[FIRST_STIRLING] + k - 1), x);
    }
    for (unsigned long k = 0; k <= count; k++) mpz_clear(tangents[k]);
    free(tangents);
    return true;
}

/* With q = exp(-1 / M), each weight is the one before times q^(2 n - 1). */
static void make_weights(const struct tables *t, const uint32_t *directory, mpfr_ptr weight)
{
    mpfr_t step, square;
    mpfr_inits2(mpfr_get_prec(weight), step, square, NULL);
    mpfr_set_si(step, -1, MPFR_RNDN);
    mpfr_div_si(step, step, NODE_DENSITY(t->bits), MPFR_RNDN);
    mpfr_exp(step, step, MPFR_RNDN);
    mpfr_sqr(square, step, MPFR_RNDN);
    mpfr_set_ui(weight, 1, MPFR_RNDN);
    for (uint32_t n = 0; n < directory[NODE_COUNT]; n++) {
        mpfr_mul(weight, weight, step, MPFR_RNDN);
        mpfr_mul(step, step, square, MPFR_RNDN);
        put_float(t, (int)(directory[FIRST_WEIGHT] + n), weight);
    }
    mpfr_clears(step, square, NULL);
}

bool fpi_make_special_entries(const struct tables *t, int first)
{
    uint32_t *directory = extra_of(t, DIRECTORY);
    directory[STIRLING_COUNT] = (uint32_t)count_stirling_terms(t->bits);
    directory[NODE_COUNT] = (uint32_t)count_nodes(t->bits);
    directory[FIRST_STIRLING] = (uint32_t)first + SPECIAL_CONSTANTS;
    directory[FIRST_DIGAMMA] = directory[FIRST_STIRLING] + directory[STIRLING_COUNT];
    directory[FIRST_WEIGHT] = directory[FIRST_DIGAMMA] + directory[STIRLING_COUNT];

    mpfr_t x;
    mpfr_init2(x, t->bits + EXTRA_BITS);
    make_constants(t, first, x);
    make_weights(t, directory, x);
    const bool made = make_bernoulli(t, directory, x);
    mpfr_clear(x);
    return made;
}
