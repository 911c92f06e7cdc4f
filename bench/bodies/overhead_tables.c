/* What FPA_PARALLEL_FOR itself costs: for each loop, and for each iteration of a native loop. */
#include <omp.h>

#include "bodies/tables.h"
#include "gpu/runtime/hooks.h"
#include "harness/columns.h"
#include "harness/csv.h"
#include "harness/fail.h"
#include "harness/timing.h"

/* Times a program whose loop can be repeated, by FPA_PARALLEL_FOR and by OpenMP in turn, and prints a row in `unit`
 * seconds. */
static bool run_row(const struct options *options, const char *section, const struct program *program,
                    struct sizes sizes, double unit)
{
    struct run run, plain;
    require(start_run(&run, program, sizes, BY_PARALLEL_FOR));
    require(start_run(&plain, program, sizes, BY_OPENMP));
    const struct timed_run timed[] = {{program, &run}, {program, &plain}};
    struct job jobs[] = {{.run = run_once, .context = &timed[0]}, {.run = run_once, .context = &timed[1]}};
    time_jobs(jobs, 2, options->quick ? 0.02 : 0.25);
    const bool right = run_is_right(program->name, &run, &plain);

    const struct record record = {.section = section,
                                  .operation = program->name,
                                  .data = program->resident ? "resident" : "host",
                                  .bits = sizes.bits,
                                  .count = (size_t)sizes.size,
                                  .seconds = jobs[0].seconds,
                                  .mpfr = (double)sizes.size / jobs[1].seconds,
                                  .check = right ? "ok" : "WRONG"};
    csv_write(&record);
    printf("%-13s %5ld %9ld", program->name, sizes.bits, sizes.size);
    print_ratio(jobs[0].seconds, unit);
    print_ratio(jobs[1].seconds, unit);
    print_ratio(jobs[1].seconds, jobs[0].seconds);
    puts(right ? "" : " WRONG");
    clear_run(&run);
    clear_run(&plain);
    return right;
}

static void print_heading(const char *title)
{
    printf("\n%s, on the %s back end, beside OpenMP on %d threads\n", title, fpa_backend_name(), omp_get_max_threads());
    printf("%-13s %5s %9s %9s %9s %9s\n", "body", "bits", "count", "fpa", "OpenMP", "x OpenMP");
}

bool run_launches_table(const struct options *options)
{
    print_heading("Microseconds of a warm FPA_PARALLEL_FOR");
    const bool right = run_row(options, "bodies_launch", &resident_fma_program, resident_fma_program.small, 1e-6);
    return run_row(options, "bodies_launch", &fma_program, fma_program.small, 1e-6) && right;
}

bool run_native_table(const struct options *options)
{
    enum { ORBITS_PER_THREAD = 16, COSTLY_STEPS = 2 };
    struct sizes cheap = fma_program.small, costly = lorenz_program.small;
    if (!options->quick && (on_card() || !fpi_gpu_driver())) {
        cheap = fma_program.full;
        costly = (struct sizes){.size = ORBITS_PER_THREAD * omp_get_max_threads(),
                                .order = lorenz_program.full.order,
                                .steps = COSTLY_STEPS,
                                .bits = lorenz_program.full.bits};
    }
    if (options->count) cheap.size = (long)options->count;
    print_heading("Milliseconds of a loop on host arrays");
    const bool right = run_row(options, "bodies_native", &fma_program, cheap, 1e-3);
    return run_row(options, "bodies_native", &lorenz_program, costly, 1e-3) && right;
}
