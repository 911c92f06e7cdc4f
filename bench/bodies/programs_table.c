/* Whole programs: the first run and a warm one by FPA_PARALLEL_FOR, beside the same body in an OpenMP loop. */
#include <inttypes.h>
#include <omp.h>

#include "bodies/tables.h"
#include "harness/columns.h"
#include "harness/csv.h"
#include "harness/fail.h"
#include "harness/timing.h"

/* Makes the inputs, and returns the time of the program's loops alone. */
static double time_run(struct run *run, const struct program *program, struct sizes sizes, enum way way)
{
    require(start_run(run, program, sizes, way));
    return time_batch(&(struct job){.run = run_once, .context = &(struct timed_run){program, run}}, 1);
}

struct row {
    const struct program *program;
    const struct run *plain;
    bool right; /* in every run so far */
};

static double time_and_check(void *context)
{
    struct row *row = context;
    struct run run;
    const double seconds = time_run(&run, row->program, row->plain->sizes, BY_PARALLEL_FOR);
    row->right &= run_is_right(row->program->name, &run, row->plain);
    clear_run(&run);
    return seconds;
}

static bool run_row(const struct program *program, const struct run *plain, double mpfr_seconds, struct column column)
{
    struct row row = {program, plain, true};
    const uint64_t before = fpa_left_to_host();
    const double first = time_and_check(&row);
    const uint64_t left_to_host = fpa_left_to_host() - before;
    const double warm = median_of_runs(time_and_check, &row);
    const bool right = row.right;

    /* The count is 1, so that the rates are of whole runs. */
    struct record record = {.section = "bodies",
                            .operation = program->name,
                            .data = program->resident ? "resident" : "host",
                            .bits = plain->sizes.bits,
                            .lanes = column.lanes,
                            .method = method_name(column),
                            .count = 1,
                            .seconds = warm,
                            .mpfr = mpfr_seconds > 0 ? 1 / mpfr_seconds : 0,
                            .check = right ? "ok" : "WRONG"};
    csv_write(&record);
    const double compile = first - record.seconds;
    printf("%-13s %5ld %-8s", program->name, record.bits, record.data);
    print_column_name(column);
    print_ratio(compile, 1);
    print_ratio(record.seconds, 1e-3);
    print_ratio(mpfr_seconds, 1e-3);
    print_ratio(mpfr_seconds, record.seconds);
    printf(" %9" PRIu64 "%s\n", left_to_host, right ? "" : " WRONG");

    record.section = "bodies_compile";
    record.seconds = compile;
    record.mpfr = 0;
    if (compile > 0) csv_write(&record);
    return right;
}

static bool run_program(const struct options *options, const struct program *program)
{
    struct run plain;
    const struct sizes sizes = on_card() && !options->quick ? program->full : program->small;
    const double seconds = time_run(&plain, program, sizes, BY_OPENMP);
    const double mpfr_seconds = options->mpfr ? seconds * (double)stride_of(&plain) : 0;
    bool right = true;
    for (int column = 0; column < column_count(options); column++) {
        force(options, column_at(options, column));
        right &= run_row(program, &plain, mpfr_seconds, column_at(options, column));
    }
    force(options, default_column);
    clear_run(&plain);
    return right;
}

bool run_programs_table(const struct options *options)
{
    printf("\nWhole programs by FPA_PARALLEL_FOR, on the %s back end\n", fpa_backend_name());
    printf("%-13s %5s %-8s %9s %9s %9s %9s %9s %9s\n", "program", "bits", "arrays", "layout", "compile s", "warm ms",
           "MPFR ms", "x MPFR", "to host");
    bool right = true;
    for (int i = 0; i < WHOLE_PROGRAMS; i++)
        if (has_body(options, i)) right &= run_program(options, programs[i]);

    puts("\narrays: the times include the transfers of host arrays, and none for resident ones.");
    puts("compile: the first run less a warm one, which is the compile time if FPA_CACHE_DIR is an empty folder.");
    puts("to host: the iterations of one run that a GPU left to MPFR.");
    if (options->mpfr)
        printf(
            "MPFR: the same body in an OpenMP loop on %d threads. Where that is long, a sample is timed and scaled.\n",
            omp_get_max_threads());
    return right;
}
