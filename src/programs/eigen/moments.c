#include "moments.h"

#include <limits.h>
#include <math.h>

#include "common/numbers.h"
#include "common/tasks.h"

_Static_assert(ULONG_MAX / MOST_BETA_TERM > MOST_MOMENTS, "MPFR's integer operands must hold the recurrence's factors");

/* Enough, since a moment that passes moments_fit takes under 2^26 roundings, with no cancellation. */
enum { GUARD_BITS = 64 };

/* Gamma(z) for z = a / b in (0, 1]. mpfr_gamma takes seconds at 10000 bits, for its Bernoulli numbers. For a rational
 * z, each term of this series takes linear time:
 *
 *   Gamma(z) = N^z e^-N sum over k of N^k / (z (z + 1) ... (z + k)) + the integral of t^(z - 1) e^-t from N on.
 *
 * The integral is at most e^-N, and Gamma(z) is at least 1. */
static void set_gamma(mpfr_ptr gamma, unsigned long a, unsigned long b)
{
    const mpfr_prec_t prec = mpfr_get_prec(gamma);
    const unsigned long cut = (unsigned long)((double)prec * M_LN2) + 1; /* N */
    mpfr_t term, scale;
    mpfr_inits2(prec, term, scale, (mpfr_ptr)NULL);
    mpfr_set_ui(term, b, MPFR_RNDN);
    mpfr_div_ui(term, term, a, MPFR_RNDN);
    mpfr_set(gamma, term, MPFR_RNDN);
    /* From k = 2 N on, a term is at least the sum of all later ones. */
    for (unsigned long k = 1; k <= 2 * cut || mpfr_get_exp(term) > mpfr_get_exp(gamma) - prec; k++) {
        mpfr_mul_ui(term, term, cut * b, MPFR_RNDN);
        mpfr_div_ui(term, term, a + k * b, MPFR_RNDN);
        mpfr_add(gamma, gamma, term, MPFR_RNDN);
    }
    mpfr_log_ui(scale, cut, MPFR_RNDN);
    mpfr_mul_ui(scale, scale, a, MPFR_RNDN);
    mpfr_div_ui(scale, scale, b, MPFR_RNDN);
    mpfr_sub_ui(scale, scale, cut, MPFR_RNDN);
    mpfr_exp(scale, scale, MPFR_RNDN);
    mpfr_mul(gamma, gamma, scale, MPFR_RNDN);
    mpfr_clears(term, scale, (mpfr_ptr)NULL);
}

struct chains {
    mpfr_t *moments;
    size_t count;
    struct beta beta;
};

/* For beta = p / q, the moments first, first + p, ... have arguments that differ by integers. So they all follow from
 * one value, by Gamma(z + 1) = z Gamma(z). */
static void set_chain(void *context, size_t first)
{
    const struct chains *chains = context;
    mpfr_t *moments = chains->moments;
    const unsigned long p = chains->beta.numerator, q = chains->beta.denominator;
    unsigned long a = ((first + 1) * q - 1) % p + 1;
    mpfr_t value; /* Gamma(a / p) / beta */
    mpfr_init2(value, mpfr_get_prec(moments[first]) + GUARD_BITS);
    set_gamma(value, a, p);
    mpfr_mul_ui(value, value, q, MPFR_RNDN);
    mpfr_div_ui(value, value, p, MPFR_RNDN);
    for (size_t k = first; k < chains->count; k += p) {
        for (; a < (k + 1) * q; a += p) {
            mpfr_mul_ui(value, value, a, MPFR_RNDN);
            mpfr_div_ui(value, value, p, MPFR_RNDN);
        }
        mpfr_set(moments[k], value, MPFR_RNDN);
    }
    mpfr_clear(value);
}

bool moments_fit(struct beta beta, size_t count)
{
    const double z = (double)count * (double)beta.denominator / (double)beta.numerator;
    return lgamma(z) / M_LN2 < 0x1p28 - GUARD_BITS;
}

mpfr_t *compute_moments(struct beta beta, size_t count, fpa_prec_t prec)
{
    mpfr_t *moments = allocate_numbers(count, prec);
    run_tasks(count < beta.numerator ? count : beta.numerator, set_chain, &(struct chains){moments, count, beta});
    return moments;
}
