/* Arrays of MPFR numbers on the host. Each is one block, which the caller frees. */
#ifndef FPA_PROGRAMS_NUMBERS_H
#define FPA_PROGRAMS_NUMBERS_H

#include <fpa.h>

/* NaNs, whose precision cannot change. */
mpfr_t *allocate_numbers(size_t count, fpa_prec_t prec);

/* An exact copy of x. */
mpfr_t *download(fpa_srcptr x);

/* Gathers the first `count` elements of a distributed plain array on the leader. The other ranks get an empty block. */
mpfr_t *collect_numbers(fpa_srcptr own, size_t count);

#endif
