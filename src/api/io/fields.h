/* Cutting text into lines, and lines into fields. Nothing here depends on the locale. */
#ifndef FPA_API_IO_FIELDS_H
#define FPA_API_IO_FIELDS_H

#include <stdbool.h>

#include "core/status.h"

/* Part of a UTF-8 text that ends in a null byte. */
struct index_range {
    const char *start, *end;
};

static inline bool fpi_is_digit(char c)
{
    return c >= '0' && c <= '9';
}

static inline const char *fpi_after_digits(const char *at, const char *end)
{
    while (at < end && fpi_is_digit(*at)) at++;
    return at;
}

/* Makes breaks, blanks and signs ASCII and joins continued lines, as the calls below need. */
void fpi_simplify(char *text);

struct index_range fpi_trimmed(struct index_range text);

/* Takes the next line that holds more than blanks and separators, less its # comment. False if there is none. */
bool fpi_next_line(struct index_range *rest, struct index_range *line);

/* States a cause after the line and column of `at`, and has the value FPA_EPARSE. */
#define FPI_REFUSE_AT(text, at, ...) (fpi_set_cause(__VA_ARGS__), fpi_locate_cause(text, at), (fpa_status_t)FPA_EPARSE)
void fpi_locate_cause(const char *text, const char *at);

/* The separator that a line suggests: one of ";|,\t ", or 0 if it has one field. */
char fpi_find_separator(struct index_range line);

struct splitter {
    struct index_range rest; /* its start is null after the last field */
    char separator;
    bool names; /* spaces may be part of a field between tabs */
};

/* Takes the next field, less its blanks and quotes. False if there is none. Quotes that do not pair up stay. */
bool fpi_next_field(struct splitter *splitter, struct index_range *field);

#endif
