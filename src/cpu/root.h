/* Square roots that do not trust GMP where it is known to fail. */
#ifndef FPA_CPU_ROOT_H
#define FPA_CPU_ROOT_H

#include <mpfr.h>

/* mpfr_sqrt for a regular x, at up to FPA_PREC_MAX + 1 bits. */
int fpi_sqrt(mpfr_ptr r, mpfr_srcptr x, mpfr_rnd_t mode);

#endif
