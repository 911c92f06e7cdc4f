/* A body that a GPU cannot take is refused by a named back end, and nothing runs. Under `auto` it runs natively, and
 * one line says why. FPA_VERIFY finds stray indices and differences. */
#include <fenv.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

#include "api/start.h"
#include "body/twins.h"
#include "harness/errors.h"
#include "harness/meter.h"
#include "harness/refusal.h"
#include "harness/small_arrays.h"

enum { COUNT = 50 };

static double outside = 3;

/* clang-format off */
/* NOLINTBEGIN(readability-non-const-parameter): the faulty bodies have one type */
FPA_SOURCE(text,
    static void extended(size_t i, mpfr_t *x, double *v) { long double t = v[i]; mpfr_add_d(x[i], x[i], (double)(t / 3), N); }
    static void with_libm(size_t i, mpfr_t *x, double *v) { mpfr_add_d(x[i], x[i], sin(v[i]), N); }
    static void with_outside(size_t i, mpfr_t *x, double *v) { mpfr_add_d(x[i], x[i], outside + v[i], N); }
    static void good(size_t i, mpfr_t *x, double *v) { mpfr_add_d(x[i], x[i], v[i] / 3, N); }
    static void writes_data(size_t i, mpfr_t *x, double *v) { mpfr_add_ui(x[i], x[i], 1, N); if (i == 7) v[i] = 0; }
    static void lacks_kernel(size_t i, mpfr_t *x, double *v) { (void)v; mpfr_li2(x[i], x[i], N); }

    static void large(size_t i, mpfr_t *x, double *v)
    {
        double table[20000];
        for (int k = 0; k < 20000; k++) table[k] = v[i] + k;
        mpfr_add_d(x[i], x[i], table[i * i], N);
    }

    static void long_array(size_t i, mpfr_t *x, double *v)
    {
        const int n = 20000 + (int)v[i];
        double table[n];
        for (int k = 0; k < n; k++) table[k] = v[i] + k;
        mpfr_add_d(x[i], x[i], table[i * i], N);
    }

    static void twice(size_t i, mpfr_t *y, mpfr_t *x) { mpfr_add(y[i], y[i], x[i], N); mpfr_add(y[i], y[i], x[i], N); }

    static void skip(size_t i, mpfr_t *y, const double *all, const double *one) { mpfr_add_si(y[i], y[i], all + i != one, N); }

    /* It leaves the kernel before it writes. */
    static void late(size_t i, mpfr_t *y) { mpfr_set_default_prec(9); mpfr_add_ui(y[i], y[i], 4, N); }

    static void stray(size_t i, mpfr_t *x, const int *v, int where, int by)
    {
        const int at = i == 33 ? by : 0, n = where + 1;
        int fixed[3] = {1, 2, 3}, varying[n];
        varying[0] = 4;
        const long sum = v[i + (where == 1 ? at : 0)] + *(v + (where == 4 ? at : 0)) + fixed[where == 2 ? at : 0] + varying[where == 3 ? at : 0];
        mpfr_add_si(x[i + (where == 0 ? at : 0)], x[i], sum, N);
    }

    /* Its iterations are not independent, so the order in which they run shows. */
    static void racy(size_t i, mpfr_t *x)
    {
        if (i == 0) mpfr_ai(x[0], x[0], N);
        if (i == 1) mpfr_set(x[1], x[0], N);
    }
)
/* clang-format on */

static double values[COUNT];
static struct twins x;

#define RUN(body) FPA_PARALLEL_FOR(text, body, COUNT, FPA_INOUT(x.got, COUNT), FPA_IN(values, COUNT))
#define RUNNER(name, ...)                                                                                              \
    static fpa_status_t run_##name(void)                                                                               \
    {                                                                                                                  \
        return __VA_ARGS__;                                                                                            \
    }
RUNNER(extended, RUN(extended))
RUNNER(with_libm, RUN(with_libm))
RUNNER(with_outside, RUN(with_outside))
RUNNER(writes_data, RUN(writes_data))
RUNNER(large, RUN(large))
RUNNER(long_array, RUN(long_array))
RUNNER(writes_floats, FPA_PARALLEL_FOR(text, good, COUNT, FPA_IN(x.got, COUNT), FPA_IN(values, COUNT)))
RUNNER(overlap, FPA_PARALLEL_FOR(text, twice, COUNT, FPA_INOUT(x.got, COUNT), FPA_IN(x.got, COUNT)))

RUNNER(parts,
       FPA_PARALLEL_FOR(text, skip, COUNT, FPA_INOUT(x.got, COUNT), FPA_IN(values, COUNT), FPA_IN(values + 3, 1)))

static void parts(size_t i, mpfr_t *y, double *v)
{
    skip(i, y, v, v + 3);
}

static void overlap(size_t i, mpfr_t *y, double *v)
{
    (void)v;
    twice(i, y, y);
}
/* NOLINTEND(readability-non-const-parameter) */

static fpa_status_t run_short_of_memory(void)
{
    if (on_gpu()) begin_metering(100);
    const fpa_status_t status = RUN(good);
    if (on_gpu()) end_metering("the loop");
    return status;
}

static fpa_status_t run_rounding_upward(void)
{
    const int mode = fegetround();
    FOR(i, COUNT) values[i] = 3;
    fesetround(FE_UPWARD);
    const fpa_status_t status = RUN(good);
    fesetround(mode);
    return status;
}

static const struct fault {
    fpa_status_t (*run)(void);
    void (*native)(size_t, mpfr_t *, double *);
    const char *words;
} faults[] = {
    {run_extended, extended, "long double"},      {run_with_libm, with_libm, "sin"},
    {run_with_outside, with_outside, "outside"},  {run_writes_data, writes_data, "writes to values"},
    {run_writes_floats, good, "writes to x.got"}, {run_large, large, "frame"},
    {run_long_array, long_array, "frame"},        {run_overlap, overlap, "overlap"},
    {run_parts, parts, "compares pointers"},      {run_short_of_memory, good, "memory"},
    {run_rounding_upward, good, "round"},
};

static void prepare(void)
{
    CALL(fpa_sync());
    use_default_range();
    x = make_twins(COUNT, 100);
    FOR(i, COUNT) values[i] = (double)i;
}

START_TEST(a_named_back_end_refuses_and_nothing_runs)
{
    prepare();
    REFUSED_AS("FPA_PARALLEL_FOR", faults[_i].run(), FPA_EDEVICE, "");
    EXPECT(strstr(fpa_last_error(), faults[_i].words), "the error is \"%s\"", fpa_last_error());
    EXPECT(values[7] != 0, "an input has changed");
    EXPECT_TWINS(x);
}
END_TEST

START_TEST(auto_runs_it_natively_and_says_why_once)
{
    prepare();
    fpi_treat_backend_as_named(false);
    capture_stderr();
    FOR(round, 2)
    {
        double copy[COUNT];
        CALL_IN_RANGE(faults[_i].run());
        memcpy(copy, values, sizeof copy);
        FOR(i, COUNT) faults[_i].native(i, x.want, copy);
    }
    expect_one_line(on_gpu() ? faults[_i].words : NULL);
    EXPECT(fpa_left_to_host() == (on_gpu() ? 2 * COUNT : 0), "%lu were left to the host", fpa_left_to_host());
    EXPECT_TWINS(x);
}
END_TEST

START_TEST(auto_names_a_call_that_takes_the_loop_to_the_host)
{
    prepare();
    fpi_treat_backend_as_named(false);
    capture_stderr();
    FOR(round, 2)
    {
        CALL_IN_RANGE(RUN(lacks_kernel));
        FOR(i, COUNT) lacks_kernel(i, x.want, values);
    }
    expect_one_line(on_gpu() ? "mpfr_li2" : NULL);
    EXPECT_TWINS(x);
}
END_TEST

START_TEST(resident_arrays_that_overlap_are_one_memory)
{
    fpa_t whole, middle, odd;
    init_counting(whole, 1, 4, 1);
    CALL(fpa_init_view(middle, whole, 1, 2, 1));
    CALL(fpa_init_view(odd, whole, 1, 2, 2));
    fpi_treat_backend_as_named(false);
    capture_stderr();
    CALL(FPA_PARALLEL_FOR(text, twice, 2, FPA_WRITE(middle), FPA_READ(middle)));
    CALL(FPA_PARALLEL_FOR(text, twice, 1, FPA_WRITE(middle), FPA_READ(whole)));
    expect_one_line(on_gpu() ? "overlap" : NULL);
    REFUSED_AS("FPA_PARALLEL_FOR", FPA_PARALLEL_FOR(text, twice, 1, FPA_WRITE(middle), FPA_READ(odd)), FPA_EINVAL,
               "odd");
    EXPECT_ARRAY(whole, 1, 10, 12, 4);
    CLEAR(whole, middle, odd);
}
END_TEST

START_TEST(a_native_write_to_an_input_takes_effect_once)
{
    fpa_t y;
    prepare();
    setenv("FPA_VERIFY", _i && on_gpu() ? "1" : "0", 1);
    INIT_ARRAY(y, 5, 100);
    use_default_range();
    RUNS(2, text, late, 2, FPA_READ(y));
    RUNS(COUNT, text, late, COUNT, FPA_IN(x.got, COUNT));
    FOR(i, COUNT) late(i, x.want);
    EXPECT_TWINS(x);
    EXPECT_ARRAY(y, 9, 104);
    CLEAR(y);
}
END_TEST

START_TEST(bad_arguments_are_refused_on_every_back_end)
{
    fpa_t y, empty = {0};
    fpa_loop_t loop;
    mpfr_t *none = NULL;
    prepare();
    init_counting(y, 1, COUNT, 1);
    REFUSED_AS("FPA_PARALLEL_FOR", FPA_PARALLEL_FOR(text, twice, 1, FPA_WRITE(y), FPA_READ(empty)), FPA_EINVAL,
               "empty");
    REFUSED_AS("FPA_PARALLEL_FOR", FPA_PARALLEL_FOR(text, twice, 1, FPA_WRITE(y), FPA_IN(none, 1)), FPA_EINVAL, "none");
    REFUSED_AS("FPA_PARALLEL_FOR", FPA_PARALLEL_FOR(text, twice, 1, FPA_WRITE(y), FPA_IN(x.got, SIZE_MAX / 4)),
               FPA_EINVAL, "elements");
    REFUSED_AS("FPA_PARALLEL_FOR", FPA_PARALLEL_FOR(text, twice, SIZE_MAX, FPA_WRITE(y), FPA_IN(x.got, 1)), FPA_ELIMIT,
               "iterations");
    CALL(fpa_loop_begin(loop));
    REFUSED_AS("FPA_PARALLEL_FOR", RUN(good), FPA_EINVAL, "");
    EXPECT(fpa_loop_end(loop) != FPA_OK, "the recording ended well");
    CALL(FPA_PARALLEL_FOR(text, twice, -3, FPA_WRITE(y), FPA_IN(x.got, COUNT)));
    EXPECT_COUNTING(y, 1);
    EXPECT_TWINS(x);
    CLEAR(y);
}
END_TEST

START_TEST(an_index_outside_a_resident_array_changes_nothing)
{
    fpa_t y, shorter;
    init_counting(y, 1, COUNT, 1);
    init_counting(shorter, 1, COUNT - 1, 1);
    use_default_range();
    REFUSED_AS("FPA_PARALLEL_FOR", FPA_PARALLEL_FOR(text, twice, COUNT, FPA_WRITE(y), FPA_READ(shorter)), FPA_EDOMAIN,
               "49 shorter");
    EXPECT_COUNTING(y, 1);
    CLEAR(y, shorter);
}
END_TEST

START_TEST(verification_reports_a_stray_index)
{
    static const char *const words[] = {"33 -1 x.got", "33 50 numbers", "33 3", "33 4", "33 pointer"};
    static const int distances[] = {-34, 17, 3, 4, -2};
    const int numbers[COUNT] = {5, 6, 7};
    prepare();
    setenv("FPA_VERIFY", "1", 1);
    RUNS(0, text, stray, COUNT, FPA_INOUT(x.got, COUNT), FPA_IN(numbers, COUNT), _i, 0);
    FOR(i, COUNT) stray(i, x.want, numbers, _i, 0);
    REFUSED_AS("FPA_PARALLEL_FOR",
               FPA_PARALLEL_FOR(text, stray, COUNT, FPA_INOUT(x.got, COUNT), FPA_IN(numbers, COUNT), _i, distances[_i]),
               FPA_EDOMAIN, words[_i]);
    EXPECT_TWINS(x);
}
END_TEST

START_TEST(verification_reports_the_first_difference_and_keeps_the_native_results)
{
    fpa_t y;
    prepare();
    setenv("FPA_VERIFY", "1", 1);
    CALL_IN_RANGE(fpa_init(y, COUNT, 100));
    CALL_IN_RANGE(fpa_set_mpfr(y, x.got, FPA_RNDN));
    CALL_IN_RANGE(FPA_PARALLEL_FOR(text, racy, 1, FPA_WRITE(y)));
#pragma omp parallel num_threads(2) /* so that the loop inside has one thread, and one order */
#pragma omp master
    {
        use_default_range();
        REFUSED_AS("FPA_PARALLEL_FOR", FPA_PARALLEL_FOR(text, racy, COUNT, FPA_INOUT(x.got, COUNT)), FPA_EDOMAIN,
                   "differs");
        EXPECT(strstr(fpa_last_error(), "x.got[1]"), "the error is \"%s\"", fpa_last_error());
        REFUSED_AS("FPA_PARALLEL_FOR", FPA_PARALLEL_FOR(text, racy, COUNT, FPA_WRITE(y)), FPA_EDOMAIN, "differs");
    }
    FOR(i, COUNT) racy(i, x.want);
    EXPECT_TWINS(x);
    CLEAR(y);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, auto_runs_it_natively_and_says_why_once, 0, LENGTH(faults));
    tcase_add_test(tests, auto_names_a_call_that_takes_the_loop_to_the_host);
    tcase_add_test(tests, resident_arrays_that_overlap_are_one_memory);
    tcase_add_loop_test(tests, a_native_write_to_an_input_takes_effect_once, 0, 2);
    tcase_add_test(tests, bad_arguments_are_refused_on_every_back_end);
    if (!on_gpu()) return;
    tcase_add_loop_test(tests, a_named_back_end_refuses_and_nothing_runs, 0, LENGTH(faults));
    tcase_add_test(tests, an_index_outside_a_resident_array_changes_nothing);
    tcase_add_loop_test(tests, verification_reports_a_stray_index, 0, 5);
    tcase_add_test(tests, verification_reports_the_first_difference_and_keeps_the_native_results);
}
