/* Filling the kernel cache ahead of a job. */
#ifndef FPA_INFO_WARM_H
#define FPA_INFO_WARM_H

#include <stdbool.h>

#include <fpa.h>

/* Makes the everyday calls at that precision, on arrays of every length that has kernels of its own. */
bool warm_cache(fpa_prec_t prec);

#endif
