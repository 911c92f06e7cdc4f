/* Works around a bug in MPFR 4.2.0. mpfr_div truncates a long divisor, and corrects the quotient. To nearest, it then
 * reports an exact result if the true quotient is one unit of its last limb under a midpoint. So such a division is
 * done toward zero with two more bits and a sticky bit, and then rounded. */
#include "host/quotient.h"

#include "host/value.h"

int fpi_div(mpfr_ptr r, mpfr_srcptr a, mpfr_srcptr b, mpfr_rnd_t mode)
{
    if (mode != MPFR_RNDN || fpi_limbs(mpfr_get_prec(b)) <= fpi_limbs(mpfr_get_prec(r))) return mpfr_div(r, a, b, mode);

    const mpfr_prec_t prec = mpfr_get_prec(r) + 2;
    mp_limb_t limbs[FPA_PREC_MAX / 64 + 1];
    mpfr_t longer;
    mpfr_custom_init_set(longer, MPFR_ZERO_KIND, 0, prec, limbs);
    if (mpfr_div(longer, a, b, MPFR_RNDZ) != 0) limbs[0] |= (mp_limb_t)1 << (-prec & 63);
    return mpfr_set(r, longer, mode);
}

/* mpfr_atan2 misrounds when that division wrongly reports an exact result. Only a quotient y / x with a finite
 * expansion can mislead it. That has at most y's bits, so it is computed here, and passed with an x of +-1. */
int fpi_atan2(mpfr_ptr r, mpfr_srcptr y, mpfr_srcptr x, mpfr_rnd_t mode)
{
    if (fpi_limbs(mpfr_get_prec(x)) <= fpi_limbs(mpfr_get_prec(r))) return mpfr_atan2(r, y, x, mode);

    mp_limb_t limbs[FPA_PREC_MAX / 64];
    mpfr_t slope;
    mpfr_custom_init_set(slope, MPFR_ZERO_KIND, 0, mpfr_get_prec(y), limbs);
    if (mpfr_div(slope, y, x, MPFR_RNDZ) != 0) return mpfr_atan2(r, y, x, mode);
    MPFR_DECL_INIT(unit, 1);
    mpfr_set_si(unit, MPFR_SIGN(x), MPFR_RNDN);
    mpfr_copysign(slope, slope, y, MPFR_RNDN);
    return mpfr_atan2(r, slope, unit, mode);
}
