/* Finding the numbers in a text, and their shape, by the rules of docs/files.md. It takes time linear in the text. */
#ifndef FPA_IO_TABLE_H
#define FPA_IO_TABLE_H

#include "core/status.h"

struct table {
    size_t rows, cols;
    const char **numbers; /* row-major, as fpi_parse reads them in base 0 */
    char *characters;     /* what those point into */
};

/* A null byte follows the text. The caller frees the table, after a failure too. */
fpa_status_t fpi_table_read(struct table *table, const char *text, size_t size);
void fpi_table_free(struct table *table);

#endif
