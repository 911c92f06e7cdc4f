/* Splits text into lines, and lines into fields. Nothing here depends on the locale. */
#ifndef FPA_API_IO_FIELDS_H
#define FPA_API_IO_FIELDS_H

#include <stdbool.h>

#include "core/status.h"

/* Part of a UTF-8 text that ends in a null byte. */
struct text_range {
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

/* Converts line breaks, spaces and minus signs to ASCII, and joins continued lines, in place. The functions below need
 * such text. */
void fpi_simplify(char *text);

struct text_range fpi_trimmed(struct text_range text);

/* Takes the next line of `rest` that holds more than blanks and separators, without its # comment. Returns false if
 * there is none. */
bool fpi_next_line(struct text_range *rest, struct text_range *line);

/* Sets the cause, prefixed with the line and column of `at` in `text`, and evaluates to FPA_EPARSE. */
#define FPI_REFUSE_AT(text, at, ...) (fpi_set_cause(__VA_ARGS__), fpi_locate_cause(text, at), (fpa_status_t)FPA_EPARSE)
void fpi_locate_cause(const char *text, const char *at);

/* The separator that a line suggests: one of ";|,\t ", or 0 if it has one field. */
char fpi_find_separator(struct text_range line);

struct splitter {
    struct text_range rest; /* its start is null after the last field */
    char separator;
    bool names; /* the fields are column names, which may contain spaces unless spaces separate */
};

/* Takes the next field, without its padding and enclosing quotes. Returns false if there is none. Unpaired quotes
 * stay. */
bool fpi_next_field(struct splitter *splitter, struct text_range *field);

#endif
