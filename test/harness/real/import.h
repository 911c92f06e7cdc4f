/* Checks of the calls that bring values in from the host, or from integers. */
#ifndef FPA_TEST_IMPORT_H
#define FPA_TEST_IMPORT_H

#include <fpa.h>

/* A destination that keeps ternary values, and how it is to be written. */
struct import {
    fpa_t array;
    fpa_rm_t mode;
    unsigned options;
};

/* Makes the destination, sets the options and clears the flags. */
void begin_import(struct import *import, size_t count, fpa_prec_t prec, fpa_rm_t mode, unsigned options);

/* Fails unless the values, ternary values and flags are those of rounding `exact`. Clears the destination. */
void end_import(struct import *import, mpfr_t *exact, const char *call);

/* Rounds to odd, which keeps all that a later rounding to two bits fewer needs. */
void read_to_odd(mpfr_ptr x, const char *text, int base);

/* Checks fpa_set_mpa into `count` floats, from as many integers of that width, or from one. */
void convert_to_floats(mpz_t *values, size_t length, size_t count, long bits, fpa_prec_t prec, fpa_rm_t mode);

#endif
