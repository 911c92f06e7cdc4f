/* Two programs that live on elementary functions, bit for bit beside the MPFR loops that they are ported from. */
#include "harness/functions/functions.h"
#include "harness/small_arrays.h"

enum { PREC = LEAST_GUARD_PREC, SLACK = 10 };

static void expect_small(mpfr_srcptr error, fpa_prec_t prec, const char *what)
{
    EXPECT(mpfr_zero_p(error) || (mpfr_regular_p(error) && mpfr_get_exp(error) < SLACK - prec), "%s is off by %.3Re",
           what, error);
}

/* ---- The integral of log(1 + x) / (1 + x^2) over [0, 1], with x = 1 / (1 + exp(-pi sinh t)) ---- */

enum { STEP_BITS = 5, HALF = 9 << (STEP_BITS - 1), NODES = 2 * HALF + 1 };

/* dx/dt = pi cosh(t) x^2 exp(-pi sinh t). The factor pi and the step are left for the end. */
static void set_term(mpfr_ptr term, long node, mpfr_srcptr minus_pi)
{
    mpfr_t t, e, x;
    mpfr_inits2(PREC, t, e, x, (mpfr_ptr)NULL);
    mpfr_set_si_2exp(t, node - HALF, -STEP_BITS, MPFR_RNDN);
    mpfr_sinh(e, t, MPFR_RNDN);
    mpfr_mul(e, e, minus_pi, MPFR_RNDN);
    mpfr_exp(e, e, MPFR_RNDN);
    mpfr_add_ui(x, e, 1, MPFR_RNDN);
    mpfr_ui_div(x, 1, x, MPFR_RNDN);
    mpfr_cosh(t, t, MPFR_RNDN);
    mpfr_mul(t, t, e, MPFR_RNDN);
    mpfr_log1p(e, x, MPFR_RNDN);
    mpfr_mul(t, t, e, MPFR_RNDN);
    mpfr_mul(x, x, x, MPFR_RNDN);
    mpfr_mul(t, t, x, MPFR_RNDN);
    mpfr_add_ui(x, x, 1, MPFR_RNDN);
    mpfr_div(term, t, x, MPFR_RNDN);
    mpfr_clears(t, e, x, (mpfr_ptr)NULL);
}

static void set_terms(fpa_ptr t, fpa_srcptr minus_pi)
{
    fpa_t e, x;
    CALL(fpa_init(e, NODES, PREC));
    CALL(fpa_init(x, NODES, PREC));
    CALL(fpa_index(t));
    CALL(fpa_sub_ui(t, t, HALF, FPA_RNDN));
    CALL(fpa_mul_2si(t, t, -STEP_BITS, FPA_RNDN));
    CALL(fpa_sinh(e, t, FPA_RNDN));
    CALL(fpa_mul(e, e, minus_pi, FPA_RNDN));
    CALL(fpa_exp(e, e, FPA_RNDN));
    CALL(fpa_add_ui(x, e, 1, FPA_RNDN));
    CALL(fpa_ui_div(x, 1, x, FPA_RNDN));
    CALL(fpa_cosh(t, t, FPA_RNDN));
    CALL(fpa_mul(t, t, e, FPA_RNDN));
    CALL(fpa_log1p(e, x, FPA_RNDN));
    CALL(fpa_mul(t, t, e, FPA_RNDN));
    CALL(fpa_mul(x, x, x, FPA_RNDN));
    CALL(fpa_mul(t, t, x, FPA_RNDN));
    CALL(fpa_add_ui(x, x, 1, FPA_RNDN));
    CALL(fpa_div(t, t, x, FPA_RNDN));
    CLEAR(e, x);
}

START_TEST(tanh_sinh_quadrature)
{
    force_lanes(1);
    force_method(BY_TRUNCATED);
    mpfr_t *constant = new_values(1, PREC), *expected = new_values(NODES, PREC), *total = new_values(1, PREC);
    mpfr_const_pi(constant[0], MPFR_RNDN);
    mpfr_neg(constant[0], constant[0], MPFR_RNDN);
    mpfr_ptr pointers[NODES];
    for (long i = 0; i < NODES; i++) {
        set_term(expected[i], i, constant[0]);
        pointers[i] = expected[i];
    }
    mpfr_sum(total[0], pointers, NODES, MPFR_RNDN);

    const uint64_t left = fpa_left_to_host();
    fpa_t minus_pi, terms, sum;
    upload(minus_pi, constant, 1, PREC);
    CALL(fpa_init(terms, NODES, PREC));
    CALL(fpa_init(sum, 1, PREC));
    set_terms(terms, minus_pi);
    CALL(fpa_sum(sum, terms, FPA_RNDN));
    expect_values(terms, expected, "the terms");
    expect_values(sum, total, "their sum");
    expect_left(left, 0, 0, "the quadrature");

    /* The integral is pi log(2) / 8. */
    mpfr_const_log2(constant[0], MPFR_RNDN);
    mpfr_mul_2si(total[0], total[0], 3 - STEP_BITS, MPFR_RNDN);
    mpfr_sub(total[0], total[0], constant[0], MPFR_RNDN);
    expect_small(total[0], PREC, "the integral");
    CLEAR(minus_pi, terms, sum);
    free_values(constant, 1);
    free_values(total, 1);
    free_values(expected, NODES);
}
END_TEST

/* ---- Kepler's equation, E - e sin E = M, for a column of eccentricities and a row of mean anomalies ---- */

enum { ORBITS = 4, ANOMALIES = 17, MOST_STEPS = 50 };

static void solve_kepler(mpfr_ptr anomaly, mpfr_srcptr e, mpfr_srcptr mean, mpfr_srcptr tolerance)
{
    mpfr_t s, c;
    mpfr_inits2(mpfr_get_prec(anomaly), s, c, (mpfr_ptr)NULL);
    mpfr_set(anomaly, mean, MPFR_RNDN);
    for (int step = 0; step < MOST_STEPS; step++) {
        mpfr_sin_cos(s, c, anomaly, MPFR_RNDN);
        mpfr_fma(s, e, s, mean, MPFR_RNDN);
        mpfr_sub(s, s, anomaly, MPFR_RNDN);
        mpfr_mul(c, e, c, MPFR_RNDN);
        mpfr_ui_sub(c, 1, c, MPFR_RNDN);
        mpfr_div(s, s, c, MPFR_RNDN);
        mpfr_add(anomaly, anomaly, s, MPFR_RNDN);
        if (mpfr_cmpabs(s, tolerance) < 0) break;
    }
    mpfr_sin(s, anomaly, MPFR_RNDN);
    mpfr_fma(s, e, s, mean, MPFR_RNDN);
    mpfr_sub(s, s, anomaly, MPFR_RNDN);
    expect_small(s, mpfr_get_prec(anomaly), "Kepler's equation");
    mpfr_clears(s, c, (mpfr_ptr)NULL);
}

static void solve_keplers(fpa_ptr anomaly, fpa_srcptr e, fpa_srcptr mean, fpa_srcptr tolerance)
{
    fpa_t s, c;
    fpa_loop_t newton;
    CALL(fpa_init_temp(s, fpa_get_prec(anomaly)));
    CALL(fpa_init_temp(c, fpa_get_prec(anomaly)));
    CALL(fpa_set(anomaly, mean, FPA_RNDN));
    CALL(fpa_loop_begin(newton));
    CALL(fpa_sin_cos(s, c, anomaly, FPA_RNDN));
    CALL(fpa_fma(s, e, s, mean, FPA_RNDN));
    CALL(fpa_sub(s, s, anomaly, FPA_RNDN));
    CALL(fpa_mul(c, e, c, FPA_RNDN));
    CALL(fpa_ui_sub(c, 1, c, FPA_RNDN));
    CALL(fpa_div(s, s, c, FPA_RNDN));
    CALL(fpa_add(anomaly, anomaly, s, FPA_RNDN));
    CALL(fpa_abs(s, s, FPA_RNDN));
    CALL(fpa_less(s, s, tolerance));
    CALL(fpa_break_if(s));
    CALL(fpa_loop_end(newton));
    CALL(fpa_loop_run(newton, MOST_STEPS));
    fpa_loop_clear(newton);
    CLEAR(s, c);
}

/* The mean anomalies go round in steps of pi/8, so 0 and the multiples of pi/2 are among them. */
START_TEST(keplers_equation)
{
    enum { COUNT = ORBITS * ANOMALIES };
    static const double eccentricities[ORBITS] = {0, 0.0167, 0.2056, 0.8};
    const fpa_prec_t prec = _i ? 1024 : PREC;
    force_lanes(_i ? 0 : 1);
    mpfr_t *es = new_values(ORBITS, 53), *means = new_values(ANOMALIES, prec), *small = new_values(1, 1);
    mpfr_t *expected = new_values(COUNT, prec);
    mpfr_set_ui_2exp(small[0], 1, -prec * 2 / 3, MPFR_RNDN);
    for (size_t i = 0; i < ORBITS; i++) mpfr_set_d(es[i], eccentricities[i], MPFR_RNDN);
    for (size_t j = 0; j < ANOMALIES; j++) {
        mpfr_const_pi(means[j], MPFR_RNDN);
        mpfr_mul_d(means[j], means[j], (double)j / 8, MPFR_RNDN);
    }
    for (size_t n = 0; n < COUNT; n++) solve_kepler(expected[n], es[n / ANOMALIES], means[n % ANOMALIES], small[0]);

    const uint64_t left = fpa_left_to_host();
    fpa_t row, e, mean, tolerance, anomaly;
    upload(row, es, ORBITS, 53);
    CALL(fpa_init_transpose(e, row));
    upload(mean, means, ANOMALIES, prec);
    upload(tolerance, small, 1, 1);
    CALL(fpa_init_matrix(anomaly, ORBITS, ANOMALIES, prec));
    solve_keplers(anomaly, e, mean, tolerance);
    expect_values(anomaly, expected, "the eccentric anomaly");
    expect_left(left, 0, 0, "Newton's method");
    CLEAR(row, e, mean, tolerance, anomaly);
    free_values(es, ORBITS);
    free_values(means, ANOMALIES);
    free_values(small, 1);
    free_values(expected, COUNT);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, tanh_sinh_quadrature);
    tcase_add_loop_test(tests, keplers_equation, 0, settings.backend == ON_EMULATOR && settings.effort < 2 ? 1 : 2);
}
