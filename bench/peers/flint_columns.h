/* FLINT's part of a table. It has columns only if the build found it and --no-mpfr was not given. */
#ifndef BENCH_FLINT_COLUMNS_H
#define BENCH_FLINT_COLUMNS_H

#include "harness/options.h"
#include "peers/flint_trial.h"

bool runs_flint(const struct options *options);

/* FLINT's rate times `scale`, and the library's `rate` over FLINT's. */
void print_flint_rate(struct flint_outcome flint, double rate, double scale);

/* Under a table: FLINT's version and then `how` it ran, or a line that it is absent. */
void print_flint_note(const struct options *options, const char *how);

#endif
