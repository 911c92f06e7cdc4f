/* Storing values that the host makes. A recording keeps them as they are now. */
#ifndef FPA_API_FILL_H
#define FPA_API_FILL_H

#include "ir/transfer.h"

/* `write` makes one element of r's precision, rounded in `mode`. Its flags are raised if r has any elements. */
fpa_status_t fpi_fill(const struct fpa_array *r, fpi_convert write, void *context, fpa_rm_t mode);

/* `write` makes every element of r. */
fpa_status_t fpi_import(const struct fpa_array *r, fpi_convert write, void *context, fpa_rm_t mode);

/* The same for a new array of the library's own, even in a recording. */
fpa_status_t fpi_store_at_once(const struct fpa_array *r, fpi_convert write, void *context, fpa_rm_t mode);

/* One of those. */
typedef fpa_status_t (*fpi_store)(const struct fpa_array *r, fpi_convert write, void *context, fpa_rm_t mode);

/* Sets x to the number for element i, as a function of MPFR's would. It runs as fpi_parallel's work does. */
typedef int (*fpi_maker)(mpfr_ptr x, const void *numbers, size_t i, mpfr_rnd_t mode);

/* Stores what `make` gives, in any mode. */
fpa_status_t fpi_store_made(fpi_store store, const struct fpa_array *r, fpi_maker make, const void *numbers,
                            fpa_rm_t mode);

#endif
