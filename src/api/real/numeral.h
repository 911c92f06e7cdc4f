/* The parts of a numeral, found as mpfr_strtofr finds them, but without its copy of the text. */
#ifndef FPA_API_REAL_NUMERAL_H
#define FPA_API_REAL_NUMERAL_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <string.h>

/* As GMP and MPFR read it. It is 62 for a character that is no digit. */
static inline int fpi_digit_value(char c, int base)
{
    if (c >= '0' && c <= '9') return c - '0';
    if (c >= 'A' && c <= 'Z') return c - 'A' + 10;
    if (c >= 'a' && c <= 'z') return c - 'a' + (base > 36 ? 36 : 10);
    return 62;
}

static inline const char *fpi_after_blanks(const char *text)
{
    return text + strspn(text, " \t\n\v\f\r");
}

/* Its size is 0.digits times base^scale, and times 2^twos. Exponents stop at 10^17, far outside every range. */
struct numeral {
    const char *end; /* of what reads as a number; null if that has no digit */
    bool negative;
    const char *prefix; /* "0x", "0b" or "" */
    int base;
    const char *digits; /* the first that is not 0; a point may stand among them */
    size_t count;       /* up to the last that is not 0 */
    int64_t scale, twos;
};

struct numeral fpi_scan_numeral(const char *text, int base);

/* What a spelling needs besides its digits. */
enum { NUMERAL_SPARE_BYTES = 32 };

/* Spells a numeral in the base that it was scanned in, with a 1 in place of any digits after the first `kept`. */
void fpi_spell_numeral(char *text, const struct numeral *numeral, size_t kept);

#endif
