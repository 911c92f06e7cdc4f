/* The sections of the benchmark. Each prints a table and writes its records; those that check return whether all was
 * right. */
#ifndef BENCH_SECTIONS_H
#define BENCH_SECTIONS_H

#include "harness/options.h"

bool run_rates(const struct options *options);
bool run_transfers(const struct options *options);
bool run_workload(const struct options *options);
bool run_loops(const struct options *options);
bool run_break_even(const struct options *options);
bool run_growth(const struct options *options);
bool run_axes(const struct options *options);
bool run_lines(const struct options *options);
bool run_complex(const struct options *options); /* only in a build with MPC */
bool run_integers(const struct options *options);
bool run_matrices(const struct options *options);
bool run_functions(const struct options *options);
bool run_bodies(const struct options *options);
bool run_huge(const struct options *options);
void run_warm_calls(const struct options *options);

/* First calls are measured in forked children, so before this process starts the library or OpenMP. */
struct first_calls;
struct first_calls *measure_first_calls(const struct options *options);
void report_first_calls(const struct options *options, struct first_calls *calls); /* and frees them */

/* And so are the first runs of loops. */
struct loop_compiles;
struct loop_compiles *measure_loop_compiles(const struct options *options);
void report_loop_compiles(struct loop_compiles *compiles);

/* And whole programs, which also must come before fpi_require_kernels. */
struct first_runs;
struct first_runs *measure_first_runs(const struct options *options);
bool report_first_runs(struct first_runs *runs);

/* And the first calls of elementary functions. */
struct function_compiles;
struct function_compiles *measure_function_compiles(const struct options *options);
void report_function_compiles(struct function_compiles *compiles);

#endif
