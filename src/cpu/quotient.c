/* MPFR 4.2.0 cuts a long divisor short, and corrects the quotient. To nearest, it then calls the result exact if the
 * true quotient is one unit of its last limb under a midpoint. So such a division is truncated to two bits more. */
#include "cpu/quotient.h"

#include "cpu/value.h"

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
