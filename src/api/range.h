/* The exponent ranges of arrays of floats. */
#ifndef FPA_API_RANGE_H
#define FPA_API_RANGE_H

#include "core/array.h"

/* Checks a caller's range. */
fpa_status_t fpi_take_range(struct exponent_range *range, long emin, long emax, bool subnormal);

/* Whether it differs from the library's. */
bool fpi_is_own_range(struct exponent_range range);

/* Its own, or the library's. */
struct exponent_range fpi_range_of(const struct fpa_array *x);

/* x holds only values within the range. */
fpa_status_t fpi_give_range(const struct fpa_array *x, struct exponent_range range);

/* For a destination that `writer` writes in many roundings, as in "a factorisation". */
fpa_status_t fpi_check_no_range(const char *name, const struct fpa_array *x, const char *writer);

#endif
