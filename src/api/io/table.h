/* Finding the numbers in a text, and their shape, by the rules of docs/reference/files.md. It takes time linear in the
 * text. */
#ifndef FPA_API_IO_TABLE_H
#define FPA_API_IO_TABLE_H

#include "core/array.h"

/* Starts a comment that gives the shape, such as "2 x 1", where the rows of text cannot show it. */
#define FPI_SHAPE_COMMENT "# fpa shape: "

struct table {
    size_t rows, cols;
    const char **numbers; /* row-major, as fpi_parse reads them in base 0; their characters follow in one allocation */
    bool is_column;       /* the text has one number a line, whatever `rows` and `cols` say */

    /* The caller sets this to allow complex fields. It stays set if there are any. Each number is then a real part,
     * with the imaginary one after its null byte, and stands for two of the wanted columns. */
    bool is_complex;
};

/* Fills an empty table, which must fit `wanted` unless that is null. It changes the text. The caller frees `numbers`,
 * after a failure too. */
fpa_status_t fpi_table_read(struct table *table, char *text, const struct table *wanted);

/* The same for all the text of a stream, in any encoding. */
fpa_status_t fpi_read_table(struct table *table, FILE *f, const struct table *wanted);

/* Writes x as fpa_write_text does. With `keeps_row`, a table of one row takes one line. */
fpa_status_t fpi_write_table(FILE *f, fpa_srcptr x, size_t digits, fpa_rm_t mode, bool keeps_row);

#endif
