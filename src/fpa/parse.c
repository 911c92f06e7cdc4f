#include "fpa/parse.h"

#include <locale.h>
#include <pthread.h>
#include <string.h>

#include "cpu/evaluate.h"

static locale_t c_locale;

static void make_c_locale(void)
{
    c_locale = newlocale(LC_ALL_MASK, "C", (locale_t)0);
}

/* mpfr_strtofr, which otherwise takes the point and the blanks from the caller's locale. */
static int read_in_c_locale(mpfr_ptr x, const char *text, char **end, int base, mpfr_rnd_t mode)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, make_c_locale);
    const locale_t callers = uselocale(c_locale);
    const int ternary = mpfr_strtofr(x, text, end, base, mode);
    uselocale(callers);
    return ternary;
}

static const char *after_blanks(const char *text)
{
    return text + strspn(text, " \t\n\v\f\r");
}

static bool is_tiny(const char *text)
{
    text = after_blanks(text);
    text += *text == '+' || *text == '-';
    return text[0] == '1' && text[1] == '/' && (text[2] | 32) == 'i' && (text[3] | 32) == 'n' &&
           (text[4] | 32) == 'f' && text[5] == '\0';
}

const char *fpi_find_fault(const char *text, int base)
{
    if (is_tiny(text)) return NULL;
    MPFR_DECL_INIT(rough, 1);
    char *end = NULL;
    read_in_c_locale(rough, text, &end, base, MPFR_RNDZ);
    return end != text && *end == '\0' ? NULL : end;
}

/* Whether a regular number's text ends in an exponent under -10^18, which no run of digits can make up for. */
static bool has_vast_negative_exponent(const char *text)
{
    const char *minus = strrchr(after_blanks(text) + 1, '-');
    return minus && strlen(minus + 1 + strspn(minus + 1, "0")) > 18;
}

struct text {
    const char *characters;
    int base;
};

static int read_text(struct value *r, const void *arguments, mpfr_rnd_t mode)
{
    const struct text *text = arguments;
    const uint32_t negative = *after_blanks(text->characters) == '-';
    if (is_tiny(text->characters)) {
        fpi_value_set_special(r, KIND_TINY, negative);
        return 0;
    }
    const int ternary = read_in_c_locale(r->number, text->characters, NULL, text->base, mode);

    /* MPFR 4.2.0 takes some such numbers, as .01e-99999999999999999999, to overflow. */
    if (ternary != 0 && has_vast_negative_exponent(text->characters)) {
        mpfr_set_zero(r->number, negative ? -1 : 1);
        return negative ? 1 : -1;
    }
    return ternary;
}

unsigned fpi_parse_all(void *context, size_t first, size_t end, const struct place *host)
{
    const struct numerals *n = context;
    struct evaluation e = {.options = n->options};
    for (size_t i = first; i < end; i++) {
        const ptrdiff_t at = (ptrdiff_t)(i - first);
        struct value r;
        fpi_value_bind(&r, fpi_limbs_at(host, at, n->prec), n->prec);
        fpi_round(&e, &r, read_text, &(struct text){n->texts[i], n->base}, n->mode);
        fpi_value_store(&r, host, at, FORMAT_REAL);
    }
    return e.flags;
}
