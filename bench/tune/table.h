/* The tuning table, as the text of src/gpu/jit/tuned.h. */
#ifndef BENCH_TUNE_TABLE_H
#define BENCH_TUNE_TABLE_H

#include "search.h"

/* Fails now, and not after the search, if the file cannot be written. It leaves what is in it, and
 * remembers that, for the rates beside the rows that will be kept. */
void open_table(const char *path);

/* The searches go by rising width. The built-in rows of other widths and families are kept. */
void write_table(const char *path, const char *command, struct search *searches, int count);

#endif
