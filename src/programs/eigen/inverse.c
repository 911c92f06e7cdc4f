#include "inverse.h"

#include <math.h>
#include <omp.h>

#include "common/progress.h"

/* The rate of convergence is unreliable in the first steps. After them, a new shift pays if more than PATIENCE steps
 * remain. */
enum { SETTLING_STEPS = 6, PATIENCE = 64 };

/* Distances from the estimate are searched by their logarithms, down to this many bits. */
enum { COARSE_BITS = 3 };

/* log2((a - b) / scale), or -infinity unless a > b. */
static double log_gap(mpfr_srcptr a, mpfr_srcptr b, mpfr_srcptr scale)
{
    if (!mpfr_greater_p(a, b)) return -INFINITY;
    MPFR_DECL_INIT(gap, 64);
    mpfr_sub(gap, a, b, MPFR_RNDN);
    mpfr_div(gap, gap, scale, MPFR_RNDN);
    mpfr_log2(gap, gap, MPFR_RNDN);
    return mpfr_get_d(gap, MPFR_RNDN);
}

/* Iterates with the current factors. Returns whether the estimate, which decreases in exact arithmetic, has converged.
 * If not, *log_error estimates log2 of its relative error. */
static bool settle(struct solver *solver, mpfr_ptr estimate, long bits, double *log_error)
{
    const double start = omp_get_wtime();
    mpfr_t previous;
    mpfr_init2(previous, solver->prec);
    improve_vector(solver, estimate);
    int steps = 1;
    double fall = INFINITY; /* log2, relative to the estimate */
    while (fall > (double)-bits) {
        mpfr_set(previous, estimate, MPFR_RNDN);
        improve_vector(solver, estimate);
        const double last_fall = fall;
        fall = log_gap(previous, estimate, estimate);
        const double gain = last_fall - fall, remaining = fall + (double)bits;
        if (++steps >= SETTLING_STEPS && remaining > 0 && remaining > PATIENCE * gain) {
            /* The rest of a geometric series. */
            *log_error = gain > 0 ? fall - log2(exp2(fmin(gain, 64)) - 1) : 0;
            break;
        }
        show_progress("iterating", -fall / (double)bits);
    }
    mpfr_clear(previous);
    const bool rests = fall <= (double)-bits;
    log_progress("%d steps of inverse iteration %s (%.2f s)", steps, rests ? "converge" : "converge too slowly",
                 omp_get_wtime() - start);
    return rests;
}

/* Factors at estimate (1 - 2^log_distance). */
static bool factor_under(struct solver *solver, mpfr_srcptr estimate, double log_distance)
{
    mpfr_t x;
    mpfr_init2(x, solver->prec);
    mpfr_mul_d(x, estimate, exp2(log_distance - floor(log_distance)), MPFR_RNDN);
    mpfr_mul_2si(x, x, (long)floor(log_distance), MPFR_RNDN);
    mpfr_sub(x, estimate, x, MPFR_RNDN);
    const bool is_positive = factor_at(solver, x);
    mpfr_clear(x);
    return is_positive;
}

/* The eigenvalue is between the low shift and the top, which is the lesser of the estimate and the high shift. This
 * narrows that interval by at least half. It returns false, and does nothing, if the interval is narrow enough. */
static bool move_shift(struct solver *solver, mpfr_srcptr estimate, long bits, double log_error)
{
    const double least = (double)-bits;
    double far = log_gap(estimate, solver->low, estimate);
    if (far <= least || log_gap(solver->high, solver->low, estimate) <= least) return false;
    double near = fmax(least, log_gap(estimate, solver->high, estimate));

    const double guess = log_error + 1;
    if (guess > near && guess < far - COARSE_BITS) {
        if (factor_under(solver, estimate, guess)) return true;
        near = guess;
    }
    while (far - near > COARSE_BITS) {
        const double middle = (far + near) / 2;
        *(factor_under(solver, estimate, middle) ? &far : &near) = middle;
    }

    mpfr_t middle;
    mpfr_init2(middle, solver->prec);
    do {
        mpfr_min(middle, estimate, solver->high, MPFR_RNDN);
        mpfr_add(middle, middle, solver->low, MPFR_RNDN);
        mpfr_div_2ui(middle, middle, 1, MPFR_RNDN);
    } while (!factor_at(solver, middle) && log_gap(solver->high, solver->low, estimate) > least);
    mpfr_clear(middle);
    return true;
}

void iterate_inverse(struct solver *solver, long bits)
{
    mpfr_t estimate;
    mpfr_init2(estimate, solver->prec);
    double log_error = 0;
    do {
        if (!mpfr_equal_p(solver->shift, solver->low)) factor_at(solver, solver->low);
    } while (!settle(solver, estimate, bits, &log_error) && move_shift(solver, estimate, bits, log_error));
    mpfr_clear(estimate);
}

bool iterate_nearer(struct solver *solver, mpfr_srcptr estimate, long bits)
{
    if (!move_shift(solver, estimate, bits, 0)) return false;
    restart_vector(solver);
    iterate_inverse(solver, bits);
    return true;
}
