#include "loop/henon.h"

#include <errno.h>
#include <inttypes.h>

#include "harness/data.h"
#include "harness/fail.h"

/* Orbit k starts at (k / 2^40, 0), which is in the attractor's basin for any length that --count allows. */
enum { START_SHIFT = -40, SAMPLE_SIZE = 8 };

static const char a_text[] = "1.4", b_text[] = "0.3";

void orbits_init(struct orbits *orbits, fpa_prec_t bits, size_t count)
{
    *orbits = (struct orbits){0};
    require(fpa_init(orbits->a, 1, bits));
    require(fpa_init(orbits->b, 1, bits));
    require(fpa_init(orbits->x, count, bits));
    require(fpa_init(orbits->y, count, bits));
    require(fpa_init(orbits->t, count, bits));
    require(fpa_init_temp(orbits->temporary, bits));
}

void orbits_clear(struct orbits *orbits)
{
    fpa_loop_clear(orbits->step);
    fpa_clear(orbits->a);
    fpa_clear(orbits->b);
    fpa_clear(orbits->x);
    fpa_clear(orbits->y);
    fpa_clear(orbits->t);
    fpa_clear(orbits->temporary);
}

void orbits_start(struct orbits *orbits)
{
    require(fpa_fill_str(orbits->a, a_text, 10, FPA_RNDN));
    require(fpa_fill_str(orbits->b, b_text, 10, FPA_RNDN));
    require(fpa_index(orbits->x));
    require(fpa_mul_2si(orbits->x, orbits->x, START_SHIFT, FPA_RNDN));
    require(fpa_set_zero(orbits->y, 1));
    orbits->steps = 0;
}

static void step(struct orbits *orbits, fpa_ptr t)
{
    require(fpa_sqr(t, orbits->x, FPA_RNDN));
    require(fpa_mul(t, orbits->a, t, FPA_RNDN));
    require(fpa_sub(t, orbits->y, t, FPA_RNDN));
    require(fpa_mul(orbits->y, orbits->b, orbits->x, FPA_RNDN));
    require(fpa_add_ui(orbits->x, t, 1, FPA_RNDN));
}

void orbits_record(struct orbits *orbits)
{
    fpa_loop_clear(orbits->step);
    require(fpa_loop_begin(orbits->step));
    step(orbits, orbits->temporary);
    require(fpa_loop_end(orbits->step));
}

void run_recorded(struct orbits *orbits, uint64_t steps)
{
    require(fpa_loop_run(orbits->step, steps));
    orbits->steps += steps;
}

void run_plain(struct orbits *orbits, uint64_t steps)
{
    for (uint64_t i = 0; i < steps; i++) step(orbits, orbits->t);
    orbits->steps += steps;
}

struct mpfr_orbit {
    mpfr_t a, b, x, y, t;
};

static void reference_init(struct mpfr_orbit *orbit, fpa_prec_t bits)
{
    mpfr_inits2(bits, orbit->a, orbit->b, orbit->x, orbit->y, orbit->t, (mpfr_ptr)NULL);
    mpfr_set_str(orbit->a, a_text, 10, MPFR_RNDN);
    mpfr_set_str(orbit->b, b_text, 10, MPFR_RNDN);
}

static void reference_clear(struct mpfr_orbit *orbit)
{
    mpfr_clears(orbit->a, orbit->b, orbit->x, orbit->y, orbit->t, (mpfr_ptr)NULL);
}

static void follow(struct mpfr_orbit *orbit, size_t k, uint64_t steps)
{
    mpfr_set_ui_2exp(orbit->x, k, START_SHIFT, MPFR_RNDN);
    mpfr_set_zero(orbit->y, 1);
    for (uint64_t i = 0; i < steps; i++) {
        mpfr_sqr(orbit->t, orbit->x, MPFR_RNDN);
        mpfr_mul(orbit->t, orbit->a, orbit->t, MPFR_RNDN);
        mpfr_sub(orbit->t, orbit->y, orbit->t, MPFR_RNDN);
        mpfr_mul(orbit->y, orbit->b, orbit->x, MPFR_RNDN);
        mpfr_add_ui(orbit->x, orbit->t, 1, MPFR_RNDN);
    }
}

void run_mpfr_orbits(fpa_prec_t bits, size_t count, uint64_t steps, bool all_threads)
{
#pragma omp parallel if (all_threads)
    {
        struct mpfr_orbit orbit;
        reference_init(&orbit, bits);
#pragma omp for schedule(static)
        for (size_t k = 0; k < count; k++) follow(&orbit, k, steps);
        reference_clear(&orbit);
    }
}

static bool holds(fpa_srcptr array, size_t k, mpfr_srcptr expected, mpfr_ptr got)
{
    require(fpa_get_at(got, array, k, FPA_RNDN));
    if (mpfr_nan_p(expected)) return mpfr_nan_p(got);
    return identical(got, expected);
}

bool orbits_are_right(const struct orbits *orbits)
{
    const fpa_prec_t bits = fpa_get_prec(orbits->x);
    const size_t count = fpa_count(orbits->x);
    struct mpfr_orbit references[SAMPLE_SIZE];
    size_t positions[SAMPLE_SIZE];
#pragma omp parallel for schedule(static)
    for (size_t n = 0; n < SAMPLE_SIZE; n++) {
        positions[n] = sample_position(n, count);
        reference_init(&references[n], bits);
        follow(&references[n], positions[n], orbits->steps);
    }

    bool right = true;
    for (size_t n = 0; n < SAMPLE_SIZE; n++) {
        struct mpfr_orbit *reference = &references[n];
        if (right && !(holds(orbits->x, positions[n], reference->x, reference->t) &&
                       holds(orbits->y, positions[n], reference->y, reference->t))) {
            fprintf(stderr, "%s: orbit %zu of %zu at %ld bits is wrong after %" PRIu64 " steps\n",
                    program_invocation_short_name, positions[n], count, bits, orbits->steps);
            right = false;
        }
        reference_clear(reference);
    }
    return right;
}
