/* The tables of the section on loop bodies. Each returns whether all results were right. */
#ifndef BENCH_BODY_TABLES_H
#define BENCH_BODY_TABLES_H

#include "bodies/program.h"
#include "harness/options.h"

bool run_programs_table(const struct options *options);
bool run_henon_table(const struct options *options);
bool run_launches_table(const struct options *options);
bool run_native_table(const struct options *options);

/* Whether --bodies has that index into `programs`, or is not given. */
bool has_body(const struct options *options, int index);

/* A run as the context of a `struct job`. */
struct timed_run {
    const struct program *program;
    struct run *run;
};
void run_once(const void *timed_run);

/* Finishes a run, compares it with a plain one, and names the first difference on stderr. */
bool run_is_right(const char *name, struct run *run, const struct run *plain);

#endif
