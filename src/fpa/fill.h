/* Filling an array with one value that the host makes. */
#ifndef FPA_FPA_FILL_H
#define FPA_FPA_FILL_H

#include "core/transfer.h"

/* `write` makes one element of r's precision. Its flags are raised if r has any elements. */
fpa_status_t fpi_fill(const struct fpa_array *r, fpi_convert write, void *context);

#endif
