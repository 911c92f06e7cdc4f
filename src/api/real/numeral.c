#include "api/real/numeral.h"

#include <inttypes.h>
#include <stdio.h>

static const int64_t VAST_EXPONENT = 100000000000000000;

static bool is_digit(char c, int base)
{
    return fpi_digit_value(c, base) < base;
}

static bool starts_significand(const char *text, int base)
{
    return is_digit(text[*text == '.'], base);
}

static bool take_prefix(struct numeral *n, const char *text, const char *prefix, int base)
{
    if (n->base != 0 && n->base != base) return false;
    if (text[0] != '0' || (text[1] | 32) != prefix[1] || !starts_significand(text + 2, base)) return false;
    n->prefix = prefix;
    n->base = base;
    return true;
}

static const char *scan_significand(struct numeral *n, const char *at)
{
    size_t seen = 0; /* from the first that is not 0 */
    for (bool after_point = false; is_digit(*at, n->base) || (*at == '.' && !after_point); at++) {
        if (*at == '.') {
            after_point = true;
        } else if (seen == 0 && *at == '0') {
            n->scale -= after_point;
        } else {
            if (seen++ == 0) n->digits = at;
            if (*at != '0') n->count = seen;
            n->scale += !after_point;
        }
    }
    return at;
}

static const char *scan_exponent(struct numeral *n, const char *mark)
{
    const bool is_binary = (*mark | 32) == 'p' && (n->base == 2 || n->base == 16);
    if (!is_binary && *mark != '@' && ((*mark | 32) != 'e' || n->base > 10)) return mark;
    const char *at = mark + 1 + (mark[1] == '+' || mark[1] == '-');
    if (!is_digit(*at, 10)) return mark;
    int64_t size = 0;
    for (; is_digit(*at, 10); at++) size = size < VAST_EXPONENT / 10 ? 10 * size + (*at - '0') : VAST_EXPONENT;
    *(is_binary ? &n->twos : &n->scale) += mark[1] == '-' ? -size : size;
    return at;
}

struct numeral fpi_scan_numeral(const char *text, int base)
{
    text = fpi_after_blanks(text);
    struct numeral n = {.negative = *text == '-', .prefix = "", .base = base};
    text += *text == '+' || *text == '-';
    if (take_prefix(&n, text, "0x", 16) || take_prefix(&n, text, "0b", 2)) text += 2;
    if (n.base == 0) n.base = 10;
    if (starts_significand(text, n.base)) n.end = scan_exponent(&n, scan_significand(&n, text));
    return n;
}

void fpi_spell_numeral(char *text, const struct numeral *numeral, size_t kept)
{
    text = stpcpy(stpcpy(stpcpy(text, numeral->negative ? "-" : ""), numeral->prefix), "0.");
    const char *digit = numeral->digits;
    for (size_t i = 0; i < numeral->count && i < kept; i++) {
        digit += *digit == '.';
        *text++ = *digit++;
    }
    if (numeral->count > kept) *text++ = '1';
    const int64_t exponent =
        numeral->twos ? numeral->twos + numeral->scale * (numeral->base == 16 ? 4 : 1) : numeral->scale;
    (void)snprintf(text, sizeof "@-1234567890123456789", "%c%" PRId64, numeral->twos ? 'p' : '@', exponent);
}
