/* Reading numbers from text. These functions need MPFR's widest exponent range, which fpi_parallel sets. */
#ifndef FPA_FPA_PARSE_H
#define FPA_FPA_PARSE_H

#include "core/array.h"

/* Null if all of `text` is a number; otherwise where it stops being one. */
const char *fpi_find_fault(const char *text, int base);

/* Texts that have no fault, one for each element. */
struct numerals {
    const char *const *texts;
    int base;
    fpa_prec_t prec;
    fpa_rm_t mode;
    unsigned options;
};

/* For fpi_upload, with a struct numerals. */
unsigned fpi_parse_all(void *context, size_t first, size_t end, const struct place *host);

#endif
