/* Small programs whose values converge to zero, under the default options. */
#include <math.h>
#include <mpa.h>
#include <string.h>

#include "harness/small_arrays.h"
#include "harness/values.h"

#define N FPA_RNDN

static int32_t class_of_first(fpa_srcptr x)
{
    int32_t class = 0;
    CALL(fpa_classify(&class, x));
    return class;
}

/* z = z^2 in real arithmetic. From step 31 on, it subtracts one underflow from another. */
START_TEST(an_orbit_that_falls_to_zero_gives_the_zeros_of_mpfr)
{
    enum { STEPS = 40 };
    mpfr_t *z = new_values(4, SMALL_PREC);
    fpa_t x, y, a, b;
    fpa_loop_t step;
    INIT_ARRAY(x, 0.3);
    INIT_ARRAY(y, 0.4);
    INIT_ARRAY(a, 0);
    INIT_ARRAY(b, 0);
    mpfr_set_d(z[0], 0.3, MPFR_RNDN);
    mpfr_set_d(z[1], 0.4, MPFR_RNDN);
    if (_i) CALL(fpa_loop_begin(step));
    for (int n = 0; n < (_i ? 1 : STEPS); n++) {
        CALL(fpa_sqr(a, x, N));
        CALL(fpa_sqr(b, y, N));
        CALL(fpa_mul(y, x, y, N));
        CALL(fpa_add(y, y, y, N));
        CALL(fpa_sub(x, a, b, N));
    }
    if (_i) CALL(fpa_loop_end(step));
    if (_i) CALL(fpa_loop_run(step, STEPS));
    if (_i) fpa_loop_clear(step);

    use_default_range();
    for (int n = 0; n < STEPS; n++) {
        mpfr_sqr(z[2], z[0], MPFR_RNDN);
        mpfr_sqr(z[3], z[1], MPFR_RNDN);
        mpfr_mul(z[1], z[0], z[1], MPFR_RNDN);
        mpfr_add(z[1], z[1], z[1], MPFR_RNDN);
        mpfr_sub(z[0], z[2], z[3], MPFR_RNDN);
    }
    CALL(fpa_get_at(z[2], x, 0, N));
    CALL(fpa_get_at(z[3], y, 0, N));
    EXPECT(mpfr_zero_p(z[0]) && same_value(z[0], z[2]) && same_value(z[1], z[3]), "z is (%Ra, %Ra)", z[2], z[3]);
    EXPECT(class_of_first(x) == FPA_CLASS_POS_TINY, "the underflow cannot be found");
    CLEAR(x, y, a, b);
    free_values(z, 4);
}
END_TEST

static void expect_text(fpa_srcptr x, const char *expected)
{
    char *text = NULL;
    CALL(fpa_get_str(&text, 10, 0, x, N));
    EXPECT(strcmp(text, expected) == 0, "the text is %s, and not %s", text, expected);
    fpa_free_str(&text, 1);
}

START_TEST(a_marked_zero_is_a_zero_to_all_but_classify)
{
    fpa_t x, r;
    INIT_ARRAY(x, -1e9);
    INIT_ARRAY(r, 0);
    CALL(fpa_exp(x, x, N));
    expect_raised(FPA_FLAG_UNDERFLOW | FPA_FLAG_INEXACT, "exp");
    CALL(fpa_sub(r, x, x, N));
    EXPECT(class_of_first(r) == FPA_CLASS_POS_TINY, "x - x has class %d", class_of_first(r));
    CALL(fpa_neg(x, x));
    expect_text(r, "0");
    expect_text(x, "-0");
    CALL(fpa_zero_p(r, x));
    EXPECT_ARRAY(r, 1);
    CALL(fpa_floor(r, x));
    EXPECT_ARRAY(r, -0.0);
    expect_raised(0, "calls on a marked zero");

    CALL(fpa_set_options(FPA_OPT_INFINITESIMAL));
    expect_text(x, "-1/inf");
    CALL(fpa_zero_p(r, x));
    EXPECT_ARRAY(r, 0);
    CALL(fpa_sub(r, x, x, N));
    EXPECT_ARRAY(r, NAN);
    CLEAR(x, r);
}
END_TEST

START_TEST(zero_p_is_true_of_zeros_alone)
{
    fpa_t x;
    INIT_ARRAY(x, 0.0, -0.0, NAN, INFINITY, -1, 0x1p-1000);
    CALL(fpa_clear_flags());
    CALL(fpa_zero_p(x, x));
    EXPECT_ARRAY(x, 1, 1, 0, 0, 0, 0);
    expect_raised(0, "fpa_zero_p");
    fpa_clear(x);
}
END_TEST

/* With a huge integer a GPU runs the loop call by call. Either way the options are those of the recording. */
START_TEST(squaring_until_zero_ends_where_mpfr_does)
{
    MPFR_DECL_INIT(reference, SMALL_PREC);
    uint64_t expected = 0, counted = 0;
    use_default_range();
    for (mpfr_set_d(reference, 0.5, MPFR_RNDN); !mpfr_zero_p(reference); expected++)
        mpfr_sqr(reference, reference, MPFR_RNDN);

    fpa_t q, done;
    mpa_t count, next;
    fpa_loop_t step;
    INIT_ARRAY(q, 0.5);
    CALL(fpa_init_temp(done, 1));
    CALL(mpa_init(count, 1, _i ? 70000 : 64));
    CALL(mpa_init_temp(next, _i ? 70000 : 64));
    CALL(fpa_loop_begin(step));
    CALL(mpa_add_ui(next, count, 1));
    CALL(mpa_select(count, q, next, count));
    CALL(fpa_zero_p(done, q));
    CALL(fpa_break_if(done));
    CALL(fpa_sqr(q, q, N));
    CALL(fpa_loop_end(step));
    CALL(fpa_set_options(FPA_OPT_INFINITESIMAL));
    CALL(fpa_loop_run(step, 100));
    CALL(mpa_get_ui(&counted, count));
    EXPECT(counted == expected, "it took %lu steps, and MPFR %lu", counted, expected);
    fpa_loop_clear(step);
    CLEAR(q, done);
    mpa_clear(count);
    mpa_clear(next);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, an_orbit_that_falls_to_zero_gives_the_zeros_of_mpfr, 0, 2);
    tcase_add_test(tests, a_marked_zero_is_a_zero_to_all_but_classify);
    tcase_add_test(tests, zero_p_is_true_of_zeros_alone);
    tcase_add_loop_test(tests, squaring_until_zero_ends_where_mpfr_does, 0, 2);
}
