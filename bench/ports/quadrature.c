/* Tanh-sinh quadrature on [0, 1], with a step of 2^-`steps` and nodes enough for the precision. Each level adds the odd
 * multiples of its step, and its terms are summed exactly. `order` chooses the integrand. */
#include <math.h>

#include "harness/fail.h"
#include "ports/port.h"

enum { ARCTANGENT, ERROR_FUNCTION };

/* A node is a positive multiple of the finest step, up to this one. */
static long last_node(const struct run *run)
{
    return (long)ldexp(asinh((double)run->sizes.bits * M_LN2 / M_PI), (int)run->sizes.steps);
}

struct level {
    long first, stride, count;
};

static struct level level_of(const struct run *run, long level)
{
    const long first = 1L << (run->sizes.steps - level), stride = level == 1 ? first : 2 * first;
    return (struct level){first, stride, (last_node(run) - first) / stride + 1};
}

static void prepare(struct run *run)
{
    add_numbers(run, 0, "sums", run->sizes.steps, run->sizes.bits);
}

/* ---- By MPFR ---- */

/* x = f(x): atan(sqrt(2 + x^2)) / ((1 + x^2) sqrt(2 + x^2)), or erf(x) exp(-x^2). */
static void evaluate(const struct run *run, mpfr_ptr x, mpfr_ptr square, mpfr_ptr root)
{
    if (run->sizes.order == ARCTANGENT) {
        tanh_sinh_integrand(x, x, square, root);
        return;
    }
    mpfr_sqr(square, x, MPFR_RNDN);
    mpfr_erf(x, x, MPFR_RNDN);
    mpfr_neg(square, square, MPFR_RNDN);
    mpfr_exp(square, square, MPFR_RNDN);
    mpfr_mul(x, x, square, MPFR_RNDN);
}

/* With u = (pi / 2) sinh t, the weight is (pi / 2) cosh t / cosh^2 u, and the nodes lie 1 / (2 e^u cosh u) from the
 * ends. `v` has three numbers of scratch, and then pi / 2. */
static void node_terms(const struct run *run, mpfr_t *terms, long node, mpfr_t *v)
{
    mpfr_ptr u = v[0], weight = v[1], c = v[2];
    mpfr_set_si_2exp(c, node, -run->sizes.steps, MPFR_RNDN);
    mpfr_sinh_cosh(u, weight, c, MPFR_RNDN);
    for (int k = 0; k < 2; k++) mpfr_mul(v[k], v[k], v[3], MPFR_RNDN);
    mpfr_cosh(c, u, MPFR_RNDN);
    mpfr_exp(u, u, MPFR_RNDN);
    mpfr_mul(u, u, c, MPFR_RNDN);
    mpfr_sqr(c, c, MPFR_RNDN);
    mpfr_div(weight, weight, c, MPFR_RNDN);
    mpfr_ui_div(terms[0], 1, u, MPFR_RNDZ);
    mpfr_div_2si(terms[0], terms[0], 1, MPFR_RNDN);
    mpfr_ui_sub(terms[1], 1, terms[0], MPFR_RNDD);
    for (int side = 0; side < 2; side++) {
        evaluate(run, terms[side], u, c);
        mpfr_mul(terms[side], terms[side], weight, MPFR_RNDN);
    }
}

static void by_mpfr(struct run *run)
{
    for (long l = 1; l <= run->sizes.steps; l++) {
        const struct level level = level_of(run, l);
        mpfr_t *terms = new_numbers(2 * level.count, run->sizes.bits);
#pragma omp parallel
        {
            mpfr_t *v = new_numbers(4, run->sizes.bits);
            mpfr_const_pi(v[3], MPFR_RNDN);
            mpfr_div_2si(v[3], v[3], 1, MPFR_RNDN);
#pragma omp for schedule(dynamic)
            for (long i = 0; i < level.count; i++) node_terms(run, terms + 2 * i, level.first + i * level.stride, v);
            free(v);
        }
        sum_numbers(run->arrays[0].numbers[l - 1], terms, 2 * level.count);
        free(terms);
    }
}

/* ---- By plain calls ---- */

static void evaluate_all(const struct run *run, fpa_ptr x)
{
    fpa_ptr square = new_array((long)fpa_count(x), run->sizes.bits);
    fpa_sqr(square, x, FPA_RNDN);
    if (run->sizes.order == ERROR_FUNCTION) {
        fpa_erf(x, x, FPA_RNDN);
        fpa_neg(square, square);
        fpa_exp(square, square, FPA_RNDN);
        fpa_mul(x, x, square, FPA_RNDN);
        return;
    }
    fpa_ptr root = new_array((long)fpa_count(x), run->sizes.bits);
    fpa_add_ui(root, square, 2, FPA_RNDN);
    fpa_sqrt(root, root, FPA_RNDN);
    fpa_atan(x, root, FPA_RNDN);
    fpa_add_ui(square, square, 1, FPA_RNDN);
    fpa_mul(square, square, root, FPA_RNDN);
    fpa_div(x, x, square, FPA_RNDN);
}

/* Returns the terms near 0, and then those near 1. */
static fpa_ptr all_terms(const struct run *run, struct level level)
{
    const long n = level.count, bits = run->sizes.bits;
    fpa_ptr u = new_array(n, bits), weight = new_array(n, bits), c = new_array(n, bits), half_pi = new_array(1, bits);
    fpa_ptr terms = new_array(2 * n, bits), left = new_view(terms, 0, n, 1), sides = new_view2(terms, 0, 2, n, n, 1);
    fpa_const_pi(half_pi, FPA_RNDN);
    fpa_div_2si(half_pi, half_pi, 1, FPA_RNDN);
    fpa_index(c);
    fpa_mul_ui(c, c, (uint64_t)level.stride, FPA_RNDN);
    fpa_add_ui(c, c, (uint64_t)level.first, FPA_RNDN);
    fpa_div_2si(c, c, run->sizes.steps, FPA_RNDN);
    fpa_sinh(u, c, FPA_RNDN);
    fpa_cosh(weight, c, FPA_RNDN);
    fpa_mul(u, u, half_pi, FPA_RNDN);
    fpa_mul(weight, weight, half_pi, FPA_RNDN);
    fpa_cosh(c, u, FPA_RNDN);
    fpa_exp(u, u, FPA_RNDN);
    fpa_mul(u, u, c, FPA_RNDN);
    fpa_sqr(c, c, FPA_RNDN);
    fpa_div(weight, weight, c, FPA_RNDN);
    fpa_ui_div(left, 1, u, FPA_RNDZ);
    fpa_div_2si(left, left, 1, FPA_RNDN);
    fpa_ui_sub(new_view(terms, n, n, 1), 1, left, FPA_RNDD);
    evaluate_all(run, terms);
    fpa_mul(sides, sides, weight, FPA_RNDN);
    return terms;
}

static void sum_level(struct run *run, long level, fpa_ptr terms)
{
    fpa_ptr sum = new_array(1, run->sizes.bits);
    fpa_sum(sum, terms, FPA_RNDN);
    require(fpa_get_mpfr(run->arrays[0].numbers + level - 1, sum, FPA_RNDN));
}

static void all_at_once(struct run *run)
{
    const long n = last_node(run);
    fpa_ptr terms = all_terms(run, (struct level){1, 1, n});
    for (long l = 1; l <= run->sizes.steps; l++) {
        const struct level level = level_of(run, l);
        sum_level(run, l, new_view2(terms, level.first - 1, 2, n, level.count, level.stride));
    }
}

/* The literal port, whose arrays grow from level to level, and so take several layouts. */
static void level_by_level(struct run *run)
{
    for (long l = 1; l <= run->sizes.steps; l++) sum_level(run, l, all_terms(run, level_of(run, l)));
}

static const struct program quadrature = {
    .small = {.steps = 3, .bits = 130},
    .full = {.steps = 9, .bits = 3386},
    .prepare = prepare,
};

const struct port quadrature_port = {"tanh-sinh", &quadrature, .by_fpa = all_at_once, by_mpfr};
const struct port quadrature_by_levels_port = {"tanh-sinh-levels", &quadrature, .by_fpa = level_by_level, by_mpfr};
const struct port erf_quadrature_port = {
    "tanh-sinh-erf",
    &quadrature,
    .small = {.order = ERROR_FUNCTION, .steps = 3, .bits = 130},
    .full = {.order = ERROR_FUNCTION, .steps = 9, .bits = 3386},
    .by_fpa = all_at_once,
    by_mpfr,
};
