/* The exponential of a number of one limb, to at most a double's precision, where MPFR takes microseconds. */
#ifndef FPA_HOST_EXPONENTIAL_H
#define FPA_HOST_EXPONENTIAL_H

#include "host/value.h"

/* Results of more bits than this are left to MPFR. */
enum { NARROW_EXP_PREC = 54 };

/* mpfr_exp, in MPFR's widest exponent range. */
int fpi_exp(mpfr_ptr r, mpfr_srcptr x, mpfr_rnd_t mode);

#endif
