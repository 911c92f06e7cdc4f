/* The escape count of a pixel under z -> z^2 + c, and the last real part. For c = 0 the interior underflows. */
#include <stdint.h>

#include <mpfr.h>

static void julia(long i, uint64_t *counts, mpfr_t *last, long side, long iterations, double c, mpfr_prec_t prec)
{
    mpfr_t x, y, a, b, t;
    mpfr_inits2(prec, x, y, a, b, t, (mpfr_ptr)0);
    mpfr_set_si(x, 3 * (i % side), MPFR_RNDN);
    mpfr_div_si(x, x, side, MPFR_RNDN);
    mpfr_sub_d(x, x, 1.5, MPFR_RNDN);
    mpfr_set_si(y, 3 * (i / side), MPFR_RNDN);
    mpfr_div_si(y, y, side, MPFR_RNDN);
    mpfr_sub_d(y, y, 1.5, MPFR_RNDN);
    uint64_t k = 0;
    for (; k < (uint64_t)iterations; k++) {
        mpfr_sqr(a, x, MPFR_RNDN);
        mpfr_sqr(b, y, MPFR_RNDN);
        mpfr_add(t, a, b, MPFR_RNDN);
        if (!(mpfr_cmp_ui(t, 4) < 0)) break;
        mpfr_mul(y, x, y, MPFR_RNDN);
        mpfr_mul_2si(y, y, 1, MPFR_RNDN);
        mpfr_sub(x, a, b, MPFR_RNDN);
        mpfr_add_d(x, x, c, MPFR_RNDN);
    }
    counts[i] = k;
    mpfr_set(last[i], x, MPFR_RNDN);
    mpfr_clears(x, y, a, b, t, (mpfr_ptr)0);
}
