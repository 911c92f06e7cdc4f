/* A format of mpfr_printf's, cut into directives that each hold their own arguments. */
#ifndef FPA_API_IO_DIRECTIVE_H
#define FPA_API_IO_DIRECTIVE_H

#include <stdarg.h>

#include "core/array.h"

enum directive_type { NO_ARGUMENT, AN_INT, A_LONG, A_DOUBLE, A_LONG_DOUBLE, A_POINTER, SOME_LIMBS, AN_ARRAY };

/* Some plain text and one conversion, or the text after the last. */
struct directive {
    char *format; /* with numbers in place of stars */
    enum directive_type type;
    long integer;
    long double real;
    const void *pointer;
    const struct fpa_array *array; /* or null */
};

struct directives {
    struct directive *list;
    size_t count;
};

/* Checks the format and its arrays. The caller frees the directives, after a failure too. */
fpa_status_t fpi_read_directives(struct directives *directives, const char *format, va_list arguments);
void fpi_free_directives(struct directives *directives);

/* x is the element of its array, if it has one. Returns what mpfr_fprintf does. */
int fpi_print_directive(FILE *f, const struct directive *directive, mpfr_srcptr x);

#endif
