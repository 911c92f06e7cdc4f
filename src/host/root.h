/* Square roots that do not trust MPFR and GMP where they are known to fail. */
#ifndef FPA_HOST_ROOT_H
#define FPA_HOST_ROOT_H

#include <mpfr.h>

/* mpfr_sqrt for a regular x, at up to FPA_PREC_MAX + 1 bits. */
int fpi_sqrt(mpfr_ptr r, mpfr_srcptr x, mpfr_rnd_t mode);

/* Likewise mpfr_rec_sqrt, for a positive x. */
int fpi_rec_sqrt(mpfr_ptr r, mpfr_srcptr x, mpfr_rnd_t mode);

#endif
