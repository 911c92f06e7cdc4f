#include "secant.h"

#include <stdlib.h>

#include "common/numbers.h"
#include "common/progress.h"

/* The point left of 0 is about 2^-LEFT_BITS of the eigenvalue away. */
enum { LEFT_BITS = 6 };

/* A step is slow if it is over a quarter of the one before. */
enum { MOST_SLOW_STEPS = 6 };

/* The determinant is fraction 2^exponent, since it can pass MPFR's range where no pivot does. */
struct point {
    mpfr_t x, fraction;
    long exponent;
};

static void read_point(struct point *point, const struct solver *solver)
{
    mpfr_t *pivots = download(solver->factors.pivots);
    mpfr_set(point->x, solver->shift, MPFR_RNDN);
    mpfr_set_ui(point->fraction, 1, MPFR_RNDN);
    point->exponent = 0;
    for (size_t i = 0; i < solver->order; i++) {
        mpfr_mul(point->fraction, point->fraction, pivots[i], MPFR_RNDN);
        point->exponent += mpfr_get_exp(point->fraction);
        mpfr_set_exp(point->fraction, 0);
    }
    free(pivots);
}

/* The secant step: from the right point to the root of the line through both points. */
static void set_step(mpfr_ptr step, const struct point *left, const struct point *right)
{
    mpfr_t ratio;
    mpfr_init2(ratio, mpfr_get_prec(step));
    mpfr_div(ratio, left->fraction, right->fraction, MPFR_RNDN);
    mpfr_mul_2si(ratio, ratio, left->exponent - right->exponent, MPFR_RNDN);
    mpfr_sub_ui(ratio, ratio, 1, MPFR_RNDN);
    mpfr_sub(step, right->x, left->x, MPFR_RNDN);
    mpfr_div(step, step, ratio, MPFR_RNDN);
    mpfr_clear(ratio);
}

/* All roots are real, so left of them the determinant is convex, and the points rise without passing the least.
 * Returns whether they reach it. */
static bool rise(struct solver *solver, struct point *left, struct point *right, long bits)
{
    mpfr_t step, last_step, x, tolerance;
    mpfr_inits2(solver->prec, step, last_step, x, tolerance, (mpfr_ptr)NULL);
    mpfr_set_inf(last_step, 1);
    bool has_arrived = false;
    for (int slow_steps = 0;;) {
        set_step(step, left, right);
        if (!mpfr_regular_p(step) || mpfr_signbit(step)) break;
        mpfr_add(x, right->x, step, MPFR_RNDN);
        log_progress("the secant's step is about 2^%ld of x", (long)(mpfr_get_exp(step) - mpfr_get_exp(x)));
        mpfr_mul_2si(tolerance, x, -bits, MPFR_RNDN);
        has_arrived = mpfr_lessequal_p(step, tolerance);
        mpfr_div_2ui(last_step, last_step, 2, MPFR_RNDN);
        slow_steps += mpfr_greater_p(step, last_step) != 0;
        if (has_arrived || slow_steps > MOST_SLOW_STEPS) break;
        mpfr_set(last_step, step, MPFR_RNDN);

        /* A little short, so that rounding errors do not carry it past the root. */
        mpfr_div_2ui(tolerance, tolerance, 2, MPFR_RNDN);
        mpfr_sub(x, x, tolerance, MPFR_RNDN);
        if (!factor_at(solver, x)) break;
        struct point *const next = left;
        read_point(next, solver);
        left = right;
        right = next;
    }
    mpfr_clears(step, last_step, x, tolerance, (mpfr_ptr)NULL);
    return has_arrived;
}

void iterate_secant(struct solver *solver, long bits)
{
    struct point left, zero;
    mpfr_inits2(solver->prec, left.x, left.fraction, zero.x, zero.fraction, (mpfr_ptr)NULL);
    read_point(&zero, solver);

    /* "Just left" needs the eigenvalue's size, which can be 10^-500. Two solves give it. */
    improve_vector(solver, left.x);
    improve_vector(solver, left.x);
    mpfr_set_si_2exp(left.x, -1, mpfr_get_exp(left.x) - LEFT_BITS, MPFR_RNDN);
    bool has_arrived = false;
    if (factor_at(solver, left.x)) {
        read_point(&left, solver);
        has_arrived = rise(solver, &left, &zero, bits);
    }
    log_progress(has_arrived ? "the secant method has converged; solves at its last point give the upper bound"
                             : "the secant method has stalled, so inverse iteration takes over");
    mpfr_clears(left.x, left.fraction, zero.x, zero.fraction, (mpfr_ptr)NULL);
}
