#include "api/io/directive.h"

#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "api/check.h"
#include "api/io/format.h"

/* What each length modifier allows, and what it takes. Longer ones come first. */
static const struct {
    const char *modifier, *conversions;
    enum directive_type type;
} types[] = {
    {"hh", "diouxX", AN_INT},   {"ll", "diouxX", A_LONG},         {"h", "diouxX", AN_INT},
    {"l", "diouxX", A_LONG},    {"l", "aAeEfFgG", A_DOUBLE},      {"l", "c", AN_INT},
    {"l", "s", A_POINTER},      {"j", "diouxX", A_LONG},          {"z", "diouxX", A_LONG},
    {"t", "diouxX", A_LONG},    {"L", "aAeEfFgG", A_LONG_DOUBLE}, {"P", "diouxX", A_LONG},
    {"M", "diouxX", A_LONG},    {"N", "diouxX", SOME_LIMBS},      {"Z", "diouxX", A_POINTER},
    {"Q", "diouxX", A_POINTER}, {"F", "aAeEfgG", A_POINTER},      {"R", "aAbeEfFgG", AN_ARRAY},
    {"", "diouxXc", AN_INT},    {"", "aAeEfFgG", A_DOUBLE},       {"", "sp", A_POINTER},
    {"", "%", NO_ARGUMENT},
};

struct reader {
    const char *format, *at;
    va_list arguments;
    FILE *out; /* the directive's own format */
};

static void copy(struct reader *r, size_t length)
{
    (void)fwrite(r->at, 1, length, r->out);
    r->at += length;
}

/* Returns the larger of the width and the precision. */
static long read_flags_and_sizes(struct reader *r)
{
    static const char digits[] = "0123456789";
    long width = 0, precision = 0;
    copy(r, 1 + strspn(r->at + 1, "-+ #0'"));
    if (*r->at == '*') {
        width = va_arg(r->arguments, int);
        if (width != 0) (void)fprintf(r->out, "%ld", width);
        r->at++;
    } else {
        width = strtol(r->at, NULL, 10);
        copy(r, strspn(r->at, digits));
    }
    if (r->at[0] == '.' && r->at[1] == '*') {
        precision = va_arg(r->arguments, int);
        if (precision >= 0) (void)fprintf(r->out, ".%ld", precision);
        r->at += 2;
    } else if (r->at[0] == '.') {
        precision = strtol(r->at + 1, NULL, 10);
        copy(r, 1 + strspn(r->at + 1, digits));
    }
    return width < -FPI_DIGITS_MAX ? LONG_MAX : width > precision ? width : precision;
}

static fpa_status_t read_argument(struct reader *r, struct directive *d, size_t position)
{
    if (d->type == AN_INT) d->integer = va_arg(r->arguments, int);
    if (d->type == A_DOUBLE) d->real = va_arg(r->arguments, double);
    if (d->type == A_LONG_DOUBLE) d->real = va_arg(r->arguments, long double);
    if (d->type >= A_POINTER) d->pointer = va_arg(r->arguments, const void *);
    if (d->type == A_LONG || d->type == SOME_LIMBS) d->integer = va_arg(r->arguments, long);
    if (d->type != AN_ARRAY) return FPA_OK;

    char name[64];
    (void)snprintf(name, sizeof name, "the array for character %zu of format", position);
    FPI_TRY(fpi_check_operand(name, d->pointer, FORMAT_REAL));
    d->array = ((fpa_srcptr)d->pointer)->array;
    return FPA_OK;
}

static fpa_status_t read_conversion(struct reader *r, struct directive *d)
{
    static const char mode_letters[] = "NZUDY";
    const char *start = r->at;
    const size_t position = (size_t)(start - r->format) + 1;
    if (read_flags_and_sizes(r) > FPI_DIGITS_MAX)
        return FPI_FAIL(FPA_ELIMIT, "the width or the precision at character %zu of format is over the limit of %d",
                        position, FPI_DIGITS_MAX);
    for (size_t i = 0; i < sizeof types / sizeof *types; i++) {
        size_t length = strlen(types[i].modifier);
        if (strncmp(r->at, types[i].modifier, length) != 0) continue;
        const bool has_mode = types[i].type == AN_ARRAY && r->at[1] && strchr("NZUDY*", r->at[1]);
        length += has_mode;
        if (!r->at[length] || !strchr(types[i].conversions, r->at[length])) continue;
        if (has_mode && r->at[1] == '*') {
            const int mode = va_arg(r->arguments, int);
            if (mode < FPA_RNDN || mode > FPA_RNDA)
                return FPI_FAIL(FPA_EINVAL,
                                "the mode for character %zu of format is %d, which mpfr_printf does not take", position,
                                mode);
            (void)fprintf(r->out, "R%c", mode_letters[mode]);
            r->at += length;
            length = 0;
        }
        copy(r, length + 1);
        d->type = types[i].type;
        return read_argument(r, d, position);
    }
    return FPI_FAIL(FPA_EINVAL, "format has a conversion that is unknown or not allowed at character %zu: \"%.*s\"",
                    position, (int)(r->at - start) + 2, start);
}

static fpa_status_t read_directive(struct reader *r, struct directive *d)
{
    size_t size = 0;
    r->out = open_memstream(&d->format, &size);
    if (!r->out) return FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
    copy(r, strcspn(r->at, "%"));
    const fpa_status_t status = *r->at ? read_conversion(r, d) : FPA_OK;
    const bool failed = ferror(r->out);
    return fclose(r->out) == 0 && !failed ? status : FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
}

fpa_status_t fpi_read_directives(struct directives *directives, const char *format, va_list arguments)
{
    size_t most = 1;
    for (const char *c = format; *c; c++) most += *c == '%';
    *directives = (struct directives){calloc(most, sizeof *directives->list), 0};
    if (!directives->list) return FPI_FAIL(FPA_ENOMEM, "the host is out of memory");

    struct reader r = {.format = format, .at = format};
    va_copy(r.arguments, arguments);
    fpa_status_t status = FPA_OK;
    while (*r.at && status == FPA_OK) status = read_directive(&r, &directives->list[directives->count++]);
    va_end(r.arguments);
    return status;
}

void fpi_free_directives(struct directives *directives)
{
    for (size_t k = 0; k < directives->count; k++) free(directives->list[k].format);
    free(directives->list);
}

int fpi_print_directive(FILE *f, const struct directive *d, mpfr_srcptr x)
{
    switch (d->type) {
    case A_LONG: return mpfr_fprintf(f, d->format, d->integer);
    case A_DOUBLE: return mpfr_fprintf(f, d->format, (double)d->real);
    case A_LONG_DOUBLE: return mpfr_fprintf(f, d->format, d->real);
    case A_POINTER:
    case SOME_LIMBS: return mpfr_fprintf(f, d->format, d->pointer, d->integer);
    case AN_ARRAY: return mpfr_fprintf(f, d->format, x);
    default: return mpfr_fprintf(f, d->format, (int)d->integer);
    }
}
