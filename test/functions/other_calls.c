/* The calls that have no row in the harness's tables: other names for one, functions on the host, fills, exponents, and
 * random numbers. Each is compared with MPFR's call of the same name, plainly and in a recording. */
#pragma GCC diagnostic ignored "-Wdeprecated-declarations" /* mpfr_root */

#include <limits.h>
#include <math.h>
#include <stdlib.h>

#include "harness/functions/functions.h"
#include "harness/real/adapters.h"
#include "harness/refusal.h"
#include "harness/small_arrays.h"

enum { COUNT = 24 };

static int twice_and_swapped(mpfr_ptr r, mpfr_srcptr x, mpfr_rnd_t mode)
{
    mpfr_t own;
    mpfr_init2(own, mpfr_get_prec(r));
    const int ternary = mpfr_ui_div(own, 2, x, mode);
    mpfr_swap(r, own);
    mpfr_clear(own);
    return ternary;
}

static int exponent_of(mpfr_ptr r, mpfr_srcptr x, mpfr_rnd_t mode)
{
    mpfr_frexp(&spare_integer, spare_number(3), x, mode);
    return set_count(r, mpfr_regular_p(x) ? spare_integer : 0);
}

static int sign_of_gamma(mpfr_ptr r, mpfr_srcptr x, mpfr_rnd_t mode)
{
    int sign = 1;
    mpfr_lgamma(spare_number(SMALL_PREC), &sign, x, mode);
    return set_count(r, mpfr_nan_p(x) ? 1 : sign);
}

static int stepped(mpfr_ptr r, mpfr_srcptr x, mpfr_srcptr y)
{
    mpfr_set(r, x, MPFR_RNDN);
    mpfr_nexttoward(r, y);
    return 0;
}

static int with_exponent(mpfr_ptr r, mpfr_srcptr x, mpfr_srcptr e)
{
    mpfr_set(r, x, MPFR_RNDN);
    if (mpfr_integer_p(e)) mpfr_set_exp(r, mpfr_get_si(e, MPFR_RNDN));
    return 0;
}

/* The library's call, in r, x, y and mode, and MPFR's. */
// clang-format off
#define SAME(X, name, ...) X(name, fpa_##name(r, __VA_ARGS__, mode), with_nan_flag(r, mpfr_##name(r, __VA_ARGS__, mode)))
#define TEST(X, name, ...) X(name, fpa_##name(r, __VA_ARGS__), set_count(r, mpfr_##name(__VA_ARGS__) != 0))
#define EACH_CALL(X) \
    SAME(X, zeta, x) SAME(X, eint, x) SAME(X, li2, x) SAME(X, ai, x) SAME(X, yn, -3, x) SAME(X, beta, x, y) \
    SAME(X, gamma_inc, x, y) SAME(X, jn, 3000, x) SAME(X, asinu, x, 0) SAME(X, rootn_ui, x, 6) SAME(X, root, x, 4) \
    SAME(X, pow_uj, x, 5) SAME(X, pow_sj, x, -5) SAME(X, ui_pow, 3, x) SAME(X, fmod_ui, x, 3) SAME(X, setsign, x, 2) \
    SAME(X, mul_2ui, x, 70) SAME(X, div_2ui, x, ULONG_MAX) SAME(X, mul_2exp, x, ULONG_MAX) SAME(X, div_2exp, x, 3) \
    SAME(X, sqrt_ui, 7) SAME(X, log_ui, 0) SAME(X, fac_ui, 40) SAME(X, zeta_ui, 3) SAME(X, ui_pow_ui, 3, 50) \
    TEST(X, less_p, x, y) TEST(X, lessequal_p, x, y) TEST(X, greater_p, x, y) TEST(X, greaterequal_p, x, y) \
    TEST(X, equal_p, x, y) TEST(X, unordered_p, x, y) TEST(X, eq, x, y, 2) \
    X(can_round, fpa_can_round(r, x, 60, FPA_RNDN, FPA_RNDZ, 20), set_count(r, mpfr_can_round(x, 60, MPFR_RNDN, MPFR_RNDZ, 20) != 0)) \
    X(reldiff, fpa_reldiff(r, x, y, mode), (mpfr_reldiff(r, x, y, mode), with_nan_flag(r, 0))) \
    X(map_mpfr, fpa_map_mpfr(r, x, twice_and_swapped, mode), twice_and_swapped(r, x, mode)) \
    X(frexp, fpa_frexp(r, spare_array(r, 3), x, mode), exponent_of(r, x, mode)) \
    X(lgamma, fpa_lgamma(spare_array(r, SMALL_PREC), r, x, mode), sign_of_gamma(r, x, mode)) \
    X(nexttoward, fpa_set(r, x, mode) ? FPA_EINVAL : fpa_nexttoward(r, y), stepped(r, x, y)) \
    X(set_exp, fpa_set(r, x, mode) ? FPA_EINVAL : fpa_set_exp(r, y), with_exponent(r, x, y))
// clang-format on

#define DEFINE(name, call, reference) ADAPT2(name, ((void)y, call), ((void)y, reference))
EACH_CALL(DEFINE)
#define ROW(its_name, ...) {.name = #its_name, .binary = ADAPTED(its_name)},
static const struct operation calls[] = {EACH_CALL(ROW)};

static void draw(mpfr_ptr x, size_t i)
{
    static const double specials[] = {NAN, INFINITY, -INFINITY, 0.0, -0.0, 1, -1, 2};
    mpfr_set_si_2exp(x, random_between(-12, 12), -1, MPFR_RNDN);
    if (random_coin()) mpfr_div_ui(x, x, 7, MPFR_RNDN);
    if (i < LENGTH(specials)) mpfr_set_d(x, specials[i], MPFR_RNDN);
}

START_TEST(it_is_mpfrs_call)
{
    random_restart((uint64_t)_i);
    struct batch batch = new_batch(&calls[_i], equal_shape(SMALL_PREC), COUNT);
    for (size_t i = 0; i < COUNT; i++) {
        draw(batch.sources[0][i], i);
        draw(batch.sources[1][i], random_below(COUNT));
        if (i + 1 == COUNT) mpfr_set(batch.sources[1][i], batch.sources[0][i], MPFR_RNDN);
    }
    const fpa_rm_t mode = (fpa_rm_t)random_below(5);
    run_trial(&batch, (struct trial){.mode = mode, .split = BY_FLAGS});

    fpa_t r, x, y;
    fpa_loop_t loop;
    upload(x, batch.sources[0], COUNT, SMALL_PREC);
    upload(y, batch.sources[1], COUNT, SMALL_PREC);
    CALL(fpa_init(r, COUNT, SMALL_PREC));
    CALL(calls[_i].binary.call(r, x, y, mode));
    mpfr_t *plain = read_stored(r);
    CALL(fpa_fill_ui(r, 77, mode));
    CALL(fpa_loop_begin(loop));
    CALL(calls[_i].binary.call(r, x, y, mode));
    CALL(fpa_loop_end(loop));
    CALL(fpa_loop_run(loop, 1));
    expect_values(r, plain, calls[_i].name);
    fpa_loop_clear(loop);
    free_values(plain, COUNT);
    free_batch(&batch);
    CLEAR(r, x, y);
}
END_TEST

/* J(n + 1) Y(n) - J(n) Y(n + 1) = 2 / (pi x), for orders at which MPFR's series would not fit in memory. */
START_TEST(bessel_functions_take_large_orders)
{
    fpa_t x, f[4];
    INIT_ARRAY(x, 1e10);
    for (int k = 0; k < 4; k++) {
        INIT_ARRAY(f[k], 0);
        CALL((k % 2 ? fpa_yn : fpa_jn)(f[k], -200000 - (k == 0 || k == 3), x, FPA_RNDN));
    }
    CALL(fpa_fmms(x, f[2], f[3], f[0], f[1], FPA_RNDN));
    double wronskian = 0;
    CALL(fpa_get_d(&wronskian, x, FPA_RNDN));
    EXPECT(fabs(wronskian * M_PI * 1e10 / 2 - 1) < 1e-15, "the Wronskian is %g", wronskian);

    /* MPFR can just do these. */
    mpfr_t *expected = new_values(1, SMALL_PREC);
    CALL(fpa_fill_ui(x, 8200, FPA_RNDN));
    for (int k = 0; k < 4; k++) {
        mpfr_set_ui(expected[0], 8200, MPFR_RNDN);
        (k % 2 ? mpfr_yn : mpfr_jn)(expected[0], k < 2 ? 100 : -131, expected[0], (mpfr_rnd_t)k);
        CALL((k % 2 ? fpa_yn : fpa_jn)(f[0], k < 2 ? 100 : -131, x, (fpa_rm_t)k));
        expect_values(f[0], expected, "a Bessel function");
    }
    free_values(expected, 1);
    CLEAR(x, f[0], f[1], f[2], f[3]);
}
END_TEST

/* MPFR would work on these for minutes, or get them wrong. */
START_TEST(extreme_arguments_are_quick)
{
    fpa_t r, x;
    INIT_ARRAY(r, 0);
    INIT_ARRAY(x, -1);
    CALL(fpa_fac_ui(r, UINT64_MAX, FPA_RNDN));
    EXPECT_ARRAY(r, INFINITY);
    CALL(fpa_set_options(FPA_OPT_MPFR_UNDERFLOW));
    CALL(fpa_div_2si(x, x, 1000000000, FPA_RNDN));
    CALL(fpa_jn(r, 5001, x, FPA_RNDN));
    EXPECT_ARRAY(r, -0.0);
    CALL(fpa_set_prec(r, 3));
    CALL(fpa_fill_ui(x, 2, FPA_RNDN));
    CALL(fpa_rootn_si(r, x, -1000000, FPA_RNDZ));
    EXPECT_ARRAY(r, 0.875);
    REFUSED(fpa_map_mpfr(r, x, NULL, FPA_RNDN), FPA_EINVAL, "f null");
    REFUSED(fpa_can_round(r, x, 9, FPA_RNDNA, FPA_RNDN, 5), FPA_EINVAL, "from");
    REFUSED(fpa_modf(r, r, x, FPA_RNDN), FPA_EINVAL, "i f share");
    CLEAR(r, x);
}
END_TEST

static int by_value(const void *a, const void *b)
{
    return (*(const double *)a > *(const double *)b) - (*(const double *)a < *(const double *)b);
}

/* Kolmogorov and Smirnov's test, at a level of one in a million. */
static void expect_distribution(fpa_srcptr x, bool is_normal)
{
    const size_t count = fpa_count(x);
    double *values = allocate(count, sizeof *values), worst = 0;
    CALL(fpa_get_d(values, x, FPA_RNDN));
    qsort(values, count, sizeof *values, by_value);
    for (size_t i = 0; i < count; i++)
        worst = fmax(worst, fabs((is_normal ? erfc(-values[i] * M_SQRT1_2) / 2 : -expm1(-values[i])) -
                                 ((double)i + 0.5) / (double)count));
    EXPECT(worst * sqrt((double)count) < 2.7 && values[0] < values[count - 1], "the distribution is off by %g", worst);
    free(values);
}

START_TEST(random_numbers_have_their_distributions)
{
    const size_t count = (size_t)by_backend(20000, 4000, 1000000);
    fpa_t a, b, again;
    fpa_loop_t loop;
    CALL(fpa_init(a, count, 64));
    CALL(fpa_init(b, count, 64));
    CALL(fpa_init(again, count, 64));
    CALL(fpa_erandom(a, 1, FPA_RNDN));
    expect_distribution(a, false);
    CALL(fpa_grandom(a, b, 1, FPA_RNDN));
    expect_distribution(a, true);
    expect_distribution(b, true);
    CALL(fpa_loop_begin(loop));
    CALL(fpa_nrandom(again, 1, FPA_RNDN));
    CALL(fpa_loop_end(loop));
    CALL(fpa_loop_run(loop, 1));
    mpfr_t *plain = read_stored(a);
    expect_values(again, plain, "a recorded fpa_nrandom");

    /* The sum of two independent ones is normal too. */
    CALL(fpa_add(a, a, b, FPA_RNDN));
    CALL(fpa_mul_d(a, a, M_SQRT1_2, FPA_RNDN));
    expect_distribution(a, true);
    REFUSED(fpa_grandom(a, a, 1, FPA_RNDN), FPA_EINVAL, "share");
    free_values(plain, count);
    fpa_loop_clear(loop);
    CLEAR(a, b, again);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, it_is_mpfrs_call, 0, LENGTH(calls));
    tcase_add_test(tests, extreme_arguments_are_quick);
    tcase_add_test(tests, bessel_functions_take_large_orders);
    tcase_add_test(tests, random_numbers_have_their_distributions);
}
