/* How much to run on each back end. Every layout costs a kernel for each operation, so tests share these lists. */
#ifndef FPA_TEST_PLAN_H
#define FPA_TEST_PLAN_H

#include "harness/real/batch.h"

/* The layouts of this back end and effort in turn, and then NULL. */
const struct layout *nth_layout(size_t n);

/* False where the kernel would show nothing that another does not. */
bool is_tested_in(const struct operation *operation, struct layout layout);

/* Forces the layout's lanes and method, and starts a random sequence of its own for this job. */
void start_job(const struct operation *operation, struct layout layout, unsigned job);

/* The cases for one call, so that a call takes about as long at any width. */
size_t case_count(const struct operation *operation, struct layout layout);

/* One case that needs a fallback takes its whole warp there, which hides what the fast path made of the others. With
 * this many copies a case is alone in its warp, and a call then has lone_case_count cases. */
size_t groups_per_warp(struct layout layout);
size_t lone_case_count(const struct operation *operation, struct layout layout);

/* Past these lanes for each processor, an array keeps the tuning table's group size, and one divisor is inverted. */
enum { LANES_OF_LONG_ARRAY = 128, LANES_TO_INVERT = 2048 };

/* An odd length that gives each of the card's processors more than so many lanes. */
size_t length_for(struct layout layout, int lanes_per_processor);

/* `quick` at the default effort, in proportion above it, and `least` at effort 0. */
size_t by_effort(size_t least, size_t quick);

#endif
