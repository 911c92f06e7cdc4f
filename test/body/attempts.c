/* Iterations that a kernel cannot finish get the native result and write once; and a kernel grows to what most need. */
#include <stdlib.h>

#include "body/twins.h"
#include "gpu/runtime/hooks.h"
#include "harness/meter.h"

enum { COUNT = 300 };

/* clang-format off */
FPA_SOURCE(text,
    /* It writes before and after the call that has no kernel, and the one that a kernel cannot decide. */
    static void tally(size_t i, mpfr_t *x, long *visits, const char *kinds)
    {
        visits[i] += 1;
        mpfr_add_ui(x[i], x[i], 1, N);
        if (kinds[i] == 1) mpfr_li2(x[i], x[i], N);
        if (kinds[i] == 2) mpfr_set_ui_2exp(x[i], 3, 17000, N);
        if (kinds[i] == 2) mpfr_sin(x[i], x[i], N);
        if (kinds[i] == 3) mpfr_add_ui(x[i], x[i], 1, MPFR_RNDF);
        mpfr_sqr(x[i], x[i], N);
        visits[i]++;
    }

    static void with_guard(size_t i, mpfr_t *x, const long *bits)
    {
        mpfr_t t;
        mpfr_add_ui(x[i], x[i], 1, N);
        mpfr_init2(t, bits[i]);
        mpfr_ui_sub(t, 1, x[i], N);
        mpfr_mul(x[i], t, x[i], N);
        mpfr_clear(t);
    }

    static void add_next(size_t i, mpfr_t *x, mpfr_t *y) { mpfr_add(x[i], x[i], y[i], N); }

    static void grow(size_t i, mpfr_t *x, long bits)
    {
        mpfr_t t;
        mpfr_init2(t, bits);
        mpfr_add_d(t, x[i], 0x1p-150, N);
        mpfr_swap(t, x[i]);
        mpfr_clear(t);
    }

    static void double_up(size_t i, mpfr_t *x)
    {
        while (mpfr_get_prec(x[i]) < 200) mpfr_set_prec(x[i], 2 * mpfr_get_prec(x[i]));
        mpfr_const_pi(x[i], N);
    }

    static void create(size_t i, mpfr_t *x)
    {
        mpfr_init2(x[i], 90);
        mpfr_set_ui(x[i], i, N);
    }

    static void fold(size_t i, mpfr_t *x, const long *lengths)
    {
        const long n = lengths[i];
        mpfr_t v[n];
        for (long k = 0; k < n; k++) {
            mpfr_init2(v[k], 100);
            mpfr_add_si(v[k], x[i], k, N);
        }
        for (long k = n - 1; k >= 0; k--) {
            mpfr_sub(x[i], v[k], x[i], N);
            mpfr_clear(v[k]);
        }
    }

    static void descend(mpfr_ptr x, long depth)
    {
        if (depth == 0) return;
        mpfr_t t;
        mpfr_init2(t, 90);
        mpfr_add_si(t, x, depth, N);
        descend(t, depth - 1);
        mpfr_sub(x, t, x, N);
        mpfr_clear(t);
    }

    static void recurse(size_t i, mpfr_t *x, const long *depths) { descend(x[i], depths[i]); }
)
/* clang-format on */

static const struct driver *real;
static size_t launches;

static fpa_status_t count_launch(void *kernel, unsigned blocks, unsigned threads, size_t shared, const void *parameter,
                                 void *stream)
{
    launches++;
    return real->launch(kernel, blocks, threads, shared, parameter, stream);
}

static void count_launches(void)
{
    extern const struct driver *fpi_driver;
    static struct driver counting;
    CALL_IN_RANGE(fpa_sync());
    launches = 0;
    if (!on_gpu() || real) return;
    real = fpi_driver;
    counting = *real;
    counting.launch = count_launch;
    fpi_driver = &counting;
}

static void expect_launches(size_t expected)
{
    EXPECT(launches == (on_gpu() ? expected : 0), "there were %zu launches", launches);
}

static void run_tally(const char *kinds, size_t left, size_t expected_launches)
{
    const struct twins x = make_twins(COUNT, 100);
    long got[COUNT] = {0}, want[COUNT] = {0};
    count_launches();
    RUNS(left, text, tally, COUNT, FPA_INOUT(x.got, COUNT), FPA_INOUT(got, COUNT), FPA_IN(kinds, COUNT));
    expect_launches(expected_launches);
    FOR(i, COUNT) tally(i, x.want, want, kinds);
    FOR(i, COUNT) EXPECT(got[i] == 2, "iteration %zu made %ld stores of 2", i, got[i]);
    EXPECT_TWINS(x);
}

START_TEST(an_iteration_that_leaves_writes_once_and_costs_one_more_run)
{
    char kinds[COUNT] = {0};
    use_default_range();
    force_lanes(_i ? 32 : 1);
    fpi_gpu_limit_iterations(COUNT);
    run_tally(kinds, 0, 1);
    kinds[0] = kinds[77] = 1, kinds[78] = 2, kinds[COUNT - 1] = 3;
    run_tally(kinds, 4, 2);
    fpi_gpu_limit_iterations(COUNT / 3);
    run_tally(kinds, 4, 6);
    fpi_gpu_limit_iterations(COUNT);
    FOR(i, COUNT) kinds[i] = 1;
    run_tally(kinds, COUNT, 1);
}
END_TEST

static void run_with_guard(const long *bits, size_t left)
{
    const struct twins x = make_twins(COUNT, 100);
    RUNS(left, text, with_guard, COUNT, FPA_INOUT(x.got, COUNT), FPA_IN(bits, COUNT));
    FOR(i, COUNT) with_guard(i, x.want, bits);
    EXPECT_TWINS(x);
}

START_TEST(many_wide_variables_get_a_wider_kernel_and_few_the_host)
{
    long bits[COUNT];
    use_default_range();
    FOR(i, COUNT) bits[i] = 1 + (long)i % 128;
    bits[5] = 3000, bits[200] = 70000;
    run_with_guard(bits, 2);
    FOR(i, COUNT) bits[i] = i % 3 ? bits[i] : 250;
    run_with_guard(bits, 2);
    FOR(i, COUNT) bits[i] = i % 10 ? 250 : 65536;
    run_with_guard(bits, 0);

    /* The body remembers what it needs. */
    FOR(i, COUNT) bits[i] = 250;
    run_with_guard(bits, 0);
    count_launches();
    run_with_guard(bits, 0);
    expect_launches(1);
}
END_TEST

START_TEST(a_few_long_elements_cost_only_their_own_memory)
{
    enum { MANY = 20000 };
    use_default_range();
    const struct twins x = make_twins(MANY, 64), y = make_twins(MANY, 64);
    static const long long_ones[] = {65536, 65537, 900};
    FOR(k, LENGTH(long_ones))
    {
        mpfr_prec_round(x.want[100 * k], long_ones[k], N);
        match_twin(&x, 100 * k);
    }
    CALL_IN_RANGE(fpa_sync());
    if (on_gpu()) begin_metering(SIZE_MAX);
    RUNS(LENGTH(long_ones), text, add_next, MANY, FPA_INOUT(x.got, MANY), FPA_IN(y.got, MANY));
    if (on_gpu()) {
        EXPECT(metered_peak() <= 2 * MANY * (sizeof(mpfr_t) + 8), "it took %zu bytes", metered_peak());
        end_metering("the loop");
    }
    FOR(i, MANY) add_next(i, x.want, y.want);
    EXPECT_TWINS(x);
    EXPECT_TWINS(y);
}
END_TEST

START_TEST(elements_grow_and_shrink)
{
    use_default_range();
    const struct twins x = make_twins(COUNT, 53);
    for (long bits = 200; bits > 0; bits -= 190) {
        RUNS(0, text, grow, COUNT, FPA_INOUT(x.got, COUNT), bits);
        FOR(i, COUNT) grow(i, x.want, bits);
    }
    EXPECT_TWINS(x);
}
END_TEST

START_TEST(a_loop_on_a_precision_ends)
{
    use_default_range();
    const struct twins x = make_twins(COUNT, 53);
    RUNS(0, text, double_up, COUNT, FPA_INOUT(x.got, COUNT));
    FOR(i, COUNT) double_up(i, x.want);
    EXPECT_TWINS(x);
}
END_TEST

START_TEST(the_host_initialises_elements)
{
    use_default_range();
    setenv("FPA_VERIFY", _i ? "1" : "0", 1);
    const struct twins x = {COUNT, allocate(COUNT, sizeof(mpfr_t)), allocate(COUNT, sizeof(mpfr_t))};
    RUNS(COUNT, text, create, COUNT, FPA_OUT(x.got, COUNT));
    FOR(i, COUNT) create(i, x.want);
    EXPECT_TWINS(x);
}
END_TEST

START_TEST(a_sweep_of_precisions_takes_few_kernels)
{
    unsigned before[2], after[2];
    use_default_range();
    for (long prec = 100; prec < 112; prec++) {
        if (prec == 104) fpi_gpu_kernel_counts(&before[0], &before[1]);
        const struct twins x = make_twins(COUNT, prec), y = make_twins(COUNT, 128 - prec);
        RUNS(0, text, add_next, COUNT, FPA_INOUT(x.got, COUNT), FPA_IN(y.got, COUNT));
        FOR(i, COUNT) add_next(i, x.want, y.want);
        EXPECT_TWINS(x), EXPECT_TWINS(y);
    }
    fpi_gpu_kernel_counts(&after[0], &after[1]);
    EXPECT(after[0] == before[0] && after[1] == before[1], "the fifth precision or a later one took a kernel");
}
END_TEST

START_TEST(the_arena_grows_for_many_and_the_longest_arrays_go_to_the_host)
{
    long lengths[COUNT];
    use_default_range();
    const struct twins x = make_twins(COUNT, 100);
    FOR(i, COUNT) lengths[i] = i < 100 ? 3 : 150;
    FOR(round, 2)
    {
        RUNS(round, text, fold, COUNT, FPA_INOUT(x.got, COUNT), FPA_IN(lengths, COUNT));
        FOR(i, COUNT) fold(i, x.want, lengths);
        lengths[250] = 5000;
    }
    EXPECT_TWINS(x);
}
END_TEST

START_TEST(recursion_runs_in_the_kernel_until_it_is_too_deep)
{
    long depths[COUNT];
    use_default_range();
    const struct twins x = make_twins(COUNT, 100);
    FOR(i, COUNT) depths[i] = i == 9 ? 2000 : (long)i % 8;
    RUNS(1, text, recurse, COUNT, FPA_INOUT(x.got, COUNT), FPA_IN(depths, COUNT));
    FOR(i, COUNT) recurse(i, x.want, depths);
    EXPECT_TWINS(x);
}
END_TEST

void add_tests(TCase *tests)
{
    size_t jobs = 0;
    add_job(tests, an_iteration_that_leaves_writes_once_and_costs_one_more_run, 0, &jobs);
    add_job(tests, many_wide_variables_get_a_wider_kernel_and_few_the_host, 0, &jobs);
    add_job(tests, a_few_long_elements_cost_only_their_own_memory, 0, &jobs);
    add_job(tests, an_iteration_that_leaves_writes_once_and_costs_one_more_run, 1, &jobs);
    add_job(tests, a_loop_on_a_precision_ends, 0, &jobs);
    add_job(tests, a_sweep_of_precisions_takes_few_kernels, 0, &jobs);
    for (int verifies = 0; verifies < 2; verifies++) add_job(tests, the_host_initialises_elements, verifies, &jobs);
    add_job(tests, elements_grow_and_shrink, 0, &jobs);
    add_job(tests, the_arena_grows_for_many_and_the_longest_arrays_go_to_the_host, 0, &jobs);
    add_job(tests, recursion_runs_in_the_kernel_until_it_is_too_deep, 0, &jobs);
}
