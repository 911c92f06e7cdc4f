/* What all imports and exports of integers share. Every value is checked before any is stored, so that a refused call
 * changes nothing. */
#ifndef FPA_API_INTEGER_TRANSFER_H
#define FPA_API_INTEGER_TRANSFER_H

#include "core/array.h"

/* The callbacks of an import. Several threads call them, each on the caller's value i, for an array of `width` bits.
 * `room` is a scratch integer of the thread's own. */
struct integer_import {
    /* Refuses a value that is bad or does not fit, and calls it `name`. */
    fpa_status_t (*check)(const void *context, size_t i, fpa_prec_t width, const char *name, mpz_ptr room);

    /* Writes all the limbs of an element, padding included. */
    void (*store)(const void *context, size_t i, fpa_prec_t width, mp_limb_t *limbs, mpz_ptr room);

    const void *context;
    const char *name;
    bool one_each; /* or else one value for all elements */
};

/* For `check`: these refuse a value that is negative or too wide, and a bit length that is over the width. */
fpa_status_t fpi_check_fits(const char *name, mpz_srcptr value, fpa_prec_t width);
fpa_status_t fpi_check_length(const char *name, size_t bits, fpa_prec_t width);

fpa_status_t fpi_import_integers(const struct fpa_array *r, const struct integer_import *import);

/* The same from mpz_t values. */
fpa_status_t fpi_set_integers(const struct fpa_array *r, mpz_srcptr v, const char *name, bool one_each);

/* Takes value i of the array. Several threads call it. */
typedef void (*fpi_write_integer)(void *context, size_t i, mpz_srcptr value);

/* Calls `write` on each element of x. First it refuses an x with an element of more than `bits` bits, the room for each
 * in the caller's buffer, which messages call `name`. */
fpa_status_t fpi_export_integers(const struct fpa_array *x, fpi_write_integer write, void *context, const char *name,
                                 uint64_t bits);

#endif
