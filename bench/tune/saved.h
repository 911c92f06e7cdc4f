/* The tuning table that the library reads at run time: see src/gpu/jit/tuning.h. */
#ifndef BENCH_TUNE_SAVED_H
#define BENCH_TUNE_SAVED_H

#include "search.h"

/* Makes the table's directory, and fails now, and not after the search, if no file can be written there. */
void prepare_to_save(void);

/* The searches go by rising width. The rows of other widths and families are kept from the table that was in use. */
void save_tuning(struct search *searches, int count);

#endif
