/* Storing values that the host makes. A recording keeps them as they are now. */
#ifndef FPA_API_FILL_H
#define FPA_API_FILL_H

#include "ir/transfer.h"

/* `write` makes one element of r's precision. Its flags are raised if r has any elements. */
fpa_status_t fpi_fill(const struct fpa_array *r, fpi_convert write, void *context);

/* `write` makes every element of r. */
fpa_status_t fpi_import(const struct fpa_array *r, fpi_convert write, void *context);

#endif
