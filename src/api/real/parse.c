#include "api/real/parse.h"

#include <locale.h>
#include <math.h>
#include <pthread.h>
#include <stdlib.h>

#include "api/real/numeral.h"
#include "core/parallel.h"
#include "core/thread.h"
#include "cpu/cpu.h"
#include "host/evaluate.h"
#include "host/memory.h"

/* MPFR copies a text, may work on all of its digits, and aborts if it is refused memory. So a text longer than this is
 * cut to as many digits, where the rest cannot change the rounding. */
enum { KEPT_DIGITS = 2 * FPA_PREC_MAX };

struct numerals {
    const char *const *texts;
    char **shorter; /* null, or for each text null or one to read in its place */
    int base;
    fpa_prec_t prec;
    fpa_rm_t mode;
    unsigned options;
};

static bool is_long(const char *text)
{
    return strnlen(text, KEPT_DIGITS + 1) > KEPT_DIGITS;
}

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

/* Null if only blanks follow, as the line break does in a line from fgets. */
static const char *fault_after(const char *number_end)
{
    return *fpi_after_blanks(number_end) ? number_end : NULL;
}

static bool is_tiny(const char *text)
{
    text = fpi_after_blanks(text);
    text += *text == '+' || *text == '-';
    return text[0] == '1' && text[1] == '/' && (text[2] | 32) == 'i' && (text[3] | 32) == 'n' &&
           (text[4] | 32) == 'f' && !fault_after(text + 5);
}

static bool is_fraction(const char *text)
{
    return strchr(text, '/') && !is_tiny(text);
}

/* MPFR reads those without a copy. */
static bool starts_nan_or_infinity(const char *text, int base)
{
    char start[sizeof "-@nan@"];
    (void)snprintf(start, sizeof start, "%.*s", (int)sizeof start - 1, fpi_after_blanks(text));
    MPFR_DECL_INIT(rough, 1);
    read_in_c_locale(rough, start, NULL, base, MPFR_RNDZ);
    return !mpfr_number_p(rough);
}

const char *fpi_find_end(const char *text, int base)
{
    if (is_long(text)) {
        const char *end = fpi_scan_numeral(text, base).end;
        if (end) return end;
        if (!starts_nan_or_infinity(text, base)) return text;
    }
    MPFR_DECL_INIT(rough, 1);
    char *end = NULL;
    read_in_c_locale(rough, text, &end, base, MPFR_RNDZ);
    return end;
}

const char *fpi_find_fault(const char *text, int base)
{
    if (is_tiny(text)) return NULL;
    const char *end = fpi_find_end(text, base);
    return end == text ? text : fault_after(end);
}

/* ---- Long texts ---- */

/* Whether no number of prec + 2 bits, where a rounding may change, lies between a numeral and its cut spelling. */
static bool rounds_alike(const struct numeral *numeral, const char *cut, int base, fpa_prec_t prec)
{
    if (numeral->count <= KEPT_DIGITS || (numeral->base & (numeral->base - 1)) == 0) return true;

    /* In an even base those numbers end within prec + 16 digits, and 6 more for each power of the base in their size.
     */
    if (numeral->base % 2 == 0 && llabs(numeral->scale) <= (KEPT_DIGITS - prec - 16) / 6) return true;

    mpfr_t near;
    mpfr_init2(near, prec + 66);
    read_in_c_locale(near, cut, NULL, base, MPFR_RNDN);
    const bool alike = mpfr_can_round(near, prec + 64, MPFR_RNDN, MPFR_RNDZ, prec + 2);
    mpfr_clear(near);
    return alike;
}

struct shortening {
    struct numerals *numerals;
    size_t count;
    atomic_bool has_long;
    fpa_status_t status;
};

static unsigned find_long(void *context, size_t first, size_t end)
{
    struct shortening *s = context;
    for (size_t i = first; i < end && !s->has_long; i++)
        if (is_long(s->numerals->texts[i])) s->has_long = true;
    return 0;
}

/* Each thread may read one. The bytes for each bit are over the most that MPFR 4.2.0 was seen to take. */
static fpa_status_t check_room(const char *kind, size_t digits, int base, size_t length, size_t count)
{
    const size_t needed = fpi_most_workers(count) * (length + (size_t)(5 * log2(base) * (double)digits));
    const size_t left = fpi_host_bytes_left(SIZE_MAX);
    if (needed <= left) return FPA_OK;
    return FPI_FAIL(FPA_ENOMEM,
                    "a number is %s that all of its %zu digits are read, which needs %zu bytes: "
                    "the host has %zu bytes of memory left",
                    kind, digits, needed, left);
}

static fpa_status_t shorten_each(struct numerals *n, size_t count)
{
    n->shorter = calloc(count, sizeof *n->shorter);
    if (!n->shorter) return FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
    for (size_t i = 0, whole = 0; i < count; i++) {
        if (!is_long(n->texts[i])) continue;
        const struct numeral numeral = fpi_scan_numeral(n->texts[i], n->base);
        const size_t length = strlen(n->texts[i]);
        if (is_fraction(n->texts[i])) FPI_TRY(check_room("a fraction, so", length - 1, 10, length, ++whole));
        if (!numeral.end || fault_after(numeral.end)) continue; /* a special value or a fraction */
        char *cut = malloc(KEPT_DIGITS + NUMERAL_SPARE_BYTES);
        if (!cut) return FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
        fpi_spell_numeral(cut, &numeral, KEPT_DIGITS);
        if (rounds_alike(&numeral, cut, n->base, n->prec)) {
            n->shorter[i] = cut;
        } else {
            free(cut);
            FPI_TRY(check_room("so near a rounding boundary", numeral.count, numeral.base, length, ++whole));
        }
    }
    return FPA_OK;
}

static unsigned shorten_all(void *context, size_t first, size_t end)
{
    (void)first, (void)end;
    struct shortening *s = context;
    s->status = shorten_each(s->numerals, s->count);
    return 0;
}

static fpa_status_t shorten(struct numerals *n, size_t count)
{
    struct shortening s = {n, count, false, FPA_OK};
    fpi_parallel(count, 20, find_long, &s);
    if (s.has_long) fpi_parallel(1, 0, shorten_all, &s); /* on this thread, in MPFR's widest range */
    return s.status;
}

/* ---- Values ---- */

/* Whether a regular number's text ends in an exponent under -10^18, which no run of digits can make up for. */
static bool has_vast_negative_exponent(const char *text)
{
    const char *minus = strrchr(fpi_after_blanks(text) + 1, '-');
    return minus && strspn(minus + 1 + strspn(minus + 1, "0"), "0123456789") > 18;
}

struct text {
    const char *characters;
    int base;
};

static int read_fraction(mpfr_ptr x, const char *text, mpfr_rnd_t mode)
{
    mpq_t fraction;
    mpq_init(fraction);
    mpq_set_str(fraction, text, 10);
    const int ternary = mpfr_set_q(x, fraction, mode);
    mpq_clear(fraction);
    return ternary;
}

static int read_text(struct value *r, const void *arguments, mpfr_rnd_t mode)
{
    const struct text *text = arguments;
    const uint32_t negative = *fpi_after_blanks(text->characters) == '-';
    if (is_tiny(text->characters)) {
        fpi_value_set_special(r, KIND_TINY, negative);
        return 0;
    }
    if (is_fraction(text->characters)) return read_fraction(r->number, text->characters, mode);
    const int ternary = read_in_c_locale(r->number, text->characters, NULL, text->base, mode);

    /* MPFR 4.2.0 takes some such numbers, as .01e-99999999999999999999, to overflow. */
    if (ternary != 0 && has_vast_negative_exponent(text->characters)) {
        mpfr_set_zero(r->number, negative ? -1 : 1);
        return negative ? 1 : -1;
    }
    return ternary;
}

static unsigned parse_all(void *context, size_t first, size_t end, const struct place *host)
{
    const struct numerals *n = context;
    struct evaluation e = {.options = n->options};
    for (size_t i = first; i < end; i++) {
        const ptrdiff_t at = (ptrdiff_t)(i - first);
        struct value r;
        fpi_value_bind(&r, fpi_limbs_at(host, at, n->prec), n->prec);
        const char *text = n->shorter && n->shorter[i] ? n->shorter[i] : n->texts[i];
        fpi_round(&e, &r, read_text, &(struct text){text, n->base}, n->mode);
        fpi_value_store(&r, host, at, FORMAT_REAL);
    }
    return e.flags;
}

fpa_status_t fpi_parse(fpi_store store, const struct fpa_array *r, const char *const *texts, size_t count, int base,
                       fpa_rm_t mode)
{
    struct numerals n = {texts, NULL, base, r->storage->prec, mode, fpi_thread.options};
    fpa_status_t status = shorten(&n, count);
    if (status == FPA_OK) status = store(r, parse_all, &n, mode);
    for (size_t i = 0; n.shorter && i < count; i++) free(n.shorter[i]);
    free(n.shorter);
    return status;
}
