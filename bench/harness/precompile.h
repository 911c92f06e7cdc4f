/* Compiles on all cores the kernels that a section is about to time, where it would compile them one by one. */
#ifndef BENCH_PRECOMPILE_H
#define BENCH_PRECOMPILE_H

#include "harness/data.h"
#include "harness/options.h"

/* For each of the operations at each precision; counts[i] is the length of the arrays at bits->item[i]. */
void precompile(const struct list *ops, const struct list *bits, const size_t counts[], enum data_kind kind);

#endif
