/* Fused products and sums of regular numbers, quicker than MPFR's at a few limbs. */
#ifndef FPA_HOST_FUSED_H
#define FPA_HOST_FUSED_H

#include "host/value.h"

/* mpfr_fma, or mpfr_fms if `subtracts`. */
int fpi_fma(mpfr_ptr r, mpfr_srcptr a, mpfr_srcptr b, mpfr_srcptr c, bool subtracts, mpfr_rnd_t mode);

#endif
