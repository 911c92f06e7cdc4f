/* GMP's numbers, long double and binary128: import, export, arithmetic and comparisons, against MPFR. */
#include <float.h>
#include <limits.h>
#include <math.h>
#include <stdlib.h>

#include "harness/real/families.h"
#include "harness/real/oracle.h"
#include "harness/refusal.h"
#include "harness/small_arrays.h"

enum { COUNT = 60, WIDE = 400, ROUNDS = 18 };

static void draw(mpfr_ptr x, long prec, long exponent)
{
    set_near_breakpoint(x, prec, exponent);
    if (random_below(12) == 0) mpfr_set_zero(x, random_sign());
    if (random_below(12) == 0) mpfr_set_inf(x, random_sign());
    if (random_below(20) == 0) mpfr_set_nan(x);
}

static void draw_integer(mpz_ptr z)
{
    random_pattern(z, random_between(1, random_coin() ? 3 : WIDE / 2));
    mpz_mul_si(z, z, random_below(9) ? random_sign() : 0);
}

/* r was just set from `exact`. */
static void expect_imported(fpa_srcptr r, mpfr_t *exact, fpa_rm_t mode, const char *what)
{
    mpfr_t *expected = new_values(COUNT, fpa_get_prec(r));
    unsigned flags = 0;
    for (size_t i = 0; i < COUNT; i++) {
        struct outcome o = {.value = expected[i], .mode = mode};
        predict_import(&o, exact[i]);
        flags |= o.flags;
    }
    expect_raised(flags, what);
    expect_values(r, expected, what);
    take_flags();
    free_values(expected, COUNT);
}

START_TEST(imports_round_once)
{
    const fpa_rm_t mode = modes[_i % MODES];
    random_restart((uint64_t)_i);
    mpfr_t *exact = new_values(COUNT, 3L * WIDE);
    mpz_t z[COUNT];
    mpq_t q[COUNT];
    mpf_t f[COUNT];
    long e[COUNT];
    int64_t words[COUNT];
    long double reals[COUNT];
    fpa_t r;
    CALL(fpa_init(r, COUNT, random_between(1, 70)));
    for (size_t i = 0; i < COUNT; i++) {
        mpz_init(z[i]);
        mpq_init(q[i]);
        mpf_init2(f[i], WIDE);
        draw_integer(z[i]);
        mpq_set_z(q[i], z[i]);
        random_pattern(mpq_denref(q[i]), random_between(1, 90));
        mpq_canonicalize(q[i]);
        mpf_set_q(f[i], q[i]);
        words[i] = (int64_t)random_word() >> random_below(64);
        e[i] = random_between(-1, 1) * DEFAULT_EMAX + random_between(-70, 70);
        reals[i] = i > 2 ? ldexpl((long double)words[i], (int)random_between(-16500, 16300))
                   : i   ? -0.0L
                         : (long double)NAN;
    }
#define IMPORTS(call, reference)                                                                                       \
    for (size_t i = 0; i < COUNT; i++) (reference);                                                                    \
    CALL(call);                                                                                                        \
    expect_imported(r, exact, mode, #call)
    IMPORTS(fpa_set_z(r, z, mode), mpfr_set_z(exact[i], z[i], MPFR_RNDN));
    IMPORTS(fpa_set_q(r, q, mode), mpfr_set_q(exact[i], q[i], MPFR_RNDN));
    IMPORTS(fpa_set_f(r, f, mode), mpfr_set_f(exact[i], f[i], MPFR_RNDN));
    IMPORTS(fpa_set_ld(r, reals, mode), mpfr_set_ld(exact[i], reals[i], MPFR_RNDN));
    IMPORTS(fpa_set_z_2exp(r, z, e, mode), mpfr_set_z_2exp(exact[i], z[i], e[i], MPFR_RNDN));
    IMPORTS(fpa_set_si_2exp(r, words, e, mode), mpfr_set_si_2exp(exact[i], words[i], e[i], MPFR_RNDN));
    IMPORTS(fpa_set_sj_2exp(r, words, e, mode), mpfr_set_si_2exp(exact[i], words[i], e[i], MPFR_RNDN));
    IMPORTS(fpa_set_ui_2exp(r, (uint64_t *)words, e, mode),
            mpfr_set_ui_2exp(exact[i], (uint64_t)words[i], e[i], MPFR_RNDN));
    IMPORTS(fpa_set_uj_2exp(r, (uint64_t *)words, e, mode),
            mpfr_set_ui_2exp(exact[i], (uint64_t)words[i], e[i], MPFR_RNDN));
    IMPORTS(fpa_set_sj(r, words, mode), mpfr_set_si(exact[i], words[i], MPFR_RNDN));
    IMPORTS(fpa_set_uj(r, (uint64_t *)words, mode), mpfr_set_ui(exact[i], (uint64_t)words[i], MPFR_RNDN));
    mpz_set_ui(mpq_denref(q[7]), 0);
    REFUSED(fpa_set_q(r, q, mode), FPA_EINVAL, "v[7] denominator 0");
    REFUSED(fpa_add_q(r, r, q[7], mode), FPA_EINVAL, "denominator 0");
    mpz_abs(z[0], z[0]);
    mpz_setbit(z[0], FPA_PREC_MAX + 1);
    REFUSED(fpa_add_z(r, r, z[0], mode), FPA_ELIMIT, "z 65538");
    for (size_t i = 0; i < COUNT; i++) mpz_clear(z[i]), mpq_clear(q[i]), mpf_clear(f[i]);
    free_values(exact, COUNT);
    fpa_clear(r);
}
END_TEST

static bool same_real(long double a, long double b)
{
    return isnan(a) ? isnan(b) : a == b && !signbit(a) == !signbit(b);
}

START_TEST(exports_are_mpfrs)
{
    const mpfr_rnd_t mode = (mpfr_rnd_t)(_i % 5);
    random_restart((uint64_t)_i);
    mpfr_t *values = new_values(COUNT, WIDE);
    mpz_t z[COUNT], scaled[COUNT], one_z;
    mpq_t q[COUNT], one_q;
    mpf_t f[COUNT], one_f;
    long e[COUNT], real_e[COUNT], one_e = 0;
    long double reals[COUNT], fractions[COUNT];
    mpz_init(one_z), mpq_init(one_q), mpf_init2(one_f, 64);
    for (size_t i = 0; i < COUNT; i++) {
        const long exponents[] = {random_between(-3, 66), LDBL_MAX_EXP, LDBL_MIN_EXP - random_between(0, 66)};
        draw(values[i], random_between(1, 64), exponents[i % 3]);
        mpz_inits(z[i], scaled[i], NULL), mpq_init(q[i]), mpf_init2(f[i], 64);
    }
    fpa_t x;
    upload(x, values, COUNT, WIDE);
    take_flags();
    CALL(fpa_get_ld(reals, x, (fpa_rm_t)mode));
    CALL(fpa_get_ld_2exp(fractions, real_e, x, (fpa_rm_t)mode));
    expect_raised(0, "long doubles");
    CALL(fpa_get_z(z, x, (fpa_rm_t)mode));
    CALL(fpa_get_z_2exp(scaled, e, x));
    CALL(fpa_get_q(q, x));
    CALL(fpa_get_f(f, x, (fpa_rm_t)mode));
    use_default_range();
    unsigned flags = 0;
    for (size_t i = 0; i < COUNT; i++) {
        mpfr_srcptr v = values[i];
        EXPECT(same_real(reals[i], mpfr_get_ld(v, mode)), "%Ra gave the long double %La", v, reals[i]);
        EXPECT(same_real(fractions[i], mpfr_get_ld_2exp(&one_e, v, mode)) &&
                   real_e[i] == (mpfr_regular_p(v) ? one_e : 0),
               "%Ra gave %La and %ld", v, fractions[i], real_e[i]);
        EXPECT(mpfr_get_z_2exp(one_z, v) == e[i] && mpz_cmp(one_z, scaled[i]) == 0, "%Ra gave %Zx and %ld", v,
               scaled[i], e[i]);
        flags |= mpfr_get_z(one_z, v, mode) ? FPA_FLAG_INEXACT : mpfr_number_p(v) ? 0 : FPA_FLAG_ERANGE;
        mpfr_get_q(one_q, v);
        mpf_set_ui(one_f, 0);
        mpfr_get_f(one_f, v, mode);
        EXPECT(mpz_cmp(one_z, z[i]) == 0 && mpq_equal(one_q, q[i]) && mpf_cmp(one_f, f[i]) == 0,
               "%Ra gave another GMP number", v);
        mpz_clears(z[i], scaled[i], NULL), mpq_clear(q[i]), mpf_clear(f[i]);
    }
    expect_raised(flags, "GMP's numbers");
    mpz_clear(one_z), mpq_clear(one_q), mpf_clear(one_f);
    free_values(values, COUNT);
    fpa_clear(x);
}
END_TEST

START_TEST(ties_go_away_in_exports)
{
    fpa_t x;
    mpz_t z[2];
    long double reals[2];
    mpz_inits(z[0], z[1], NULL);
    CALL(fpa_init(x, 2, SMALL_PREC));
    CALL(fpa_set_str(x, (const char *[]){"-2.8", "1.0000000000000001"}, 16, FPA_RNDN));
    CALL(fpa_get_z(z, x, FPA_RNDNA));
    CALL(fpa_get_ld(reals, x, FPA_RNDNA));
    EXPECT(mpz_cmp_si(z[0], -3) == 0 && (LDBL_MANT_DIG > 64 || reals[1] == 1 + LDBL_EPSILON), "ties gave %Zd and %La",
           z[0], reals[1]);
    mpz_clears(z[0], z[1], NULL);
    fpa_clear(x);
}
END_TEST

/* The compiler's own binary128 arithmetic is the reference, and rounds to nearest. */
START_TEST(binary128_divides_as_the_compiler_does)
{
    FPA_FLOAT128 a[COUNT], b[COUNT], got[COUNT];
    random_restart((uint64_t)_i);
    for (size_t i = 0; i < COUNT; i++) {
        const int exponents[] = {0, LDBL_MIN_EXP - (int)random_below(60), LDBL_MAX_EXP - 1};
        a[i] = (FPA_FLOAT128)ldexpl(random_sign(), exponents[i % 3]) / (1 + random_below(9));
        b[i] = (FPA_FLOAT128)ldexpl((long double)random_below(40), (int)random_between(-8, 60));
    }
    a[0] = -0.0;
    b[0] = INFINITY;
    fpa_t x, y;
    CALL(fpa_init(x, COUNT, 113));
    CALL(fpa_init(y, COUNT, 113));
    CALL(fpa_set_range(y, -16493, 16384, 1));
    CALL(fpa_set_float128(x, a, FPA_RNDN));
    CALL(fpa_set_float128(y, b, FPA_RNDN));
    fpa_t wide;
    CALL(fpa_init(wide, COUNT, WIDE));
    CALL(fpa_fill_str(wide, "0x1p16384", 0, FPA_RNDN));
    CALL(fpa_get_float128(got, wide, FPA_RNDZ));
    EXPECT(got[0] > LDBL_MAX && got[0] < INFINITY, "2^16384 was not rounded down to the largest number");
    CALL(fpa_div(_i % 2 ? wide : y, x, y, FPA_RNDN));
    CALL(fpa_get_float128(got, _i % 2 ? wide : y, FPA_RNDN));
    for (size_t i = 0; i < COUNT; i++) {
        const FPA_FLOAT128 expected = a[i] / b[i];
        EXPECT(got[i] == expected && !signbit((double)got[i]) == !signbit((double)expected), "%La / %La gave %La",
               (long double)a[i], (long double)b[i], (long double)got[i]);
    }
    CLEAR(x, y, wide);
}
END_TEST

START_TEST(operands_are_exact)
{
    const mpfr_rnd_t mode = (mpfr_rnd_t)(_i % 5);
    random_restart((uint64_t)_i);
    mpz_t z;
    mpq_t q;
    mpf_t f;
    mpz_init(z), mpq_init(q), mpf_init2(f, WIDE);
    draw_integer(z);
    if (_i == 0) mpz_set_ui(z, 0);
    mpq_set_z(q, z);
    if (_i % 2) random_pattern(mpq_denref(q), random_between(1, 90));
    mpq_canonicalize(q);
    mpf_set_q(f, q);
    mpfr_t *values = new_values(COUNT, WIDE / 2), *expected = new_values(COUNT, WIDE / 2);
    for (size_t i = 0; i < COUNT; i++) {
        draw(values[i], 30, i % 4 ? random_between(-3, 3) : random_sign() * DEFAULT_EMAX / (i % 8 ? 1000000 : 200000));
        if (i < 4) mpfr_set_q(values[i], q, (mpfr_rnd_t)i);
        /* mpfr_z_sub of MPFR 4.2.0 gives a negative integer less itself the wrong sign. */
        if (mpz_sgn(z) < 0 && mpfr_number_p(values[i]) && mpfr_cmp_z(values[i], z) == 0) mpfr_nextabove(values[i]);
    }
    fpa_t r, x;
    upload(x, values, COUNT, WIDE / 2);
    CALL(fpa_init(r, COUNT, WIDE / 2));
    CALL(fpa_set_options(FPA_OPT_MPFR_UNDERFLOW));
#define COMPUTES(name, ...)                                                                                            \
    use_default_range();                                                                                               \
    for (size_t i = 0; i < COUNT; i++) {                                                                               \
        mpfr_srcptr x = values[i];                                                                                     \
        mpfr_##name(expected[i], __VA_ARGS__, mode);                                                                   \
    }                                                                                                                  \
    CALL(fpa_##name(r, __VA_ARGS__, (fpa_rm_t)mode));                                                                  \
    expect_values(r, expected, #name)
    COMPUTES(add_z, x, z);
    COMPUTES(sub_z, x, z);
    COMPUTES(z_sub, z, x);
    COMPUTES(mul_z, x, z);
    COMPUTES(div_z, x, z);
    COMPUTES(pow_z, x, z);
    COMPUTES(add_q, x, q);
    COMPUTES(sub_q, x, q);
    COMPUTES(mul_q, x, q);
    COMPUTES(div_q, x, q);

    int32_t signs[COUNT];
    const long e = (long[]){0, -70, DEFAULT_EMAX, DEFAULT_EMIN - 70, LONG_MAX / 2, 9}[_i % 6];
#define COMPARES(name, ...)                                                                                            \
    CALL(fpa_##name(signs, x, __VA_ARGS__));                                                                           \
    for (size_t i = 0; i < COUNT; i++)                                                                                 \
    EXPECT(signs[i] == sign_of(mpfr_##name(values[i], __VA_ARGS__)), #name " of %Ra gave %d", values[i], signs[i])
    COMPARES(cmp_z, z);
    COMPARES(cmp_q, q);
    COMPARES(cmp_f, f);
    COMPARES(cmp_ld, (long double)mpq_get_d(q) / 3);
    COMPARES(cmp_ui_2exp, mpz_get_ui(z), e);
    COMPARES(cmp_si_2exp, mpz_get_si(z), e);
    COMPARES(cmpabs_ui, mpz_get_ui(z));
    mpz_clear(z), mpq_clear(q), mpf_clear(f);
    free_values(values, COUNT);
    free_values(expected, COUNT);
    CLEAR(r, x);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, imports_round_once, 0, ROUNDS);
    tcase_add_loop_test(tests, exports_are_mpfrs, 0, ROUNDS);
    tcase_add_test(tests, ties_go_away_in_exports);
    tcase_add_loop_test(tests, binary128_divides_as_the_compiler_does, 0, ROUNDS);
    tcase_add_loop_test(tests, operands_are_exact, 0, ROUNDS);
}
