/* The bodies of draw_bodies.py against their plain loops, on inputs of mixed precisions with special values among them.
 * Each body is one kernel, and many cases share it. */
#include <fpa_parallel.h>
#include <math.h>
#include <stdlib.h>

#include "harness/random.h"
#include "harness/suite.h"
#include "harness/values.h"

#include "body/random_text.h"

/* An iteration has OWN numbers to itself, and all read the SHARED ones. A body takes up to 98 bits from `prec`. */
enum { OWN = 6, SHARED = 8, MOST_ITERATIONS = 150, LEAST_PREC = 129 };

struct state {
    size_t count;
    long prec;
    mpfr_rnd_t mode;
    mpfr_t numbers[OWN * MOST_ITERATIONS], shared[SHARED];
    unsigned long traces[MOST_ITERATIONS];
    int counts[MOST_ITERATIONS];
    double doubles[MOST_ITERATIONS];
    mpfr_flags_t flags;
};

#define DEFINE_LOOP(body)                                                                                              \
    static fpa_status_t loop_of_##body(struct state *s)                                                                \
    {                                                                                                                  \
        const size_t n = s->count;                                                                                     \
        return FPA_PARALLEL_FOR(text, body, n, FPA_INOUT(s->numbers, n * OWN), FPA_INOUT(s->traces, n),                \
                                FPA_INOUT(s->counts, n), FPA_OUT(s->doubles, n), FPA_IN(s->shared, SHARED), s->prec,   \
                                s->mode);                                                                              \
    }
DEFINE_LOOP(body_0)
DEFINE_LOOP(body_1)
DEFINE_LOOP(body_2)
DEFINE_LOOP(body_3)
DEFINE_LOOP(body_4)
DEFINE_LOOP(body_5)

static const struct {
    __typeof__(body_0) *iteration;
    fpa_status_t (*loop)(struct state *s);
} bodies[] = {{body_0, loop_of_body_0}, {body_1, loop_of_body_1}, {body_2, loop_of_body_2},
              {body_3, loop_of_body_3}, {body_4, loop_of_body_4}, {body_5, loop_of_body_5}};

/* Its square or its reciprocal's is near an end of the exponent range, or it is there itself. */
static void draw_extreme(mpfr_ptr x)
{
    switch (random_below(7)) {
    case 0: mpfr_set_nan(x); break;
    case 1: mpfr_set_inf(x, 1); break;
    case 2: mpfr_set_zero(x, 1); break;
    case 3: random_significand(x, DEFAULT_EMAX - random_between(0, 2)); break;
    case 4: random_significand(x, DEFAULT_EMIN + random_between(0, 2)); break;
    default: random_significand(x, random_sign() * (DEFAULT_EMAX / 2 + random_between(-2, 2)));
    }
}

/* So many in 16 are special or extreme. */
static void draw_number(mpfr_ptr x, long prec, size_t sixteenths)
{
    mpfr_init2(x, prec);
    if (random_below(16) < sixteenths)
        draw_extreme(x);
    else if (random_below(6) == 0)
        mpfr_set_ui(x, 1 + random_below(9), MPFR_RNDN);
    else
        random_significand(x, random_below(4) ? random_between(-3, 5) : random_between(-prec, prec));
    if (random_coin()) mpfr_neg(x, x, MPFR_RNDN);
}

/* Flags are ORed over a loop, so most loops are of one iteration, where a wrong flag shows. One input has the widest
 * precision, so that all cases share a kernel. */
static struct state *draw_state(size_t number, long widest, size_t longest)
{
    static const size_t shares[] = {0, 1, 5};
    random_restart(number);
    struct state *s = allocate(1, sizeof *s);
    s->count = number % 4 ? 1 : 1 + random_below(longest);
    s->prec = random_coin() ? widest : random_between(LEAST_PREC, widest);
    s->mode = body_modes[random_below(LENGTH(body_modes))];
    const size_t sixteenths = shares[number % LENGTH(shares)];
    for (size_t k = 0; k < SHARED; k++) draw_number(s->shared[k], k ? random_boundary(widest) : widest, sixteenths);
    for (size_t k = 0; k < OWN * s->count; k++) draw_number(s->numbers[k], random_boundary(widest), sixteenths);
    for (size_t i = 0; i < s->count; i++) {
        s->traces[i] = random_word();
        s->counts[i] = (int)random_below(100);
    }
    return s;
}

static void free_state(struct state *s)
{
    for (size_t k = 0; k < SHARED; k++) mpfr_clear(s->shared[k]);
    for (size_t k = 0; k < OWN * s->count; k++) mpfr_clear(s->numbers[k]);
    free(s);
}

static void run_plainly(size_t body, struct state *s)
{
    for (size_t i = 0; i < s->count; i++) {
        mpfr_clear_flags();
        bodies[body].iteration(i, s->numbers, s->traces, s->counts, s->doubles, s->shared, s->prec, s->mode);
        s->flags |= mpfr_flags_save();
    }
}

static void expect_numbers(mpfr_t *got, mpfr_t *plain, size_t count, const char *what)
{
    for (size_t k = 0; k < count; k++)
        EXPECT(same_value(got[k], plain[k]) && mpfr_get_prec(got[k]) == mpfr_get_prec(plain[k]),
               "%s: number %zu of %zu is %Ra of %ld bits, and not %Ra of %ld", what, k, count, got[k],
               mpfr_get_prec(got[k]), plain[k], mpfr_get_prec(plain[k]));
}

static void expect_state(struct state *got, struct state *plain, const char *what)
{
    expect_numbers(got->numbers, plain->numbers, OWN * plain->count, what);
    expect_numbers(got->shared, plain->shared, SHARED, what);
    for (size_t i = 0; i < MOST_ITERATIONS; i++) {
        const double d = got->doubles[i], expected = plain->doubles[i];
        EXPECT(got->traces[i] == plain->traces[i], "%s: iteration %zu took another course", what, i);
        EXPECT(got->counts[i] == plain->counts[i], "%s: count %zu is %d, and not %d", what, i, got->counts[i],
               plain->counts[i]);
        EXPECT(d == expected && !signbit(d) == !signbit(expected), "%s: double %zu is %a, and not %a", what, i, d,
               expected);
    }
    EXPECT(got->flags == plain->flags, "%s: the flags are %#x, and not %#x", what, got->flags, plain->flags);
}

static void check_body(size_t body, int lanes, long widest)
{
    const bool is_slow = settings.backend == ON_EMULATOR && lanes > 1;
    const size_t cases = settings.effort == 0 || is_slow ? 60 : 400 * (size_t)settings.effort;
    force_lanes(lanes);
    use_default_range();
    mpfr_flags_t raised = 0, spared = 0;
    size_t numbers = 0, regular = 0;
    for (size_t number = body * cases; number < (body + 1) * cases; number++) {
        struct state *plain = draw_state(number, widest, is_slow ? 6 : MOST_ITERATIONS);
        struct state *got = draw_state(number, widest, is_slow ? 6 : MOST_ITERATIONS);
        run_plainly(body, plain);
        const uint64_t left = fpa_left_to_host();
        mpfr_clear_flags();
        CALL_IN_RANGE(bodies[body].loop(got));
        got->flags = mpfr_flags_save();

        char what[64];
        (void)snprintf(what, sizeof what, "body %zu, case %zu", body, number);
        expect_state(got, plain, what);
        EXPECT(fpa_left_to_host() == left, "%s left %lu iterations to the host", what, fpa_left_to_host() - left);
        raised |= plain->flags;
        spared |= ~plain->flags;
        numbers += OWN * plain->count;
        for (size_t k = 0; k < OWN * plain->count; k++) regular += mpfr_regular_p(plain->numbers[k]) != 0;
        free_state(plain);
        free_state(got);
    }

    /* Otherwise the comparisons above say little. */
    const mpfr_flags_t telling = MPFR_FLAGS_OVERFLOW | MPFR_FLAGS_UNDERFLOW | MPFR_FLAGS_NAN;
    EXPECT((raised & spared & telling) == telling, "body %zu raised only the flags %#x, and spared only %#x", body,
           raised, spared & MPFR_FLAGS_ALL);
    EXPECT(4 * regular > numbers, "only %zu of the %zu results of body %zu are regular numbers", regular, numbers,
           body);
}

START_TEST(a_random_body_on_one_lane_equals_its_plain_loop)
{
    check_body((size_t)_i, 1, 256);
}
END_TEST

START_TEST(a_random_body_on_a_warp_equals_its_plain_loop)
{
    check_body((size_t)_i, 32, 3000);
}
END_TEST

void add_tests(TCase *tests)
{
    /* NVRTC takes about a minute over each of these kernels. */
    const int count = on_gpu() && settings.effort < 2 ? 2 : (int)LENGTH(bodies);
    size_t jobs = 0;
    for (int body = 0; body < count; body++) {
        add_job(tests, a_random_body_on_one_lane_equals_its_plain_loop, body, &jobs);
        add_job(tests, a_random_body_on_a_warp_equals_its_plain_loop, body, &jobs);
    }
}
