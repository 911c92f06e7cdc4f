#include "api/real/makers.h"

#include <math.h>
#include <string.h>

#include "api/check.h"

int fpi_make_z(mpfr_ptr x, const void *numbers, size_t i, mpfr_rnd_t mode)
{
    return mpfr_set_z(x, (mpz_srcptr)numbers + i, mode);
}

int fpi_make_q(mpfr_ptr x, const void *numbers, size_t i, mpfr_rnd_t mode)
{
    return mpfr_set_q(x, (mpq_srcptr)numbers + i, mode);
}

int fpi_make_f(mpfr_ptr x, const void *numbers, size_t i, mpfr_rnd_t mode)
{
    return mpfr_set_f(x, (mpf_srcptr)numbers + i, mode);
}

int fpi_make_ld(mpfr_ptr x, const void *numbers, size_t i, mpfr_rnd_t mode)
{
    return mpfr_set_ld(x, ((const long double *)numbers)[i], mode);
}

/* By its bits, since MPFR may have been built without that type. */
int fpi_make_float128(mpfr_ptr x, const void *numbers, size_t i, mpfr_rnd_t mode)
{
    const mp_limb_t hidden = (mp_limb_t)1 << (BINARY128_FRACTION_BITS - 64);
    mp_limb_t limbs[2];
    memcpy(limbs, (const char *)numbers + i * sizeof limbs, sizeof limbs);
    const int sign = limbs[1] >> 63 ? -1 : 1;
    const long biased = (long)(limbs[1] / hidden & BINARY128_TOP_EXPONENT);
    limbs[1] %= hidden;
    const bool has_fraction = limbs[0] || limbs[1];
    if (biased == BINARY128_TOP_EXPONENT) return mpfr_set_d(x, has_fraction ? NAN : sign * (double)INFINITY, mode);
    if (biased == 0 && !has_fraction) return mpfr_set_d(x, sign * 0.0, mode);

    if (biased > 0) limbs[1] |= hidden;
    mpz_t significand;
    return mpfr_set_z_2exp(x, mpz_roinit_n(significand, limbs, 2L * sign), (biased ? biased : 1) + BINARY128_EMIN - 2,
                           mode);
}

/* Any exponent further out leaves the range too, and might overflow in MPFR. */
static long exponent_at(const struct scaled_numbers *numbers, size_t i)
{
    const long far = 1L << 48, e = numbers->exponents[i];
    return e > far ? far : e < -far ? -far : e;
}

int fpi_make_ui_2exp(mpfr_ptr x, const void *numbers, size_t i, mpfr_rnd_t mode)
{
    const uint64_t *values = ((const struct scaled_numbers *)numbers)->values;
    return mpfr_set_ui_2exp(x, values[i], exponent_at(numbers, i), mode);
}

int fpi_make_si_2exp(mpfr_ptr x, const void *numbers, size_t i, mpfr_rnd_t mode)
{
    const int64_t *values = ((const struct scaled_numbers *)numbers)->values;
    return mpfr_set_si_2exp(x, values[i], exponent_at(numbers, i), mode);
}

int fpi_make_z_2exp(mpfr_ptr x, const void *numbers, size_t i, mpfr_rnd_t mode)
{
    mpz_srcptr values = ((const struct scaled_numbers *)numbers)->values;
    return mpfr_set_z_2exp(x, values + i, exponent_at(numbers, i), mode);
}

fpa_status_t fpi_check_fraction(const char *name, mpq_srcptr q)
{
    FPI_TRY(fpi_check_buffer(name, q, 1));
    if (mpz_sgn(mpq_denref(q)) > 0) return FPA_OK;
    return FPI_FAIL(FPA_EINVAL, "the denominator of %s is %s", name,
                    mpz_sgn(mpq_denref(q)) == 0 ? "0" : "negative; call mpq_canonicalize");
}
