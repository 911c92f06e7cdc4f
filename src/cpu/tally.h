/* An exact sum whose terms may have any exponents. Adding a term and reading the leading bits both take time that
 * depends on the precisions alone. */
#ifndef FPA_CPU_TALLY_H
#define FPA_CPU_TALLY_H

#include "core/array.h"

enum { TALLY_LEVELS = 5 };

struct tally {
    mpfr_t number; /* the sum itself if it is short, and otherwise room for its leading bits */

    /* A long sum is signed digits in base 2^32, of at most 2^31 in size, so its top digit gives its sign. A tree of
     * bitmaps finds those that are not 0. Pages that hold only zeros are never touched. */
    int32_t *digits; /* or null */
    uint64_t *used[TALLY_LEVELS];
    long base, count; /* the exponent of digit 0's unit, and the number of digits */
};

/* For terms that are multiples of 2^lowest and under 2^highest in size, and a result of `prec` bits. Returns false if
 * the host is out of memory. */
bool fpi_open_tally(struct tally *tally, long lowest, long highest, fpa_prec_t prec);
void fpi_close_tally(struct tally *tally);

/* x is regular. */
void fpi_add_to_tally(struct tally *tally, mpfr_srcptr x);

/* A number that rounds as the sum does, to prec + 1 bits or fewer. It lasts until the next call. */
mpfr_srcptr fpi_read_tally(struct tally *tally);

#endif
