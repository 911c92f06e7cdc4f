/* Steps of the Hénon map a second, by a body on resident arrays, beside the recorded loop. */
#include "bodies/tables.h"
#include "harness/columns.h"
#include "harness/csv.h"
#include "harness/fail.h"
#include "loop/stepper.h"

static void run_body(struct orbits *orbits, uint64_t steps, bool in_place)
{
    require(run_henon_body(in_place, orbits->x, orbits->y, orbits->a, orbits->b, (long)steps));
    orbits->steps += steps;
}

static void run_on_locals(struct orbits *orbits, uint64_t steps)
{
    run_body(orbits, steps, false);
}

static void run_in_place(struct orbits *orbits, uint64_t steps)
{
    run_body(orbits, steps, true);
}

/* In the order of `programs`. */
static void (*const forms[HENON_FORMS])(struct orbits *orbits, uint64_t steps) = {run_on_locals, run_in_place};

/* Sets the record's time and check, writes it, and returns whether the orbits are right. */
static bool measure(struct record *record, struct stepper stepper, uint64_t steps)
{
    orbits_start(stepper.orbits);
    stepper.run(stepper.orbits, FILLING_STEPS);
    record->seconds = median_step_seconds(stepper, steps);
    const bool right = orbits_are_right(stepper.orbits);
    record->check = right ? "ok" : "WRONG";
    csv_write(record);
    return right;
}

static bool run_rows(const struct options *options, fpa_prec_t bits)
{
    struct record recorded = {
        .section = "bodies_henon", .operation = "henon-recorded", .bits = bits, .count = orbit_count(options, bits)};
    struct orbits orbits;
    orbits_init(&orbits, bits, recorded.count);
    orbits_start(&orbits);
    orbits_record(&orbits);
    const uint64_t steps = steps_lasting((struct stepper){run_recorded, &orbits}, sample_seconds(options));
    bool right = measure(&recorded, (struct stepper){run_recorded, &orbits}, steps);

    for (int cell = 0; cell < HENON_FORMS * column_count(options); cell++) {
        const int form = cell % HENON_FORMS;
        if (!has_body(options, WHOLE_PROGRAMS + form)) continue;
        const struct column column = column_at(options, cell / HENON_FORMS);
        force(options, column);
        struct record record = recorded;
        record.operation = programs[WHOLE_PROGRAMS + form]->name;
        record.lanes = column.lanes;
        record.method = method_name(column);
        const bool cell_is_right = measure(&record, (struct stepper){forms[form], &orbits}, steps);
        printf("%6ld %-15s %9zu %9lu", bits, record.operation, record.count, steps);
        print_column_name(column);
        print_ratio((double)record.count / 1e6, record.seconds);
        print_ratio((double)record.count / 1e6, recorded.seconds);
        print_ratio(recorded.seconds, record.seconds);
        puts(cell_is_right ? "" : " WRONG");
        right &= cell_is_right;
    }
    force(options, default_column);
    orbits_clear(&orbits);
    return right;
}

bool run_henon_table(const struct options *options)
{
    printf("\nMillions of steps of the Henon map a second, on resident arrays, on the %s back end\n",
           fpa_backend_name());
    printf("%6s %-15s %9s %9s %9s %9s %9s %9s\n", "bits", "body", "orbits", "steps", "layout", "body", "recorded",
           "ratio");
    bool right = true;
    for (int i = 0; i < options->bits[BODIES].length; i++) right &= run_rows(options, options->bits[BODIES].item[i]);
    puts("\nrecorded: the loop of the section 'loops', with the same orbits and steps, in its default layout.");
    puts("ratio: the body's speed over the recorded loop's.");
    return right;
}
