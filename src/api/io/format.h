/* Writing one number as text that fpi_parse reads back in the same base. */
#ifndef FPA_API_IO_FORMAT_H
#define FPA_API_IO_FORMAT_H

#include "core/array.h"

enum { FPI_DIGITS_MAX = 1000000 };

struct notation {
    int base;
    size_t digits; /* at least 1 */
    fpa_prec_t prec;
    fpa_rm_t mode;
    unsigned options;
};

/* Checks a caller's choices. 0 digits become the fewest that tell all numbers of `prec` bits apart. */
fpa_status_t fpi_choose_notation(struct notation *notation, int base, size_t digits, fpa_prec_t prec, fpa_rm_t mode);

/* The most bytes that a number takes: its digits, a sign, a point, e or @, an exponent of 11 characters and a null
 * byte. */
static inline size_t fpi_text_size(const struct notation *notation)
{
    return notation->digits + 15;
}

/* Writes element i and returns its flags. It needs MPFR's widest exponent range, which fpi_parallel sets. */
unsigned fpi_format(char *text, const struct notation *notation, const struct place *host, size_t i);

#endif
