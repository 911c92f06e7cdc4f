/* What a field of a table spells: a number, a column's name, or neither. */
#ifndef FPA_API_IO_SPELLING_H
#define FPA_API_IO_SPELLING_H

#include "api/io/fields.h"

struct spelling {
    const char *fault; /* where the field stops being a number, or null */
    const char *mark;  /* its decimal point or comma, or null */
    char *end;         /* of the copy, after its null byte */
};

/* Rewrites a field into `copy`, in the syntax that fpi_parse reads in base 0. With its null byte, the copy is at most
 * twice as long as the field. */
struct spelling fpi_respell(char *copy, struct text_range field);

/* Whether the text is one number with `mark` inside: between thousands, as in "-12,345.6", or the space of "1 1/2". */
bool fpi_is_grouped(struct text_range text, char mark);

/* A complex number in one field, such as "(1-2j)", "1 - 2im" or "2i". */
struct complex_field {
    struct text_range re, im; /* re is empty if there is none, and im lacks its sign */
    char sign;
};

/* Returns false unless the field ends in an imaginary unit, after parts that start as numbers do. */
bool fpi_split_complex(struct complex_field *parts, struct text_range field);

enum likeness {
    LIKE_NUMBER,  /* it starts as a number does */
    LIKE_MISSING, /* some program writes it in place of a number */
    LIKE_EITHER,  /* it may be a mistyped number */
    LIKE_NAME
};
enum likeness fpi_likeness(struct text_range field);

#endif
