/* exp(x) = 2^k exp(y), for k = floor(x / log 2) and y in [0, log 2), in fixed point. Ziv's test leaves the rest to
 * MPFR. */
#include "host/exponential.h"

__extension__ typedef unsigned __int128 double_limb;

enum { MOST_EXPONENT = 60, TERMS = 19, ERROR = 16 };

/* 2^127 / log 2 and 2^64 log 2, truncated. */
static const uint64_t LOG2_E[] = {0xbe87fed0691d3e88, 0xb8aa3b295c17f0bb}, LOG_2 = 0xb17217f7d1cf79ab;

#define ONE ((uint64_t)1 << 62)
static const uint64_t coefficients[TERMS] = {ONE,
                                             ONE,
                                             ONE / 2,
                                             ONE / 6,
                                             ONE / 24,
                                             ONE / 120,
                                             ONE / 720,
                                             ONE / 5040,
                                             ONE / 40320,
                                             ONE / 362880,
                                             ONE / 3628800,
                                             ONE / 39916800,
                                             ONE / 479001600,
                                             ONE / 6227020800,
                                             ONE / 87178291200,
                                             ONE / 1307674368000,
                                             ONE / 20922789888000,
                                             ONE / 355687428096000,
                                             ONE / 6402373705728000};

static uint64_t high_product(uint64_t a, uint64_t b)
{
    return (uint64_t)((double_limb)a * b >> 64);
}

int fpi_exp(mpfr_ptr r, mpfr_srcptr x, mpfr_rnd_t mode)
{
    const mpfr_prec_t prec = mpfr_get_prec(r);
    const mpfr_exp_t exponent = x->_mpfr_exp; /* of a special value, it is far under any regular one */
    if (prec > NARROW_EXP_PREC || mpfr_get_prec(x) > 64 || exponent > MOST_EXPONENT || exponent < -prec)
        return mpfr_exp(r, x, mode);

    /* In units of 2^-64, x / log 2 is off by under 2, and y by under 4. */
    const uint64_t significand = x->_mpfr_d[0];
    double_limb power =
        ((double_limb)significand * LOG2_E[1] + high_product(significand, LOG2_E[0])) >> (63 - exponent);
    if (MPFR_SIGN(x) < 0) power = -power;
    const uint64_t y = high_product((uint64_t)power, LOG_2);

    /* In units of 2^-62, Horner's rule is off by under 2 / (1 - y) < 7, the error of y adds 2, and the terms that are
     * left out under 1. */
    uint64_t sum = 0;
    for (int n = TERMS - 1; n >= 0; n--) sum = coefficients[n] + high_product(sum, y);

    const uint64_t half_ulp = ONE >> prec;
    if (((sum + ERROR) & (half_ulp - 1)) <= 2 * ERROR) return mpfr_exp(r, x, mode);
    const int64_t k = (int64_t)(power >> 64);
    uint64_t limb = sum << 1;
    mpfr_t near;
    mpfr_custom_init_set(near, MPFR_REGULAR_KIND, k + 1, 64, &limb);
    return mpfr_set(r, near, mode);
}
