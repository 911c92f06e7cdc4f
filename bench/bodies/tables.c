/* Loops with bodies in MPFR's own C, by FPA_PARALLEL_FOR. */
#include "bodies/tables.h"

#include <errno.h>

#include "harness/fail.h"
#include "harness/sections.h"

bool has_body(const struct options *options, int index)
{
    for (int i = 0; i < options->bodies.length; i++)
        if (options->bodies.item[i] == index) return true;
    return options->bodies.length == 0;
}

void run_once(const void *timed_run)
{
    const struct timed_run *timed = timed_run;
    require(timed->program->loop(timed->run));
}

bool run_is_right(const char *name, struct run *run, const struct run *plain)
{
    require(finish_run(run));
    size_t element;
    const char *array = find_difference(run, plain, &element);
    if (array)
        fprintf(stderr, "%s: in %s, element %zu of '%s' differs from the plain loop's\n", program_invocation_short_name,
                name, element, array);
    return !array;
}

static bool has_any_body(const struct options *options, int first, int count)
{
    for (int i = first; i < first + count; i++)
        if (has_body(options, i)) return true;
    return false;
}

bool run_bodies(const struct options *options)
{
    const bool all_rows = options->bodies.length == 0;
    bool right = true;
    for (int i = 0; i < options->body_tables.length; i++) {
        const int table = options->body_tables.item[i];
        if (table == BODY_PROGRAMS && has_any_body(options, 0, WHOLE_PROGRAMS)) right &= run_programs_table(options);
        if (table == BODY_HENON && has_any_body(options, WHOLE_PROGRAMS, HENON_FORMS))
            right &= run_henon_table(options);
        if (table == BODY_LAUNCHES && all_rows) right &= run_launches_table(options);
        if (table == BODY_NATIVE && all_rows) right &= run_native_table(options);
    }
    return right;
}
