/* Import and export of integers as strings. */
#include <ctype.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "api/integer/call.h"
#include "api/integer/transfer.h"
#include "api/real/numeral.h"
#include "api/report.h"
#include "cpu/cpu.h"
#include "host/memory.h"
#include "host/value.h"

/* A text of up to this many characters is quick to convert, whatever it holds. */
enum { SHORT_TEXT = 1 << 12 };

/* GMP's measured peak memory in a radix conversion, as a multiple of the number's size, unless the base is a power of
 * two. */
enum { CONVERSION_PEAK = 7 };

static size_t conversion_bytes(size_t value_bytes, int base)
{
    return base & (base - 1) ? CONVERSION_PEAK * value_bytes : 0;
}

struct numerals {
    const char *const *texts;
    int base;
    mpz_t *kept; /* null, or the values that the check converted, where converting twice is too slow */
};

/* The result of scanning a numeral, without converting it. */
struct outline {
    const char *fault; /* null, or where a digit was needed */
    bool negative;
    int base;
    const char *first; /* the first digit that is not 0 */
    size_t digits;     /* from there */
};

static struct outline outline_of(const char *text, int base)
{
    while (isspace((unsigned char)*text)) text++;
    struct outline outline = {.negative = *text == '-', .base = base ? base : 10};
    text += outline.negative;
    if (fpi_digit_value(*text, outline.base) >= outline.base) return (struct outline){text, .base = outline.base};
    if (base == 0 && *text == '0') {
        outline.base = text[1] == 'x' || text[1] == 'X' ? 16 : text[1] == 'b' || text[1] == 'B' ? 2 : 8;
        if (outline.base != 8) text += 2;
    }
    for (; *text; text++) {
        const int digit = fpi_digit_value(*text, outline.base);
        if (digit >= outline.base && !isspace((unsigned char)*text))
            return (struct outline){text, .base = outline.base};
        if (digit < outline.base && (outline.digits || digit) && outline.digits++ == 0) outline.first = text;
    }
    return outline;
}

/* Converts a scanned numeral with mpn_set_str. mpz_set_str would copy the whole text, blanks and all; this takes only a
 * byte for each significant digit, from GMP's allocator. */
static void convert_outline(mpz_ptr value, const struct outline *outline)
{
    mpz_set_ui(value, 0);
    if (outline->digits == 0) return;
    void *(*allocate)(size_t) = NULL;
    void (*release)(void *, size_t) = NULL;
    mp_get_memory_functions(&allocate, NULL, &release);
    unsigned char *digits = allocate(outline->digits);
    size_t taken = 0;
    for (const char *at = outline->first; taken < outline->digits; at++) {
        const int digit = fpi_digit_value(*at, outline->base);
        if (digit < outline->base) digits[taken++] = (unsigned char)digit;
    }
    const mp_size_t room = (mp_size_t)((double)taken * log2(outline->base) / GMP_NUMB_BITS) + 3;
    mpz_limbs_finish(value, mpn_set_str(mpz_limbs_write(value, room), digits, taken, outline->base));
    release(digits, taken);
}

/* The text may be a key, and messages end up in logs, so none of it is quoted. */
static fpa_status_t refuse_malformed(const char *name, const char *text, const struct outline *outline)
{
    if (!*outline->fault) return FPI_FAIL(FPA_EPARSE, "%s is not an integer: it has no digits", name);
    const bool of_other_base = isalnum((unsigned char)*outline->fault);
    return FPI_FAIL(FPA_EPARSE, "%s is not an integer in base %d: the character at offset %td is %s", name,
                    outline->base, outline->fault - text, of_other_base ? "a digit only in a larger base" : "no digit");
}

/* A long text that cannot fit is not converted. The bit to spare covers the rounding of the logarithm. */
static fpa_status_t convert(mpz_ptr value, const char *name, const char *text, int base, fpa_prec_t width)
{
    if (strnlen(text, SHORT_TEXT) < SHORT_TEXT && mpz_set_str(value, text, base) == 0) return FPA_OK;
    const struct outline outline = outline_of(text, base);
    if (outline.fault) return refuse_malformed(name, text, &outline);
    if (outline.negative && outline.digits) return FPI_FAIL(FPA_EDOMAIN, "%s is negative, and r is unsigned", name);
    if (((double)outline.digits - 1) * log2(outline.base) > (double)width + 1)
        return FPI_FAIL(FPA_EDOMAIN, "%s is too wide: it has %zu digits in base %d, but r has %ld bits", name,
                        outline.digits, outline.base, width);
    convert_outline(value, &outline);
    return FPA_OK;
}

static fpa_status_t check_text(const void *context, size_t i, fpa_prec_t width, const char *name, mpz_ptr room)
{
    const struct numerals *n = context;
    if (!n->texts[i]) return FPI_FAIL(FPA_EINVAL, "%s is null", name);
    mpz_ptr value = n->kept ? n->kept[i] : room;
    FPI_TRY(convert(value, name, n->texts[i], n->base, width));
    return fpi_check_fits(name, value, width);
}

static void store_text(const void *context, size_t i, fpa_prec_t width, mp_limb_t *limbs, mpz_ptr room)
{
    const struct numerals *n = context;
    if (!n->kept) (void)convert(room, "a checked text", n->texts[i], n->base, width);
    fpi_store_integer(limbs, width, n->kept ? n->kept[i] : room);
}

/* The host must hold all the values, and on each thread GMP's copy of a text and its working memory. */
static fpa_status_t check_memory(const struct numerals *n, size_t count, fpa_prec_t width)
{
    const int base = n->base ? n->base : 10;
    size_t values = 0;
    size_t working = 0;
    for (size_t i = 0; i < count && n->texts[i]; i++) {
        const size_t length = strnlen(n->texts[i], (size_t)width);
        const size_t value = (size_t)fmin((double)length * log2(base), (double)width) / 8;
        const size_t peak = length + conversion_bytes(value, base);
        values += value;
        if (peak > working) working = peak;
    }
    const size_t needed = values + fpi_most_workers(count) * working;
    const size_t left = fpi_host_bytes_left(needed);
    if (needed <= left) return FPA_OK;
    return FPI_FAIL(FPA_ENOMEM, "converting the text needs %zu bytes: the host has %zu bytes of memory left", needed,
                    left);
}

static fpa_status_t import(fpa_srcptr r, const char *const *texts, bool one_each, int base)
{
    FPI_TRY(one_each ? fpi_check_import(r, FORMAT_INTEGER, texts, FPA_RNDN)
                     : fpi_check_result(r, FORMAT_INTEGER, FPA_RNDN));
    FPI_TRY(fpi_check_input_base(base));
    struct numerals numerals = {texts, base, NULL};
    const struct integer_import how = {check_text, store_text, &numerals, one_each ? "v" : "s", one_each};
    const size_t count = one_each ? fpi_count(r->array) : 1;
    if (r->array->storage->prec <= GROUP_BITS_MAX || count == 0) return fpi_import_integers(r->array, &how);

    FPI_TRY(check_memory(&numerals, count, r->array->storage->prec));
    numerals.kept = malloc(count * sizeof *numerals.kept);
    if (!numerals.kept) return FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
    for (size_t i = 0; i < count; i++) mpz_init(numerals.kept[i]);
    const fpa_status_t status = fpi_import_integers(r->array, &how);
    for (size_t i = 0; i < count; i++) mpz_clear(numerals.kept[i]);
    free(numerals.kept);
    return status;
}

fpa_status_t mpa_set_str(mpa_ptr r, const char *const *v, int base)
{
    return fpi_report_write(__func__, import(HANDLE(r), v, true, base), HANDLE(r));
}

fpa_status_t mpa_fill_str(mpa_ptr r, const char *s, int base)
{
    return fpi_report_write(__func__, import(HANDLE(r), &s, false, base), HANDLE(r));
}

struct strings {
    char **texts;
    int base;
    atomic_bool out_of_memory;
};

static void write_text(void *context, size_t i, mpz_srcptr value)
{
    struct strings *s = context;
    const size_t length = mpz_sizeinbase(value, s->base) + 2;
    const size_t needed = length + conversion_bytes(mpz_size(value) * sizeof(mp_limb_t), s->base);
    s->texts[i] = needed <= fpi_host_bytes_left(needed) ? malloc(length) : NULL;
    if (s->texts[i])
        mpz_get_str(s->texts[i], s->base, value);
    else
        s->out_of_memory = true;
}

/* The strings go to a separate array, and to `out` only if all succeed, so a refused call leaves none to free. */
static fpa_status_t export(char **out, int base, fpa_srcptr x)
{
    FPI_TRY(fpi_check_array("x", x, FORMAT_INTEGER));
    const size_t count = fpi_count(x->array);
    FPI_TRY(fpi_check_output_base(base));
    FPI_TRY(fpi_check_buffer("out", out, count));
    if (count == 0) return FPA_OK;

    struct strings s = {calloc(count, sizeof *s.texts), base, false};
    fpa_status_t status = s.texts ? fpi_export_integers(x->array, write_text, &s, "out", UINT64_MAX) : FPA_OK;
    if (!s.texts || s.out_of_memory)
        status = FPI_FAIL(FPA_ENOMEM, "the host has too little memory for %zu strings", count);
    if (status == FPA_OK)
        memcpy(out, s.texts, count * sizeof *out);
    else
        fpa_free_str(s.texts, count);
    free(s.texts);
    return status;
}

fpa_status_t mpa_get_str(char **out, int base, mpa_srcptr x)
{
    const fpa_status_t status = export(out, base, HANDLE(x));
    fpi_blank_strings(out, FORMAT_INTEGER, fpi_blank_count(status, (const void *)out, HANDLE(x), FORMAT_INTEGER));
    return fpi_report(__func__, status);
}
