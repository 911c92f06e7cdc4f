/* Division that does not trust MPFR where it is known to fail. */
#ifndef FPA_HOST_QUOTIENT_H
#define FPA_HOST_QUOTIENT_H

#include <mpfr.h>

/* mpfr_div for regular operands, at up to FPA_PREC_MAX + 1 bits and in the widest exponent range. */
int fpi_div(mpfr_ptr r, mpfr_srcptr a, mpfr_srcptr b, mpfr_rnd_t mode);

/* Likewise mpfr_atan2. */
int fpi_atan2(mpfr_ptr r, mpfr_srcptr y, mpfr_srcptr x, mpfr_rnd_t mode);

#endif
