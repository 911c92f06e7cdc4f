/* Lorenz orbits by Taylor series: an ensemble as one recording, and a single orbit of high order by dots. */
#include <stdlib.h>

#include "harness/fail.h"
#include "ports/port.h"

enum { SIGMA, RHO, BETA, STEP, PARAMETERS };

struct system {
    fpa_ptr parameters[PARAMETERS], t;
    fpa_ptr xy, xz; /* the coefficients of those products */
};

static struct system make_system(struct run *run)
{
    struct system s = {.t = new_temp(run->sizes.bits)};
    for (int k = 0; k < PARAMETERS; k++) s.parameters[k] = new_copy(array_named(run, "parameters")->numbers + k, 1);
    return s;
}

/* From the coefficients of order k to those of order k + 1, which is `divisor`. */
static void next_order(const struct system *s, fpa_ptr *next, fpa_ptr *now, fpa_ptr divisor)
{
    fpa_fmms(s->t, s->parameters[SIGMA], now[1], s->parameters[SIGMA], now[0], FPA_RNDN);
    fpa_div(next[0], s->t, divisor, FPA_RNDN);
    fpa_fms(s->t, now[0], s->parameters[RHO], s->xz, FPA_RNDN);
    fpa_sub(s->t, s->t, now[1], FPA_RNDN);
    fpa_div(next[1], s->t, divisor, FPA_RNDN);
    fpa_fms(s->t, s->parameters[BETA], now[2], s->xy, FPA_RNDN);
    fpa_neg(s->t, s->t);
    fpa_div(next[2], s->t, divisor, FPA_RNDN);
}

/* `top` has the highest coefficients, and the lower ones follow at steps of -stride. */
static void sum_series(const struct system *s, fpa_ptr state, fpa_ptr top, long order, long stride)
{
    fpa_set_zero(s->t, 1);
    fpa_repeat_begin((uint64_t)order + 1);
    fpa_fma(s->t, s->t, s->parameters[STEP], top, FPA_RNDN);
    fpa_advance(top, -stride);
    fpa_repeat_end();
    fpa_advance(top, (order + 1) * stride);
    fpa_set(state, s->t, FPA_RNDN);
}

/* ---- An ensemble ---- */

/* Every convolution is recorded at full length and breaks early, so views slide through `order` rows of padding. */
static void record_convolutions(const struct system *s, fpa_ptr *factors, fpa_ptr terms, long order, long n)
{
    fpa_ptr is_past = new_temp(64);
    fpa_set_zero(s->xz, 1);
    fpa_set_zero(s->xy, 1);
    fpa_repeat_begin((uint64_t)order);
    fpa_pass(is_past);
    fpa_greaterequal(is_past, is_past, terms);
    fpa_break_if(is_past);
    fpa_fma(s->xz, factors[0], factors[2], s->xz, FPA_RNDN);
    fpa_fma(s->xy, factors[0], factors[1], s->xy, FPA_RNDN);
    for (int c = 0; c < 3; c++) fpa_advance(factors[c], c == 0 ? n : -n);
    fpa_repeat_end();
    for (int c = 0; c < 3; c++) fpa_advance(factors[c], c == 0 ? -order * n : (order + 1) * n);
}

static void ensemble_by_fpa(struct run *run)
{
    const long n = run->sizes.size, order = run->sizes.order, bits = run->sizes.bits;
    struct system s = make_system(run);
    s.xy = new_temp(bits);
    s.xz = new_temp(bits);
    fpa_ptr state[3], now[3], next[3], top[3], factors[3], terms = new_temp(64);
    for (long c = 0; c < 3; c++) {
        fpa_ptr series = new_array((2 * order + 1) * n, bits);
        state[c] = new_view(series, order * n, n, 1);
        now[c] = new_view(series, order * n, n, 1);
        factors[c] = new_view(series, order * n, n, 1);
        next[c] = new_view(series, (order + 1) * n, n, 1);
        top[c] = new_view(series, 2 * order * n, n, 1);
        fpa_set_mpfr(state[c], array_named(run, "start")->numbers + c * n, FPA_RNDN);
    }

    fpa_loop_ptr step = begin_recording();
    fpa_repeat_begin((uint64_t)order);
    fpa_pass(terms);
    fpa_add_ui(terms, terms, 1, FPA_RNDN);
    record_convolutions(&s, factors, terms, order, n);
    next_order(&s, next, now, terms);
    for (int c = 0; c < 6; c++) fpa_advance(c < 3 ? now[c] : next[c - 3], n);
    fpa_repeat_end();
    for (int c = 0; c < 3; c++) {
        fpa_advance(now[c], -order * n);
        fpa_advance(next[c], -order * n);
        if (c > 0) fpa_advance(factors[c], -order * n);
        sum_series(&s, state[c], top[c], order, n);
    }
    fpa_loop_end(step);
    fpa_loop_run(step, (uint64_t)run->sizes.steps);
    for (long c = 0; c < 3; c++) require(fpa_get_mpfr(array_named(run, "end")->numbers + c * n, state[c], FPA_RNDN));
}

const struct port lorenz_port = {"lorenz", &lorenz_program, .by_fpa = ensemble_by_fpa};

/* ---- One orbit ---- */

/* Its products are shared out among the threads, which makes this faster than the original's chain of fmas. */
static void orbit_by_mpfr(struct run *run)
{
    const long order = run->sizes.order, length = order + 1;
    mpfr_t *p = array_named(run, "parameters")->numbers, *state = array_named(run, "end")->numbers;
    mpfr_t *x = new_numbers(3 * length + 3, run->sizes.bits), *y = x + length, *z = y + length, *sums = z + length;
    mpfr_t *products = new_numbers(2 * order, 2 * run->sizes.bits);
    mpfr_ptr t = sums[2];
    for (long c = 0; c < 3; c++) mpfr_set(state[c], array_named(run, "start")->numbers[c], MPFR_RNDN);
    for (long step = 0; step < run->sizes.steps; step++) {
        for (long c = 0; c < 3; c++) mpfr_set(x[c * length], state[c], MPFR_RNDN);
        for (long k = 0; k < order; k++) {
#pragma omp parallel
            {
#pragma omp for
                for (long j = 0; j <= k; j++)
                    for (long c = 0; c < 2; c++)
                        mpfr_mul(products[c * order + j], x[j], y[c * length + k - j], MPFR_RNDN);
#pragma omp for nowait
                for (long c = 0; c < 2; c++) sum_numbers(sums[c], products + c * order, k + 1);
            }
            mpfr_fmms(x[k + 1], p[SIGMA], y[k], p[SIGMA], x[k], MPFR_RNDN);
            mpfr_fms(t, x[k], p[RHO], sums[1], MPFR_RNDN);
            mpfr_sub(y[k + 1], t, y[k], MPFR_RNDN);
            mpfr_fms(t, p[BETA], z[k], sums[0], MPFR_RNDN);
            mpfr_neg(z[k + 1], t, MPFR_RNDN);
            for (long c = 0; c < 3; c++) mpfr_div_si(x[c * length + k + 1], x[c * length + k + 1], k + 1, MPFR_RNDN);
        }
        for (long c = 0; c < 3; c++) {
            mpfr_set_zero(state[c], 1);
            for (long k = order; k >= 0; k--) mpfr_fma(state[c], state[c], p[STEP], x[c * length + k], MPFR_RNDN);
        }
    }
    free(x);
    free(products);
}

/* A view cannot grow, so each order has its own views and its own recording. */
struct stage {
    fpa_ptr x, yz_backwards;
    fpa_loop_ptr rest;
};

static void orbit_by_fpa(struct run *run)
{
    const long order = run->sizes.order, length = order + 1;
    struct system s = make_system(run);
    fpa_ptr series = new_array(3 * length, run->sizes.bits), state = new_view(series, 0, 3, length);
    fpa_ptr dots = new_matrix(2, 1, run->sizes.bits), orders = new_array(length, 64);
    s.xy = new_view(dots, 0, 1, 1);
    s.xz = new_view(dots, 1, 1, 1);
    fpa_set_mpfr(state, array_named(run, "start")->numbers, FPA_RNDN);
    fpa_index(orders);

    struct stage *stages = allocate((size_t)order, sizeof *stages);
    for (long k = 0; k < order; k++) {
        fpa_ptr now[3], next[3];
        for (long c = 0; c < 3; c++) {
            now[c] = new_view(series, c * length + k, 1, 1);
            next[c] = new_view(series, c * length + k + 1, 1, 1);
        }
        stages[k].x = new_view(series, 0, k + 1, 1);
        stages[k].yz_backwards = new_view2(series, length + k, 2, length, k + 1, -1);
        stages[k].rest = begin_recording();
        next_order(&s, next, now, new_view(orders, k + 1, 1, 1));
        fpa_loop_end(stages[k].rest);
    }
    fpa_loop_ptr horner = begin_recording();
    sum_series(&s, state, new_view(series, order, 3, length), order, 1);
    fpa_loop_end(horner);

    for (long step = 0; step < run->sizes.steps; step++) {
        for (long k = 0; k < order; k++) {
            fpa_dot(dots, stages[k].yz_backwards, stages[k].x, FPA_RNDN);
            fpa_loop_run(stages[k].rest, 1);
        }
        fpa_loop_run(horner, 1);
    }
    require(fpa_get_mpfr(array_named(run, "end")->numbers, state, FPA_RNDN));
    free(stages);
}

const struct port one_orbit_port = {
    "one-orbit",
    &lorenz_program,
    .small = {.size = 1, .order = 9, .steps = 2, .bits = 256},
    .full = {.size = 1, .order = 400, .steps = 10, .bits = 2000},
    .by_fpa = orbit_by_fpa,
    .by_mpfr = orbit_by_mpfr,
};
