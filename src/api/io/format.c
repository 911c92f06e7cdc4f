#include "api/io/format.h"

#include <math.h>

#include "api/check.h"
#include "core/thread.h"
#include "host/value.h"

/* What mpfr_get_str_ndigits returns. Doubles are enough: up to FPA_PREC_MAX, an irrational prec / log2(base) stays over
 * 10^-8 from any integer, and its rounding error is under 10^-10. */
static size_t sufficient_digits(int base, fpa_prec_t prec)
{
    const int twos = __builtin_ctz((unsigned)base);
    if (base == 1 << twos) return 1 + (size_t)((prec - 1 + twos - 1) / twos);
    return 1 + (size_t)ceil((double)prec / log2(base));
}

fpa_status_t fpi_choose_notation(struct notation *notation, int base, size_t digits, fpa_prec_t prec, fpa_rm_t mode)
{
    FPI_TRY(fpi_check_mode(mode));
    FPI_TRY(fpi_check_output_base(base));
    if (digits > FPI_DIGITS_MAX)
        return FPI_FAIL(FPA_ELIMIT, "digits is %zu, but the limit is %d", digits, FPI_DIGITS_MAX);
    *notation =
        (struct notation){base, digits ? digits : sufficient_digits(base, prec), prec, mode, fpi_thread.options};
    return FPA_OK;
}

enum remainder { WHOLE, HALF, OTHER };

/* Classifies the fractional part of x / base^scale as zero, a half, or other. With x = m 2^e and base = q 2^s, where m
 * and q are odd, that quotient is m / q^scale times 2^(e - s scale). It is a multiple of a half only if m / q^scale is
 * an integer, which is then odd. */
static enum remainder remainder_of(mpfr_srcptr x, int base, mpfr_exp_t scale)
{
    const int s = __builtin_ctz((unsigned)base);
    const unsigned long q = (unsigned long)base >> s;
    const mpfr_prec_t bits = mpfr_min_prec(x);
    const mpfr_exp_t twos = mpfr_get_exp(x) - bits - s * scale;
    if (twos < -1) return OTHER;
    if (scale > 0 && q > 1) {
        if (scale >= bits) return OTHER; /* q^scale > m */
        mpz_t significand, power;
        mpz_roinit_n(significand, x->_mpfr_d, (mp_size_t)fpi_limbs(mpfr_get_prec(x)));
        mpz_init(power);
        mpz_ui_pow_ui(power, q, (unsigned long)scale);
        const bool divides = mpz_divisible_p(significand, power);
        mpz_clear(power);
        if (!divides) return OTHER;
    }
    return twos == -1 ? HALF : WHOLE;
}

/* Whether the digits spell an odd integer. In an odd base, each digit counts. */
static bool is_odd(const char *digits, size_t count, int base)
{
    int sum = 0;
    for (size_t i = base % 2 ? 0 : count - 1; i < count; i++) {
        const char c = digits[i];
        sum ^= c - (c <= '9' ? '0' : c <= 'Z' ? 'A' : 'a'); /* the letters start at 10 and 36, which are even */
    }
    return sum & 1;
}

/* Writes mpfr_get_str's sign and digits, and returns its exponent. Ties are settled here, because MPFR has no ties
 * away, and misses the even neighbour in bases 3, 7, 11 and 15. */
static mpfr_exp_t round_to_digits(char *text, mpfr_srcptr x, const struct notation *n)
{
    const mpfr_exp_t count = (mpfr_exp_t)n->digits;
    const bool nearest = n->mode == FPA_RNDN || n->mode == FPA_RNDNA;
    mpfr_exp_t exponent = 0;
    mpfr_get_str(text, &exponent, n->base, n->digits, x, nearest ? MPFR_RNDN : (mpfr_rnd_t)n->mode);

    /* Rounding may have raised the exponent by one, so a tie can be at either of two places. */
    if (!nearest ||
        (remainder_of(x, n->base, exponent - count) != HALF && remainder_of(x, n->base, exponent - count - 1) != HALF))
        return exponent;

    mpfr_get_str(text, &exponent, n->base, n->digits, x, MPFR_RNDZ);
    const bool tie = remainder_of(x, n->base, exponent - count) == HALF;
    if (tie && n->mode == FPA_RNDN && !is_odd(text + (*text == '-'), n->digits, n->base)) return exponent;
    mpfr_get_str(text, &exponent, n->base, n->digits, x, tie ? MPFR_RNDA : MPFR_RNDN);
    return exponent;
}

static unsigned format_regular(char *text, mpfr_srcptr x, const struct notation *n)
{
    /* The digits land one byte late, and the first moves back to make room for the point. */
    const mpfr_exp_t exponent = round_to_digits(text + 1, x, n);
    if (text[1] == '-') *text++ = '-';
    text[0] = text[1];
    text[1] = '.';
    char *mark = text + n->digits + (n->digits > 1);
    (void)snprintf(mark, sizeof "e-1073741824", "%c%d", n->base > 10 ? '@' : 'e', (int)(exponent - 1));
    return remainder_of(x, n->base, exponent - (mpfr_exp_t)n->digits) == WHOLE ? 0 : INEXACT;
}

unsigned fpi_format(char *text, const struct notation *notation, const struct place *host, size_t i)
{
    /* Above base 16, MPFR reads NaN and Inf only between @ signs, since the letters can be digits. */
    static const char *const names[KINDS][2] = {[KIND_ZERO] = {"0", "0"},
                                                [KIND_TINY] = {"1/inf", "1/inf"},
                                                [KIND_INF] = {"inf", "@inf@"},
                                                [KIND_NAN] = {"nan", "@nan@"}};
    struct value x;
    fpi_value_load(&x, host, (ptrdiff_t)i, FORMAT_REAL, notation->prec);
    if (x.kind == KIND_REGULAR) return format_regular(text, x.number, notation);
    (void)snprintf(text, fpi_text_size(notation), "%s%s", x.kind != KIND_NAN && fpi_negative(&x) ? "-" : "",
                   names[kind_as_operand(x.kind, notation->options)][notation->base > 16]);
    return x.kind == KIND_NAN ? MADE_NAN : 0;
}
