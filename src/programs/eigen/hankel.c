#include "hankel.h"

#include <math.h>
#include <stdlib.h>

#include "common/fail.h"
#include "common/progress.h"
#include "common/team.h"
#include "solver.h"

/* The loss grows with beta, toward that of the Hilbert matrix: log2((1 + sqrt 2)^4) bits for each row. */
static const double hilbert_loss = 5.09;

/* Trials are of half the order, between these limits. Under them, the Hilbert matrix's loss wastes little. */
enum { LEAST_TRIAL = 16, MOST_TRIAL = 256, TRIAL_SPARE_BITS = 64 };

static void init_matrix(const struct problem *problem, fpa_ptr matrix, fpa_prec_t prec)
{
    const size_t order = problem->order, count = 2 * order - 1;
    mpfr_t *values = compute_moments(*(const struct beta *)problem->data, count, prec);
    fpa_t moments;
    require(fpa_init(moments, count, prec));
    require(fpa_set_mpfr(moments, values, FPA_RNDN));
    require(fpa_init_view2(matrix, moments, own_count(order) ? team_rank() : 0, own_count(order),
                           (ptrdiff_t)team_size(), order, 1));
    fpa_clear(moments);
    free(values);
}

static double trial_loss(const struct problem *problem, size_t order, fpa_prec_t prec)
{
    struct problem trial = *problem;
    trial.order = order;
    struct solver solver;
    solver_init(&solver, &trial, prec, false);
    const double loss = factor_at_zero(&solver) ? measure_loss(&solver) : (double)prec;
    solver_clear(&solver);
    return loss;
}

/* The loss is all but linear in the order. Two trials give its slope, which gets 1% more for the curve that is left. */
static double predict_loss(const struct problem *problem)
{
    const size_t order = problem->order, large = order / 2 < MOST_TRIAL ? order / 2 : MOST_TRIAL, small = large / 2;
    if (large < LEAST_TRIAL) return hilbert_loss * (double)order;

    const fpa_prec_t prec = (fpa_prec_t)(hilbert_loss * (double)large) + TRIAL_SPARE_BITS;
    const double small_loss = trial_loss(problem, small, prec), large_loss = trial_loss(problem, large, prec);
    const double slope = fmax(0, large_loss - small_loss) / (double)(large - small);
    const double loss = large_loss + 1.01 * slope * (double)(order - large) + log2((double)order);
    log_progress("orders %zu and %zu lose %.0f and %.0f bits, so order %zu should lose at most %.0f", small, large,
                 small_loss, large_loss, order, loss);
    return loss;
}

struct problem hankel_problem(struct beta beta, size_t order)
{
    if (!moments_fit(beta, 2 * order - 1))
        fail("at beta = %lu/%lu and order %zu, the moments are too large for the range of exponents", beta.numerator,
             beta.denominator, order);
    struct beta *data = allocate(1, sizeof *data);
    *data = beta;
    return (struct problem){.order = order,
                            .is_definite = true,
                            .most_loss = INFINITY,
                            .init_matrix = init_matrix,
                            .predict_loss = predict_loss,
                            .data = data};
}
