/* What a body can be given: resident arrays and their views, numbers, records, and the caller's MPFR settings. */
#include <mpa.h>
#include <pthread.h>
#include <stdlib.h>

#include "body/twins.h"
#include "harness/meter.h"
#include "harness/small_arrays.h"

/* clang-format off */
FPA_SOURCE(text,
    /* Element `hard` goes to the host. */
    static void gather(size_t i, mpfr_t *y, mpfr_t *x, const uint64_t *index, uint64_t *visits, size_t hard)
    {
        if (index[i] == 0) return;
        visits[i] += index[i];
        mpfr_add(y[i], y[i], x[index[i]], i == hard ? MPFR_RNDF : N);
    }

    static void exchange(size_t i, mpfr_t *x, mpfr_t *y) { mpfr_swap(x[i], y[i]); }

    typedef struct { mpfr_t re, im; } pair;
    struct step { float by; short times; };

    static void many(long i, pair *z, mpfr_t (*m)[2], struct step step, signed char small, unsigned big, float third,
                     const double *none, mpfr_srcptr a, mpfr_srcptr b, int n9, int n10, int n11, int n12, int n13,
                     mpfr_srcptr c, mpfr_t *d, mpfr_t *e)
    {
        mpfr_srcptr picked = i % 3 == 0 ? c : i % 3 == 1 ? d[i] : a;
        mpfr_add_d(z[i].re, m[i][1], step.by * step.times + small + big + third, N);
        mpfr_add_si(z[i].im, picked, n9 + n10 + n11 + n12 + n13 + (none ? 100 : 0) + (a == b ? 1000 : 0), N);
        mpfr_set(e[i], z[i].im, N);
    }

    static void signs(size_t i, mpfr_t *x)
    {
        mpfr_abs(x[i], x[i], N);
        if (i % 2) mpfr_neg(x[i], x[i], N);
    }

    struct seen { long prec, mode, emin, emax, flags; };

    static void look(size_t i, struct seen *seen, int meddles)
    {
        struct seen now = {mpfr_get_default_prec(), mpfr_get_default_rounding_mode(), mpfr_get_emin(), mpfr_get_emax(), 0};
        now.flags = mpfr_flags_save();
        seen[i] = now;
        if (i == 5) mpfr_set_erangeflag();
        if (i == 6) mpfr_set_divby0();
        if (meddles && i % 4 == 1) {
            mpfr_set_default_prec(7);
            mpfr_set_emin(-3);
        }
    }
)
/* clang-format on */

static void init_words(mpa_ptr r, size_t count, long width, const uint64_t *words)
{
    CALL(mpa_init(r, count, width));
    CALL(mpa_set_ui(r, words));
}

START_TEST(resident_arrays_mix_with_array_calls)
{
    const size_t hard = _i % 2 ? 2 : SIZE_MAX;
    const bool views = _i >= 2;
    fpa_t whole, y, x, reversed, sum;
    mpa_t index, visits;
    uint64_t words[4];
    init_counting(whole, 1, 8, 10);
    init_counting(x, 1, 4, 100);
    INIT_ARRAY(sum, 0);
    CALL(fpa_init_view(y, whole, 1, 4, views ? 2 : 1));
    CALL(fpa_init_view(reversed, x, views ? 3 : 0, 4, views ? -1 : 1));
    init_words(index, 4, 2, (uint64_t[]){3, 0, 1, 2});
    init_words(visits, 4, 3, (uint64_t[]){1, 2, 3, 7});
    take_flags();
    use_default_range();
    RUNS(_i % 2, text, gather, 4, FPA_WRITE(y), FPA_READ(reversed), FPA_READ(index), FPA_WRITE(visits), hard);
    expect_raised(OVERFLOWED, "a word that wraps");
    if (views)
        EXPECT_ARRAY(whole, 10, 111, 12, 13, 14, 117, 16, 118);
    else
        EXPECT_ARRAY(whole, 10, 114, 12, 114, 116, 15, 16, 17);
    CALL(fpa_sum(sum, y, FPA_RNDN));
    EXPECT_ARRAY(sum, views ? 359 : 356);
    CALL(mpa_get_ui(words, visits));
    EXPECT(words[0] == 4 && words[1] == 2 && words[2] == 4 && words[3] == 1, "the integers are wrong");
    mpa_clear(index), mpa_clear(visits);
    CLEAR(whole, y, x, reversed, sum);
}
END_TEST

START_TEST(a_written_array_loses_its_marks_and_ternary_values)
{
    fpa_t y, x;
    mpa_t index, visits;
    int32_t classes[3];
    INIT_ARRAY(y, -1, 1, 1);
    INIT_ARRAY(x, 5, -1, 5);
    if (_i) CALL(fpa_keep_ternary(y));
    CALL(fpa_mul_2si(y, y, -2000000000, FPA_RNDN));
    CALL(fpa_mul_2si(x, x, -2000000000, FPA_RNDN));
    init_words(index, 3, 2, (uint64_t[]){0, 1, 2});
    init_words(visits, 3, 3, (uint64_t[]){0, 0, 0});
    use_default_range();
    RUNS(0, text, gather, 3, FPA_WRITE(y), FPA_READ(x), FPA_READ(index), FPA_WRITE(visits), SIZE_MAX);
    CALL(fpa_classify(classes, y));
    EXPECT(classes[0] == FPA_CLASS_NEG_ZERO && classes[1] == FPA_CLASS_POS_ZERO && classes[2] == FPA_CLASS_POS_ZERO,
           "the classes are %d, %d and %d", classes[0], classes[1], classes[2]);
    if (_i) EXPECT_TERNARIES(y, 0, 0, 0);
    CALL(fpa_classify(classes, x));
    EXPECT(classes[1] == FPA_CLASS_NEG_TINY, "the input has the class %d", classes[1]);
    mpa_clear(index), mpa_clear(visits);
    CLEAR(y, x);
}
END_TEST

START_TEST(a_resident_array_keeps_its_precision_and_takes_one_copy)
{
    enum { COUNT = 5000 };
    fpa_t x, y;
    init_counting(x, 1, COUNT, 1);
    init_counting(y, 1, COUNT, 7);
    use_default_range();
    if (on_gpu()) begin_metering(SIZE_MAX);
    RUNS(0, text, exchange, COUNT, FPA_WRITE(x), FPA_WRITE(y));
    if (on_gpu()) {
        EXPECT(metered_peak() <= 2 * COUNT * 20 + COUNT + 2000, "it took %zu bytes", metered_peak());
        end_metering("the loop");
    }
    EXPECT_COUNTING(x, 7);
    EXPECT_COUNTING(y, 1);

    const struct twins h = make_twins(2, 3);
    use_default_range();
    RUNS(2, text, exchange, 2, FPA_WRITE(x), FPA_INOUT(h.got, 2));
    FOR(i, 2) mpfr_set_prec(h.want[i], SMALL_PREC), mpfr_set_ui(h.want[i], 7 + i, N);
    EXPECT_TWINS(h);
    double back[COUNT];
    CALL(fpa_get_d(back, x, FPA_RNDN));
    EXPECT(back[0] == 0.15625 && back[1] == 0.3125 && back[2] == 9, "x starts with %g, %g, %g", back[0], back[1],
           back[2]);
    CLEAR(x, y);
}
END_TEST

START_TEST(arguments_of_every_kind)
{
    enum { COUNT = 40 };
    use_default_range();
    force_lanes(_i ? 32 : 1);
    const struct twins z = make_twins(2 * COUNT, 90), m = make_twins(2 * COUNT, 200), c = make_twins(3, 30);
    const struct twins d = make_twins(COUNT, 150), e = make_twins(COUNT, 11);
    const struct step step = {0.1F, -3};
    const signed char small = -100;
    const double *none = NULL;
    RUNS(0, text, many, COUNT, FPA_OUT((pair *)z.got, COUNT), FPA_IN((mpfr_t(*)[2])m.got, COUNT), step, small,
         4000000000U, 1 / 3.0F, FPA_IN(none, 0), FPA_IN(c.got[0], 1), FPA_IN(c.got[0], 1), 9, 10, 11, 12, 13,
         FPA_IN(c.got[2], 1), FPA_IN(d.got, COUNT), FPA_OUT(e.got, COUNT));
    for (long i = 0; i < COUNT; i++)
        many(i, (pair *)z.want, (mpfr_t(*)[2])m.want, step, small, 4000000000U, 1 / 3.0F, none, c.want[0], c.want[0], 9,
             10, 11, 12, 13, c.want[2], d.want, e.want);
    EXPECT_TWINS(z), EXPECT_TWINS(m), EXPECT_TWINS(c), EXPECT_TWINS(d), EXPECT_TWINS(e);
}
END_TEST

START_TEST(a_nan_has_the_sign_that_it_is_given)
{
    mpfr_t x[2];
    use_default_range();
    mpfr_inits2(100, x[0], x[1], (mpfr_ptr)0);
    mpfr_setsign(x[0], x[0], 1, N);
    RUNS(0, text, signs, 2, FPA_INOUT(x, 2));
    EXPECT(!mpfr_signbit(x[0]) && mpfr_signbit(x[1]), "the signs are wrong");
    mpfr_clears(x[0], x[1], (mpfr_ptr)0);
}
END_TEST

START_TEST(each_iteration_starts_with_the_callers_settings_and_no_flags)
{
    enum { COUNT = 200 };
    struct seen seen[COUNT];
    take_flags();
    mpfr_set_default_prec(99);
    mpfr_set_default_rounding_mode(MPFR_RNDU);
    mpfr_set_emin(-1000), mpfr_set_emax(2000);
    mpfr_clear_flags();
    mpfr_set_underflow();
    RUNS(_i ? COUNT / 4 : 0, text, look, COUNT, FPA_OUT(seen, COUNT), _i);
    FOR(i, COUNT)
    EXPECT(seen[i].prec == 99 && seen[i].mode == MPFR_RNDU && seen[i].emin == -1000 && seen[i].emax == 2000 &&
               seen[i].flags == 0,
           "iteration %zu started otherwise", i);
    EXPECT(mpfr_flags_save() == (MPFR_FLAGS_UNDERFLOW | MPFR_FLAGS_ERANGE | MPFR_FLAGS_DIVBY0), "the flags are %u",
           mpfr_flags_save());
    EXPECT(mpfr_get_default_prec() == 99 && mpfr_get_emin() == -1000, "the caller's settings have changed");
    expect_raised(OUT_OF_RANGE | DIVIDED_BY_ZERO, "the loop");
}
END_TEST

static void *run_in_own_range(void *emax)
{
    enum { COUNT = 100 };
    struct seen seen[COUNT];
    use_default_range();
    mpfr_set_emax(*(const long *)emax);
    bool right = FPA_PARALLEL_FOR(text, look, COUNT, FPA_OUT(seen, COUNT), 0) == FPA_OK;
    FOR(i, COUNT) right &= seen[i].emax == *(const long *)emax;
    return right ? emax : NULL;
}

START_TEST(threads_run_one_body_at_once_each_in_its_range)
{
    long limits[] = {100, 200, 300, EXPONENT_MAX};
    pthread_t threads[LENGTH(limits)];
    FOR(k, LENGTH(limits)) REQUIRE(pthread_create(&threads[k], NULL, run_in_own_range, &limits[k]) == 0, "no thread");
    FOR(k, LENGTH(limits))
    {
        void *result = NULL;
        pthread_join(threads[k], &result);
        EXPECT(result, "thread %zu got another's range, or failed", k);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, resident_arrays_mix_with_array_calls, 0, 4);
    tcase_add_loop_test(tests, a_written_array_loses_its_marks_and_ternary_values, 0, 2);
    tcase_add_test(tests, a_resident_array_keeps_its_precision_and_takes_one_copy);
    tcase_add_loop_test(tests, arguments_of_every_kind, 0, 2);
    tcase_add_test(tests, threads_run_one_body_at_once_each_in_its_range);
    tcase_add_test(tests, a_nan_has_the_sign_that_it_is_given);
    tcase_add_loop_test(tests, each_iteration_starts_with_the_callers_settings_and_no_flags, 0, 2);
}
