/* What all imports and exports of integers share. Every value is checked before any is stored, so that a refused call
 * changes nothing. */
#ifndef FPA_API_INTEGER_TRANSFER_H
#define FPA_API_INTEGER_TRANSFER_H

#include "core/array.h"

/* Several threads call these two, on value i of the caller's, for an array of `width` bits. Each has its own `room`. */
struct integer_import {
    /* Refuses a value that is bad or does not fit, and calls it `name`. */
    fpa_status_t (*check)(const void *context, size_t i, fpa_prec_t width, const char *name, mpz_ptr room);

    /* Writes all the limbs of an element, padding included. */
    void (*store)(const void *context, size_t i, fpa_prec_t width, mp_limb_t *limbs, mpz_ptr room);

    const void *context;
    const char *name;
    bool one_each; /* or else one value for all elements */
};

/* For those checks: of a value, and of one that is known to have `bits` bits. */
fpa_status_t fpi_check_fits(const char *name, mpz_srcptr value, fpa_prec_t width);
fpa_status_t fpi_check_length(const char *name, size_t bits, fpa_prec_t width);

fpa_status_t fpi_import_integers(const struct fpa_array *r, const struct integer_import *import);

/* The same from mpz_t values. */
fpa_status_t fpi_set_integers(const struct fpa_array *r, mpz_srcptr v, const char *name, bool one_each);

/* Takes value i of the array. Several threads call it. */
typedef void (*fpi_write_integer)(void *context, size_t i, mpz_srcptr value);

/* Refuses an x with an element of more than `bits` bits, which is what the buffer called `name` has for each. */
fpa_status_t fpi_export_integers(const struct fpa_array *x, fpi_write_integer write, void *context, const char *name,
                                 uint64_t bits);

#endif
