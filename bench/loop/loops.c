/* Steps of the Hénon map a second: in a recorded loop, as plain calls, and by MPFR. */
#include <math.h>
#include <omp.h>

#include "gpu/runtime/hooks.h"
#include "harness/columns.h"
#include "harness/csv.h"
#include "harness/data.h"
#include "harness/fail.h"
#include "harness/sections.h"
#include "loop/stepper.h"

enum { MPFR_ORBITS_PER_THREAD = 4 };

/* The time that one step of all orbits takes, in runs that last about `seconds` each. */
static double step_seconds(struct stepper stepper, double seconds)
{
    return median_step_seconds(stepper, steps_lasting(stepper, seconds));
}

static size_t mpfr_orbit_count(void)
{
    return MPFR_ORBITS_PER_THREAD * (size_t)omp_get_max_threads();
}

static void run_mpfr(struct orbits *orbits, uint64_t steps)
{
    run_mpfr_orbits(fpa_get_prec(orbits->x), mpfr_orbit_count(), steps, true);
}

/* Compiles on all cores what the table would compile one by one. */
static void precompile_loops(const struct options *options, bool with_plain)
{
    enum { RECORDED, START, PLAIN, PARTS };
    const struct list *bits = &options->bits[LOOPS];
    const int parts = with_plain ? PARTS : PLAIN;
    if (!fpi_gpu_driver()) return;
#pragma omp parallel for schedule(dynamic)
    for (int task = bits->length * parts - 1; task >= 0; task--) {
        const fpa_prec_t prec = bits->item[task / parts];
        const size_t count = orbit_count(options, prec);
        struct orbits orbits;
        orbits_init(&orbits, prec, count < LONG_ARRAY ? count : LONG_ARRAY);
        if (task % parts == START) {
            orbits_start(&orbits);
        } else if (task % parts == PLAIN) {
            run_plain(&orbits, 1);
        } else {
            orbits_record(&orbits);
            run_recorded(&orbits, 1);
        }
        orbits_clear(&orbits);
    }
    require(fpa_sync());
}

/* Prints a figure and writes its record. Returns the steps a second, or 0 if the orbits are wrong. */
static double run_cell(const struct options *options, struct stepper stepper, struct record record)
{
    orbits_start(stepper.orbits);
    record.seconds = step_seconds(stepper, sample_seconds(options));
    const bool right = orbits_are_right(stepper.orbits);
    record.check = right ? "ok" : "WRONG";
    csv_write(&record);
    if (!right) {
        printf(" %9s", record.check);
        return 0;
    }
    print_ratio((double)record.count / 1e6, record.seconds);
    return (double)record.count / record.seconds;
}

static bool run_row(const struct options *options, fpa_prec_t bits)
{
    struct record record = {.section = "loops", .bits = bits, .count = orbit_count(options, bits)};
    struct orbits orbits;
    orbits_init(&orbits, bits, record.count);
    if (options->mpfr)
        record.mpfr =
            (double)mpfr_orbit_count() / step_seconds((struct stepper){run_mpfr, &orbits}, sample_seconds(options));

    printf("%6ld %9zu", bits, record.count);
    double best = 0;
    bool right = true;
    for (int column = 0; column < column_count(options); column++) {
        const struct column forced = column_at(options, column);
        force(options, forced);
        orbits_record(&orbits);
        struct record cell = record;
        cell.operation = "henon_recorded";
        cell.lanes = forced.lanes;
        cell.method = method_name(forced);
        const double rate = run_cell(options, (struct stepper){run_recorded, &orbits}, cell);
        best = fmax(best, rate);
        right &= rate > 0;
    }
    force(options, default_column);
    record.operation = "henon_plain";
    const double plain = run_cell(options, (struct stepper){run_plain, &orbits}, record);
    print_ratio(record.mpfr, 1e6);
    print_ratio(best, plain);
    print_ratio(best, record.mpfr);
    putchar('\n');
    orbits_clear(&orbits);
    return right && plain > 0;
}

bool run_loops(const struct options *options)
{
    precompile_loops(options, true);
    for (int column = 0; column < column_count(options); column++) {
        force(options, column_at(options, column));
        precompile_loops(options, false);
    }

    printf("\nMillions of steps of the Henon map a second, in a recorded loop of five calls\n%6s %9s", "bits",
           "orbits");
    for (int column = 0; column < column_count(options); column++) print_column_name(column_at(options, column));
    printf(" %9s %9s %9s %9s\n", "plain", "MPFR", "x plain", "x MPFR");
    bool right = true;
    for (int i = 0; i < options->bits[LOOPS].length; i++) right &= run_row(options, options->bits[LOOPS].item[i]);

    puts("\nplain: the same calls, not recorded, with the default lanes and method.");
    if (options->mpfr) printf("MPFR: an orbit at a time on each of %d threads.\n", omp_get_max_threads());
    if (column_count(options) > 1) puts("The ratios are those of the fastest column.");
    return right;
}
