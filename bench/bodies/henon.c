/* `size` orbits take `steps` steps, from the starts of bench/loop/henon.c. */
#include "bodies/program.h"

#include "texts/henon.h"
FPA_SOURCE_FILE(text, "texts/henon.h")

enum { X, Y, A, B };

fpa_status_t run_henon_body(bool in_place, fpa_ptr x, fpa_ptr y, fpa_ptr a, fpa_ptr b, long steps)
{
    const size_t n = fpa_count(x);
    if (in_place)
        return FPA_PARALLEL_FOR(text, henon_in_place, n, FPA_WRITE(x), FPA_WRITE(y), FPA_READ(a), FPA_READ(b), steps);
    return FPA_PARALLEL_FOR(text, henon_on_locals, n, FPA_WRITE(x), FPA_WRITE(y), FPA_READ(a), FPA_READ(b), steps);
}

static void prepare(struct run *run)
{
    const long n = run->sizes.size, bits = run->sizes.bits;
    mpfr_t *x = add_numbers(run, X, "x", n, bits);
    for (long i = 0; i < n; i++) mpfr_set_si_2exp(x[i], i, -40, MPFR_RNDN);
    add_numbers(run, Y, "y", n, bits);
    mpfr_set_str(*add_numbers(run, A, "a", 1, bits), "1.4", 10, MPFR_RNDN);
    mpfr_set_str(*add_numbers(run, B, "b", 1, bits), "0.3", 10, MPFR_RNDN);
}

static fpa_status_t loop(struct run *run, bool in_place)
{
    struct host_array *v = run->arrays;
    const long steps = run->sizes.steps;
    if (run->way == BY_PARALLEL_FOR)
        return run_henon_body(in_place, v[X].floats, v[Y].floats, v[A].floats, v[B].floats, steps);
    PLAIN_FOR(run, run->sizes.size, static)
    (in_place ? henon_in_place : henon_on_locals)((size_t)i, v[X].numbers, v[Y].numbers, v[A].numbers, v[B].numbers,
                                                  steps);
    return FPA_OK;
}

static fpa_status_t loop_on_locals(struct run *run)
{
    return loop(run, false);
}

static fpa_status_t loop_in_place(struct run *run)
{
    return loop(run, true);
}

/* These have no full sizes, since the benchmark takes those of the recorded loop. */
const struct program henon_on_locals_program = {
    .name = "henon-on-locals",
    .small = {.size = 70, .steps = 12, .bits = 256},
    .resident = true,
    .prepare = prepare,
    .loop = loop_on_locals,
};

const struct program henon_in_place_program = {
    .name = "henon-in-place",
    .small = {.size = 70, .steps = 12, .bits = 256},
    .resident = true,
    .prepare = prepare,
    .loop = loop_in_place,
};
