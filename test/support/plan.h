/* How much to run on each back end. Every layout costs a kernel for each operation, so tests share these lists. */
#ifndef FPA_TEST_PLAN_H
#define FPA_TEST_PLAN_H

#include "support/batch.h"

/* The layouts of this back end and effort in turn, and then NULL. */
const struct layout *nth_layout(size_t n);

/* Forces the layout's lanes, and starts a random sequence of its own for this job. */
void start_job(const struct operation *operation, struct layout layout, unsigned job);

/* The cases for one call, so that a call takes about as long at any width. */
size_t case_count(const struct operation *operation, struct layout layout);

/* `quick` at the default effort, in proportion above it, and `least` at effort 0. */
size_t by_effort(size_t least, size_t quick);

#endif
