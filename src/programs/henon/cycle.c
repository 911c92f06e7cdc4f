#include "cycle.h"

#include <float.h>
#include <stdbool.h>

/* After a period doubling the orbit also nearly repeats at half its period, so several returns are tried. */
enum { MOST_RETURNS = 32, MOST_CORRECTIONS = 60 };

/* A correction of 2^WILD_EXPONENT or more has left the orbit's neighbourhood. */
enum { WILD_EXPONENT = -4 };

struct point {
    mpfr_t x, y;
};

/* Its numbers have over twice the orbit's precision, since errors grow along a cycle before they shrink. */
struct solver {
    mpfr_srcptr a, b;
    mpfr_exp_t settled;      /* the exponent under which a distance is as good as 0 */
    struct point z, image;   /* a guess at a periodic point, and where it goes */
    struct point columns[2]; /* of the Jacobian from z to its image */
    mpfr_t s, t, u;
};

static void set_point(struct point *r, const struct point *p)
{
    mpfr_set(r->x, p->x, MPFR_RNDN);
    mpfr_set(r->y, p->y, MPFR_RNDN);
}

static void step(struct solver *solver, struct point *p)
{
    mpfr_sqr(solver->t, p->x, MPFR_RNDN);
    mpfr_mul(solver->t, solver->a, solver->t, MPFR_RNDN);
    mpfr_sub(solver->t, p->y, solver->t, MPFR_RNDN);
    mpfr_mul(p->y, solver->b, p->x, MPFR_RNDN);
    mpfr_add_ui(p->x, solver->t, 1, MPFR_RNDN);
}

static bool is_under(mpfr_srcptr x, mpfr_exp_t exponent)
{
    return mpfr_zero_p(x) || (mpfr_regular_p(x) && mpfr_get_exp(x) <= exponent);
}

static bool are_within(struct solver *solver, const struct point *p, const struct point *q, mpfr_exp_t exponent)
{
    mpfr_sub(solver->s, p->x, q->x, MPFR_RNDN);
    mpfr_sub(solver->t, p->y, q->y, MPFR_RNDN);
    return is_under(solver->s, exponent) && is_under(solver->t, exponent);
}

/* Sets the image and the Jacobian. */
static void go_round(struct solver *solver, uint64_t period)
{
    set_point(&solver->image, &solver->z);
    for (unsigned k = 0; k < 2; k++) {
        mpfr_set_ui(solver->columns[k].x, 1 - k, MPFR_RNDN);
        mpfr_set_ui(solver->columns[k].y, k, MPFR_RNDN);
    }
    for (uint64_t i = 0; i < period; i++) {
        mpfr_mul(solver->s, solver->a, solver->image.x, MPFR_RNDN);
        mpfr_mul_2ui(solver->s, solver->s, 1, MPFR_RNDN);
        for (struct point *column = solver->columns; column < solver->columns + 2; column++) {
            mpfr_mul(solver->t, solver->s, column->x, MPFR_RNDN);
            mpfr_sub(solver->t, column->y, solver->t, MPFR_RNDN);
            mpfr_mul(column->y, solver->b, column->x, MPFR_RNDN);
            mpfr_swap(column->x, solver->t);
        }
        step(solver, &solver->image);
    }
}

/* Moves z to a solution of f^period(z) = z, if Newton's method converges to one. */
static bool solve(struct solver *solver, uint64_t period)
{
    struct point *left = &solver->columns[0], *right = &solver->columns[1], *residue = &solver->image;
    for (int i = 0; i < MOST_CORRECTIONS; i++) {
        go_round(solver, period);
        mpfr_sub(residue->x, residue->x, solver->z.x, MPFR_RNDN);
        mpfr_sub(residue->y, residue->y, solver->z.y, MPFR_RNDN);
        mpfr_sub_ui(left->x, left->x, 1, MPFR_RNDN);
        mpfr_sub_ui(right->y, right->y, 1, MPFR_RNDN);
        /* Cramer's rule for (Jacobian - 1) (s, t) = residue. */
        mpfr_fmms(solver->u, left->x, right->y, right->x, left->y, MPFR_RNDN);
        mpfr_fmms(solver->s, residue->x, right->y, right->x, residue->y, MPFR_RNDN);
        mpfr_fmms(solver->t, left->x, residue->y, residue->x, left->y, MPFR_RNDN);
        mpfr_div(solver->s, solver->s, solver->u, MPFR_RNDN);
        mpfr_div(solver->t, solver->t, solver->u, MPFR_RNDN);
        if (!is_under(solver->s, WILD_EXPONENT) || !is_under(solver->t, WILD_EXPONENT)) return false;
        mpfr_sub(solver->z.x, solver->z.x, solver->s, MPFR_RNDN);
        mpfr_sub(solver->z.y, solver->z.y, solver->t, MPFR_RNDN);
        if (is_under(solver->s, solver->settled) && is_under(solver->t, solver->settled)) return true;
    }
    return false;
}

static uint64_t least_period(struct solver *solver, uint64_t period)
{
    set_point(&solver->image, &solver->z);
    for (uint64_t steps = 1; steps <= period / 2; steps++) {
        step(solver, &solver->image);
        if (period % steps == 0 && are_within(solver, &solver->image, &solver->z, solver->settled)) return steps;
    }
    return period;
}

/* The eigenvalues are h +- sqrt(h^2 - determinant), where h is half the trace. Each step's determinant is -b. */
static void set_multiplier(mpfr_ptr modulus, struct solver *solver, uint64_t period)
{
    mpfr_ptr h = solver->s, determinant = solver->t, discriminant = solver->u;
    go_round(solver, period);
    mpfr_add(h, solver->columns[0].x, solver->columns[1].y, MPFR_RNDN);
    mpfr_div_2ui(h, h, 1, MPFR_RNDN);
    mpfr_abs(h, h, MPFR_RNDN);
    mpfr_neg(determinant, solver->b, MPFR_RNDN);
    mpfr_pow_ui(determinant, determinant, period, MPFR_RNDN);
    mpfr_fms(discriminant, h, h, determinant, MPFR_RNDN);
    if (mpfr_sgn(discriminant) < 0) {
        mpfr_sqrt(modulus, determinant, MPFR_RNDN);
    } else {
        mpfr_sqrt(discriminant, discriminant, MPFR_RNDN);
        mpfr_add(modulus, h, discriminant, MPFR_RNDN);
    }
}

struct sink find_sink(mpfr_ptr x, mpfr_ptr y, mpfr_srcptr a, mpfr_srcptr b, uint64_t longest_period)
{
    struct solver solver = {.a = a, .b = b, .settled = -mpfr_get_prec(x) - 32};
    struct point start, walker;
    const mpfr_ptr numbers[] = {solver.z.x,
                                solver.z.y,
                                solver.image.x,
                                solver.image.y,
                                solver.columns[0].x,
                                solver.columns[0].y,
                                solver.columns[1].x,
                                solver.columns[1].y,
                                solver.s,
                                solver.t,
                                solver.u,
                                start.x,
                                start.y,
                                walker.x,
                                walker.y,
                                NULL};
    for (const mpfr_ptr *number = numbers; *number; number++) mpfr_init2(*number, 2 * mpfr_get_prec(x) + 128);
    mpfr_set(start.x, x, MPFR_RNDN);
    mpfr_set(start.y, y, MPFR_RNDN);
    set_point(&walker, &start);

    /* A product round the cycle has up to 2^32 factors, with exponents of up to 2^30. */
    const mpfr_exp_t emin = mpfr_get_emin(), emax = mpfr_get_emax();
    mpfr_set_emin(mpfr_get_emin_min());
    mpfr_set_emax(mpfr_get_emax_max());

    struct sink sink = {0};
    MPFR_DECL_INIT(modulus, DBL_MANT_DIG); /* few bits, so that a neutral cycle's rounds to 1 */
    int returns = 0;
    for (uint64_t steps = 1; !sink.period && steps <= longest_period && returns < MOST_RETURNS; steps++) {
        step(&solver, &walker);
        /* A bit of slack, since the orbit that returned was rounded to fewer bits than this one. */
        if (!are_within(&solver, &walker, &start, return_exponent(mpfr_get_prec(x)) + 1)) continue;
        returns++;
        set_point(&solver.z, &start);
        if (!solve(&solver, steps)) continue;
        const uint64_t period = least_period(&solver, steps);
        set_multiplier(modulus, &solver, period);
        if (is_under(modulus, 0)) sink.period = period;
    }
    if (sink.period) {
        mpfr_snprintf(sink.multiplier, sizeof sink.multiplier, "%.6Rg", modulus);
        mpfr_set(x, solver.z.x, MPFR_RNDN);
        mpfr_set(y, solver.z.y, MPFR_RNDN);
    }
    mpfr_set_emin(emin);
    mpfr_set_emax(emax);
    mpfr_check_range(x, 0, MPFR_RNDN);
    mpfr_check_range(y, 0, MPFR_RNDN);
    for (const mpfr_ptr *number = numbers; *number; number++) mpfr_clear(*number);
    return sink;
}
