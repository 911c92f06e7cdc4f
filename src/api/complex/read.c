/* Reading complex numbers from text. Each is split into two numerals, and all are checked before any is stored. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "api/complex/call.h"
#include "api/io/table.h"
#include "api/real/parse.h"
#include "core/parallel.h"

enum { QUOTED_CHARACTERS = 60 };

/* ---- One number ---- */

/* A numeral, whose sign may stand apart from it. One without text is +0. */
struct numeral {
    const char *start, *end;
    bool negated;
};

static const char *past_blanks(const char *text)
{
    return text + strspn(text, " \t\n\v\f\r");
}

/* The end of the imaginary unit at `text`, as Python, MATLAB, Julia, PARI and Mathematica write it; or null. In a base
 * over 18 it would be a digit. */
static const char *past_unit(const char *text, int base)
{
    if (text[0] == '*' || (text[0] == ' ' && text[1] == 'I')) text++;
    if (base > 18 || !*text || !strchr("ijIJ", *text)) return NULL;
    text += text[0] == 'i' && text[1] == 'm' ? 2 : 1;
    return isalnum((unsigned char)*text) ? NULL : text;
}

static bool take_numeral(struct numeral *n, const char *text, int base)
{
    *n = (struct numeral){text, fpi_find_end(text, base), false};
    return n->end != text;
}

/* The end of an imaginary number at `text`, whose factor of 1 may be left out; or null. */
static const char *take_imaginary(struct numeral *n, const char *text, int base)
{
    static const char one[] = "1";
    if (take_numeral(n, text, base)) return past_unit(n->end, base);
    *n = (struct numeral){one, one + 1, *text == '-'};
    text += *text == '-' || *text == '+';
    return isalpha((unsigned char)*text) ? past_unit(text, base) : NULL;
}

/* The end of what follows a real part as its imaginary one, or null if there is none. */
static const char *take_second(struct numeral *im, const char *text, bool in_brackets, int base)
{
    const char *next = past_blanks(text);
    if (*next == '+' || *next == '-') {
        const char *digits = past_blanks(next + 1);
        const char *end = *digits != '+' && *digits != '-' ? take_imaginary(im, digits, base) : NULL;
        im->negated = *next == '-';
        if (end) return end;
    }
    if (in_brackets && (*next == ',' || next > text) && take_numeral(im, next + (*next == ','), base)) return im->end;
    *im = (struct numeral){0};
    return NULL;
}

/* Returns whether `text` starts with a number. *end is where that ends, or else where it goes wrong. */
static bool split(struct numeral *parts, const char **end, const char *text, int base)
{
    *end = past_blanks(text);
    const bool in_brackets = **end == '(';
    *end = past_blanks(*end + in_brackets);
    parts[0] = (struct numeral){0};
    const char *further = take_imaginary(&parts[1], *end, base);
    if (!further) {
        if (!take_numeral(&parts[0], *end, base)) return false;
        *end = parts[0].end;
        further = take_second(&parts[1], *end, in_brackets, base);
    }
    if (further) *end = further;
    if (!in_brackets) return true;
    *end = past_blanks(*end);
    if (!further || **end != ')') return false;
    ++*end;
    return true;
}

static char *copy_of(struct numeral n)
{
    if (!n.start) return strdup("0");
    char *copy = malloc((size_t)(n.end - n.start) + 2);
    if (copy) *(char *)mempcpy(stpcpy(copy, n.negated ? "-" : ""), n.start, (size_t)(n.end - n.start)) = '\0';
    return copy;
}

/* ---- Strings ---- */

struct reading {
    const char *name; /* of the list of texts, or null for one text that fills the array */
    const char *const *texts;
    int base;
    bool takes_prefixes;
    const char **ends;
    size_t count;
    char **numerals;         /* all the real parts, and then all the imaginary ones */
    atomic_size_t first_bad; /* SIZE_MAX if there is none */
    const char *fault;       /* in that text */
};

/* Returns 1 if the host is out of memory. */
static unsigned split_some(void *context, size_t first, size_t end)
{
    static const char nan[] = "@nan@";
    struct reading *r = context;
    for (size_t i = first; i < end && i < r->first_bad; i++) {
        struct numeral parts[2];
        const char *stop = NULL;
        const bool found = split(parts, &stop, r->texts[i], r->base);
        if (!r->takes_prefixes && (!found || *past_blanks(stop))) fpi_lower_to(&r->first_bad, i);
        if (r->ends) r->ends[i] = found ? stop : r->texts[i];
        for (size_t k = 0; k < 2; k++)
            if (!(r->numerals[k * r->count + i] = found ? copy_of(parts[k]) : strdup(nan))) return 1;
    }
    return 0;
}

static unsigned locate_fault(void *context, size_t first, size_t end)
{
    (void)first, (void)end;
    struct reading *r = context;
    if (split((struct numeral[2]){0}, &r->fault, r->texts[r->first_bad], r->base)) r->fault = past_blanks(r->fault);
    return 0;
}

static fpa_status_t refuse(struct reading *r)
{
    fpi_parallel(1, 0, locate_fault, r);
    const size_t bad = r->first_bad;
    const char *text = r->texts[bad];
    char name[32] = "s";
    if (r->name) (void)snprintf(name, sizeof name, "%s[%zu]", r->name, bad);
    return FPI_FAIL(
        FPA_EPARSE,
        "%s is not a complex number in base %d, such as (1 -2) or 1-2i: \"%.*s%s\" goes wrong at character %zu", name,
        r->base, QUOTED_CHARACTERS, text, strlen(text) > QUOTED_CHARACTERS ? "..." : "", (size_t)(r->fault - text) + 1);
}

static void free_strings(char **strings, size_t count)
{
    for (size_t i = 0; strings && i < count; i++) free(strings[i]);
    free((void *)strings);
}

/* `numerals` has all the real parts, and then all the imaginary ones. */
static fpa_status_t store(fpi_store how, fpc_ptr r, const char *const *numerals, size_t count, int base, mpc_rnd_t mode)
{
    FPI_TRY(fpi_parse(how, r->re->array, numerals, count, base, fpi_part_mode(mode, 0)));
    return fpi_parse(how, r->im->array, numerals + count, count, base, fpi_part_mode(mode, 1));
}

static fpa_status_t read_strings(fpc_ptr r, struct reading *reading, mpc_rnd_t mode)
{
    FPI_TRY(reading->name ? fpi_check_complex_import(r, reading->name, (const void *)reading->texts, mode)
                          : fpi_check_parts_as_result(PARTS(r), mode));
    FPI_TRY(fpi_check_input_base(reading->base));
    const size_t count = reading->count = reading->name ? fpi_count(r->re->array) : 1;
    for (size_t i = 0; i < count; i++)
        if (!reading->texts[i])
            return reading->name ? FPI_FAIL(FPA_EINVAL, "v[%zu] is null", i) : FPI_FAIL(FPA_EINVAL, "s is null");

    reading->first_bad = SIZE_MAX;
    reading->numerals = (char **)calloc(2 * count + 1, sizeof *reading->numerals);
    fpa_status_t status = FPA_OK;
    if (!reading->numerals || fpi_parallel(count, 500, split_some, reading))
        status = FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
    else if (reading->first_bad != SIZE_MAX)
        status = refuse(reading);
    else
        status = store(reading->name ? fpi_import : fpi_fill, r, (const char *const *)reading->numerals, count,
                       reading->base, mode);
    free_strings(reading->numerals, 2 * count);
    return status;
}

/* ---- Streams ---- */

/* A word that opens a bracket runs on to the one that closes it. */
static fpa_status_t read_number(char **word, FILE *f, size_t i)
{
    FPI_TRY(fpi_next_word(word, f, i));
    char *rest = NULL, *whole = NULL;
    int read = 0;
    if (*past_blanks(*word) != '(' || strchr(*word, ')') || fscanf(f, "%m[^)]%n", &rest, &read) != 1) return FPA_OK;
    const bool closes = getc(f) == ')' && (int)strlen(rest) == read; /* a null byte leaves it open */
    const int length = asprintf(&whole, "%s%s%s", *word, rest, closes ? ")" : "");
    free(rest);
    if (length < 0) return FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
    free(*word);
    *word = whole;
    return FPA_OK;
}

static fpa_status_t read_words(fpc_ptr r, FILE *f, int base, mpc_rnd_t mode)
{
    FPI_TRY(fpi_check_not_recording());
    FPI_TRY(fpi_check_parts_as_result(PARTS(r), mode));
    FPI_TRY(fpi_check_buffer("f", f, 1));
    FPI_TRY(fpi_check_input_base(base));
    const size_t count = fpi_count(r->re->array);
    char **words = (char **)calloc(count + 1, sizeof *words);
    fpa_status_t status = words ? FPA_OK : FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
    for (size_t i = 0; i < count && status == FPA_OK; i++) status = read_number(&words[i], f, i);
    if (status == FPA_OK)
        status =
            read_strings(r, &(struct reading){.name = "word", .texts = (const char *const *)words, .base = base}, mode);
    free_strings(words, count);
    return status;
}

static fpa_status_t init_for_table(fpc_ptr r, const struct table *table, fpa_prec_t prec)
{
    const size_t cols = table->is_column ? 1 : table->cols;
    if (!table->is_complex && cols % 2 != 0)
        return FPI_FAIL(FPA_EPARSE,
                        "each complex number takes two columns, or a field such as 1-2i, but the table has %zu", cols);
    const struct shape shape = table->is_complex ? fpi_row_or_matrix(table->rows, table->cols)
                               : cols == 2       ? fpi_row(table->rows)
                                                 : fpi_row_or_matrix(table->rows, table->cols / 2);
    FPI_TRY(fpi_init(r->re, shape, prec));
    return fpi_init(r->im, shape, prec);
}

/* If r is empty, it is initialised with `prec` bits and the table's shape. Otherwise the table must fit r. */
static fpa_status_t read_table(fpc_ptr r, FILE *f, fpa_prec_t prec, mpc_rnd_t mode)
{
    const struct shape shape = r->re->array ? fpi_table_shape(r->re->array) : fpi_row(0);
    const struct table wanted = {shape.extent[ROW_AXIS], shape.extent[COL_AXIS], .numbers = NULL};
    struct table table = {.is_complex = true};
    fpa_status_t status = fpi_read_table(&table, f, r->re->array ? &wanted : NULL);
    if (status == FPA_OK && !r->re->array) status = init_for_table(r, &table, prec);

    const size_t count = table.rows * table.cols / (table.is_complex ? 1 : 2);
    const char **numerals = (const char **)calloc(2 * count + 1, sizeof *numerals);
    if (status == FPA_OK && !numerals) status = FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
    for (size_t i = 0; status == FPA_OK && i < count; i++) {
        numerals[i] = table.numbers[table.is_complex ? i : 2 * i];
        numerals[count + i] = table.is_complex ? strchr(numerals[i], '\0') + 1 : table.numbers[2 * i + 1];
    }
    if (status == FPA_OK) status = store(fpi_import, r, numerals, count, 0, mode);
    free((void *)numerals);
    free((void *)table.numbers);
    return status;
}

static fpa_status_t init_read_table(fpc_ptr r, FILE *f, fpa_prec_t prec, mpc_rnd_t mode)
{
    FPI_TRY(fpi_check_buffer("r", r, 1));
    *r = (struct fpc_handle){0};
    FPI_TRY(fpi_check_prec(prec));
    FPI_TRY(fpi_check_complex_mode(mode));
    FPI_TRY(fpi_check_not_recording());
    const fpa_status_t status = read_table(r, f, prec, mode);
    if (status != FPA_OK) fpc_clear(r);
    return status;
}

fpa_status_t fpc_set_str(fpc_ptr r, const char *const *v, int base, mpc_rnd_t rnd)
{
    return fpi_report_complex(__func__, read_strings(r, &(struct reading){.name = "v", .texts = v, .base = base}, rnd),
                              r);
}

fpa_status_t fpc_strtoc(fpc_ptr r, const char *const *v, const char **ends, int base, mpc_rnd_t rnd)
{
    return fpi_report_complex(
        __func__,
        read_strings(r, &(struct reading){.name = "v", .texts = v, .base = base, .takes_prefixes = true, .ends = ends},
                     rnd),
        r);
}

fpa_status_t fpc_fill_str(fpc_ptr r, const char *s, int base, mpc_rnd_t rnd)
{
    return fpi_report_complex(__func__, read_strings(r, &(struct reading){.texts = &s, .base = base}, rnd), r);
}

fpa_status_t fpc_inp_str(fpc_ptr r, FILE *f, int base, mpc_rnd_t rnd)
{
    return fpi_report_complex(__func__, read_words(r, f, base, rnd), r);
}

fpa_status_t fpc_read_text(fpc_ptr r, FILE *f, mpc_rnd_t rnd)
{
    fpa_status_t status = fpi_check_not_recording();
    if (status == FPA_OK) status = fpi_check_parts_as_result(PARTS(r), rnd);
    return fpi_report_complex(__func__, status == FPA_OK ? read_table(r, f, 0, rnd) : status, r);
}

fpa_status_t fpc_init_read_text(fpc_ptr r, FILE *f, fpa_prec_t prec, mpc_rnd_t rnd)
{
    return fpi_report(__func__, init_read_table(r, f, prec, rnd));
}
