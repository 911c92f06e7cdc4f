/* What all imports and exports of integers share. Every value is checked before any is stored, so that a refused call
 * changes nothing. */
#ifndef FPA_MPA_TRANSFER_H
#define FPA_MPA_TRANSFER_H

#include "core/array.h"

/* Gives value i of the caller's: in `room`, or where it lies. Several threads call it. Null means that there is none.
 */
typedef mpz_srcptr (*fpi_read_integer)(const void *context, size_t i, mpz_ptr room);

struct integer_import {
    fpi_read_integer read;
    const void *context;
    const char *name;
    bool one_each; /* or else one value for all elements */

    /* States why there is no value i, which has that name. It is null if there always is. */
    fpa_status_t (*refuse)(const void *context, size_t i, const char *name);
};

fpa_status_t fpi_import_integers(const struct fpa_array *r, const struct integer_import *import);

/* The same from mpz_t values. */
fpa_status_t fpi_set_integers(const struct fpa_array *r, mpz_srcptr v, const char *name, bool one_each);

/* Takes value i of the array. Several threads call it. */
typedef void (*fpi_write_integer)(void *context, size_t i, mpz_srcptr value);

/* Refuses an x with an element of more than `bits` bits, which is what the buffer called `name` has for each. */
fpa_status_t fpi_export_integers(const struct fpa_array *x, fpi_write_integer write, void *context, const char *name,
                                 uint64_t bits);

#endif
