/* Every MPFR call that has a kernel gives MPFR's value, precision, return value and flags in a body, whatever the
 * precisions, the mode and the exponent range. */
#pragma GCC diagnostic ignored "-Wdeprecated-declarations" /* mpfr_root */

#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "body/every_call.h"
#include "gpu/body/calls.h"
#include "harness/random.h"
#include "harness/real/numbers.h"

enum group { BASIC, EXPONENTIAL, CIRCULAR, POWERS, SPECIAL, PARTS };
enum range { DEFAULT_RANGE, NARROW_RANGE, WIDEST_RANGE };

static const struct variant {
    enum group group;
    int lanes;
    long bits;
    bool ranged;
} variants[] = {
    {BASIC, 1, 320, true},      {BASIC, 1, 128, false},    {BASIC, 32, 4096, true},  {EXPONENTIAL, 1, 160, true},
    {CIRCULAR, 1, 160, false},  {POWERS, 1, 160, true},    {BASIC, 1, 1700, false},  {EXPONENTIAL, 32, 1500, false},
    {CIRCULAR, 32, 1500, true}, {POWERS, 32, 1500, false}, {BASIC, 32, 9000, false}, {SPECIAL, 1, 128, true},
    {PARTS, 1, 160, true},      {SPECIAL, 32, 800, false}, {PARTS, 32, 1500, false},
};

static void (*const bodies[])(size_t, struct call *, mpfr_t *, mpfr_t *) = {basic,  exponential, circular,
                                                                            powers, special,     parts};

static fpa_status_t run(enum group group, size_t n, struct call *calls, mpfr_t *results, mpfr_t *sources)
{
#define RUN(body)                                                                                                      \
    FPA_PARALLEL_FOR(every_call, body, n, FPA_INOUT(calls, n), FPA_INOUT(results, RESULTS *n),                         \
                     FPA_IN(sources, SOURCES *n))
    if (group == BASIC) return RUN(basic);
    if (group == EXPONENTIAL) return RUN(exponential);
    if (group == SPECIAL) return RUN(special);
    if (group == PARTS) return RUN(parts);
    return group == CIRCULAR ? RUN(circular) : RUN(powers);
}

/* MPFR takes very long over the sine of a huge number, so functions get none. */
static void draw(mpfr_ptr x, const struct variant *variant)
{
    const long emin = mpfr_get_emin(), emax = mpfr_get_emax();
    const long top = emax > EXPONENT_MAX ? EXPONENT_MAX + 1 : emax,
               bottom = emin < EXPONENT_MIN ? EXPONENT_MIN - 1 : emin;
    const size_t kind = random_below(variant->group == BASIC ? 24 : 21);
    mpfr_set_prec(x, random_below(3) ? random_boundary(variant->bits) : random_between(1, 70));
    if (kind == 0) return;
    if (kind == 1) mpfr_set_inf(x, 1);
    if (kind == 2) mpfr_set_zero(x, 1);
    if (kind > 2 && kind < 7) mpfr_set_ui(x, 1 + random_below(4), N);
    if (kind >= 7) random_significand(x, kind < 17 ? random_between(-3, 4) : random_between(-70, 70));
    if (kind >= 21)
        mpfr_set_exp(x, kind == 21   ? top - random_between(0, 9)
                        : kind == 22 ? bottom + random_between(0, 9)
                                     : (random_coin() ? top : bottom) / 2);
    if (random_coin()) mpfr_neg(x, x, N);
}

static struct call draw_call(int which)
{
    struct call call = {.which = which, .mode = (int)random_below(5)};
    const mpfr_exp_t emin = mpfr_get_emin(), emax = mpfr_get_emax();
    call.emin = emin;
    call.emax = emax;
    MPFR_DECL_INIT(v, 64);
    use_widest_range();
    set_random_number(v, A_NATURAL);
    call.natural = random_coin() ? random_below(9) : mpfr_get_ui(v, N);
    set_random_number(v, AN_INTEGER);
    call.integer = random_coin() ? random_between(-4, 4) : mpfr_get_si(v, N);
    set_random_number(v, A_DOUBLE);
    call.real = mpfr_get_d(v, N);
    mpfr_set_emin(emin);
    mpfr_set_emax(emax);
    return call;
}

static bool agree(const struct call *a, const struct call *b)
{
    const bool reals = isnan(a->real) ? isnan(b->real) : a->real == b->real && !signbit(a->real) == !signbit(b->real);
    return reals && a->returned == b->returned && a->flags == b->flags && a->exponent == b->exponent;
}

static void try_in(const struct variant *variant, enum range range)
{
    struct call counter = {.which = -1, .emin = mpfr_get_emin(), .emax = mpfr_get_emax()};
    const struct twins spare = make_twins(SOURCES, 2);
    bodies[variant->group](0, &counter, spare.got, spare.want);
    EXPECT_TWINS(spare);

    const long each = (variant->lanes == 1 ? by_backend(40, 300, 2000) : by_backend(10, 25, 300)) /
                      (variant->group == SPECIAL ? 4 : 1);
    const size_t n = (size_t)(counter.cases * each) * settings.effort;
    const struct twins results = make_twins(RESULTS * n, 2), sources = make_twins(SOURCES * n, 2);
    struct call *got = allocate(n, sizeof *got), *want = allocate(n, sizeof *want);
    (range == WIDEST_RANGE ? use_widest_range : use_default_range)();
    if (range == NARROW_RANGE) mpfr_set_emin(-148), mpfr_set_emax(128);
    mpfr_set_default_prec(61 + range);
    mpfr_set_default_rounding_mode((mpfr_rnd_t)range);
    FOR(i, n) got[i] = want[i] = draw_call((int)(i % (size_t)counter.cases));
    FOR(i, results.count) draw(results.want[i], variant), match_twin(&results, i);
    FOR(i, sources.count)
    {
        draw(sources.want[i], variant);
        if (i % SOURCES && random_below(8) == 0) mpfr_set(sources.want[i], sources.want[i - 1], MPFR_RNDZ);
        match_twin(&sources, i);
    }

    unsigned flags = 0;
    FOR(i, n)
    {
        mpfr_clear_flags();
        bodies[variant->group](i, want, results.want, sources.want);
        flags |= mpfr_flags_save();
    }
    mpfr_clear_flags();
    const uint64_t before = fpa_left_to_host();
    CALL_IN_RANGE(run(variant->group, n, got, results.got, sources.got));
    const uint64_t left = fpa_left_to_host() - before;
    EXPECT(mpfr_flags_save() == flags, "the flags are %u, and should be %u", mpfr_flags_save(), flags);
    EXPECT(left <= n / (range == WIDEST_RANGE || variant->group != BASIC ? 6 : 50), "%lu of %zu were left to the host",
           left, n);
    use_widest_range();
    FOR(i, n)
    {
        mpfr_t *x = sources.want + SOURCES * i;
        EXPECT(agree(&got[i], &want[i]) && are_identical(results.got[RESULTS * i], results.want[RESULTS * i]),
               "case %d in range %d and mode %d, of %Ra, %Ra, %lu and %ld: %Ra, %ld, %a and flags %u, for %Ra, %ld, %a "
               "and %u",
               want[i].which, range, want[i].mode, x[0], x[1], want[i].natural, want[i].integer,
               results.got[RESULTS * i], got[i].returned, got[i].real, got[i].flags, results.want[RESULTS * i],
               want[i].returned, want[i].real, want[i].flags);
    }
    EXPECT_TWINS(results);
    EXPECT_TWINS(sources);
    free(got);
    free(want);
}

START_TEST(calls_are_mpfrs)
{
    const struct variant *variant = &variants[_i];
    random_restart((uint64_t)_i);
    force_lanes(variant->lanes);
    try_in(variant, variant->ranged ? NARROW_RANGE : DEFAULT_RANGE);
    if (variant->ranged) try_in(variant, WIDEST_RANGE);
}
END_TEST

START_TEST(no_call_is_left_out)
{
    FOR(i, fpi_device_call_count)
    {
        char name[64];
        const char *own = fpi_device_calls[i].name;
        (void)snprintf(name, sizeof name, "mpfr_%s(", own);
        EXPECT(strstr(every_call.text, name), "every_call.h has no case for mpfr_%s", own);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    size_t jobs = 0;
    for (int k = 0; k < (int)LENGTH(variants); k++) add_job(tests, calls_are_mpfrs, k, &jobs);
    tcase_add_test(tests, no_call_is_left_out);
}
