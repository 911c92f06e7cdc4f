/* Complex sums and dots as real ones, for one process or for all the ranks of a job. */
#ifndef FPA_API_COMPLEX_SUMS_H
#define FPA_API_COMPLEX_SUMS_H

#include <fpc.h>

#include "api/linalg/stacks.h"

/* Checks a sum, and gives the terms of its imaginary part, which writing r's real part leaves alone. They may be in
 * `copy`, which the caller clears. */
FPI_SHARED fpa_status_t fpi_take_complex_sum(fpa_srcptr *im, fpa_ptr copy, fpc_srcptr r, fpc_srcptr z, mpc_rnd_t mode);

/* Checks a dot, and stacks its factors along a new first axis. With `conjugates`, a stands for its conjugate. */
FPI_SHARED fpa_status_t fpi_take_complex_dot(struct stacks *stacks, fpc_srcptr r, fpc_srcptr a, fpc_srcptr b,
                                             bool conjugates, mpc_rnd_t mode);

#endif
