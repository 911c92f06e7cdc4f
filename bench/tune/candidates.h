/* Which candidates are worth compiling. */
#ifndef BENCH_TUNE_CANDIDATES_H
#define BENCH_TUNE_CANDIDATES_H

#include "search.h"

/* The first stage: lanes, method and staging, in blocks of the usual size and with no limit on registers. */
void add_layouts(struct search *search);

/* Drops all but the winner, and the next if it is close. */
void keep_finalists(struct search *search);

/* The second stage: other block sizes for each finalist, and limits on its registers if their number is known.
 * A power gets only limits. */
void add_variants(struct search *search);

#endif
