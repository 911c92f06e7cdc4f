/* What a field of a table spells: a number, a column's name, or neither. */
#ifndef FPA_IO_SPELLING_H
#define FPA_IO_SPELLING_H

#include "io/fields.h"

struct spelling {
    const char *fault; /* where the field stops being a number, or null */
    const char *mark;  /* its decimal point or comma, or null */
    char *end;         /* of the copy, after its null byte */
};

/* Copies a number as fpi_parse reads it in base 0. The copy is at most a null byte longer than the field. */
struct spelling fpi_respell(char *copy, struct range field);

/* Whether the text is one number with `mark` between its thousands, such as "-12,345,678.9". */
bool fpi_is_grouped(struct range text, char mark);

enum likeness {
    LIKE_NUMBER, /* it starts as a number does */
    LIKE_EITHER, /* it may be a mistyped or missing number */
    LIKE_NAME
};
enum likeness fpi_likeness(struct range field);

#endif
