/* fpa-bench: the library's speed, beside the hardware's limit and MPFR or GMP in the same run. */
#include <stdlib.h>

#include "api/start.h"
#include "harness/csv.h"
#include "harness/fail.h"
#include "harness/sections.h"
#include "harness/timing.h"

int main(int argc, char **argv)
{
    const double start = now();
    const struct options options = parse_options(argc, argv);
    setvbuf(stdout, NULL, _IOLBF, 0);
    csv_open(options.csv);
    struct first_runs *first_runs = options.sections[FIRST_RUNS] ? measure_first_runs(&options) : NULL;
    fpi_require_kernels();
    struct first_calls *first_calls = options.sections[CALLS] ? measure_first_calls(&options) : NULL;
    struct loop_compiles *loop_compiles = options.sections[LOOP_COMPILES] ? measure_loop_compiles(&options) : NULL;
    struct function_compiles *function_compiles =
        has_function_table(&options, FUNCTION_FIRST_CALLS) ? measure_function_compiles(&options) : NULL;

    require(fpa_sync());
    require(fpa_write_info(stdout));
    bool right = true;
    if (options.sections[RATES]) right &= run_rates(&options);
    if (options.sections[CALLS]) {
        run_warm_calls(&options);
        report_first_calls(&options, first_calls);
    }
    if (options.sections[TRANSFERS]) right &= run_transfers(&options);
    if (options.sections[WORKLOAD]) right &= run_workload(&options);
    if (options.sections[LOOPS]) right &= run_loops(&options);
    if (options.sections[LOOP_COMPILES]) report_loop_compiles(loop_compiles);
    if (options.sections[BREAK_EVEN]) right &= run_break_even(&options);
    if (options.sections[GROWTH]) right &= run_growth(&options);
    if (options.sections[AXES]) right &= run_axes(&options);
    if (options.sections[LINES]) right &= run_lines(&options);
#ifdef FPA_HAVE_MPC
    if (options.sections[COMPLEX_NUMBERS]) right &= run_complex(&options);
#else
    if (options.sections[COMPLEX_NUMBERS]) puts("\nComplex numbers are not timed: this build is without MPC.");
#endif
    if (options.sections[INTEGERS]) right &= run_integers(&options);
    if (options.sections[MATRICES]) right &= run_matrices(&options);
    if (has_function_table(&options, FUNCTION_SPEEDS)) right &= run_functions(&options);
    if (function_compiles) report_function_compiles(function_compiles);
    if (options.sections[BODIES]) right &= run_bodies(&options);
    if (first_runs) right &= report_first_runs(first_runs);
    if (options.sections[HUGE_INTEGERS]) right &= run_huge(&options);
    csv_close();

    printf("\nThe run took %.1f s.\n", now() - start);
    if (!right) fail("some results differ from MPFR's or GMP's");
    return EXIT_SUCCESS;
}
