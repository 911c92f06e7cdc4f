#include "search.h"

#include <math.h>

#include "common/fail.h"
#include "common/progress.h"
#include "confirm.h"
#include "inverse.h"
#include "secant.h"

/* Bits beyond the digits: enough to recognise a tie, even if the loss is a few bits more than was measured. */
enum { GUARD_BITS = TIE_BITS + 8 };

/* With this many extra bits, the secant's last point usually has the eigenvalue's digits, so its factorisation proves
 * them. */
enum { SECANT_BITS = 4 };

enum { LIMB_BITS = 64 };

static long least(long a, long b)
{
    return a < b ? a : b;
}

/* The precision that leaves the digits and the guard bits after the loss. Fails if that is over the library's limit. */
static fpa_prec_t needed_prec(const struct problem *problem, size_t digits, double loss)
{
    const long bits = (long)ceil(loss) + margin_bits(problem->order) + digit_bits(digits) + GUARD_BITS;
    if (bits > FPA_PREC_MAX)
        fail("%zu digits of this eigenvalue need about %ld bits, and the limit is %d", digits, bits, FPA_PREC_MAX);
    return (bits + LIMB_BITS - 1) / LIMB_BITS * LIMB_BITS;
}

static double predicted_loss(const struct problem *problem)
{
    return problem->predict_loss ? problem->predict_loss(problem) : 0;
}

/* Initialises the solver with the factors at 0, or returns false with nothing to clear. Fails if that proves the
 * matrix not to be positive definite. */
static bool start(struct solver *solver, const struct problem *problem, fpa_prec_t prec)
{
    /* With this much loss, the margin and the rounding errors cannot stop a factorisation. */
    const long harmless_loss = prec - margin_bits(problem->order) - 4;
    if (harmless_loss < 0) return false;
    solver_init(solver, problem, prec, true);
    if (factor_at_zero(solver)) return true;
    if (!problem->is_definite && is_indefinite(solver))
        fail("the matrix is not positive definite: it has a negative eigenvalue");
    if (problem->most_loss <= (double)harmless_loss)
        fail("the matrix is not positive definite: it is singular, or has a negative eigenvalue very near 0");
    solver_clear(solver);
    return false;
}

/* Calls `start` at rising precisions until the matrix factors. A predicted loss is seldom far off, so it takes smaller
 * steps. */
static void start_from(struct solver *solver, const struct problem *problem, fpa_prec_t prec)
{
    for (prec = least(prec, FPA_PREC_MAX); !start(solver, problem, prec);) {
        if (prec == FPA_PREC_MAX)
            fail("the matrix is singular, or so nearly singular that the limit of %d bits is too few", FPA_PREC_MAX);
        prec = least(prec + LIMB_BITS + (problem->predict_loss ? prec / 8 : prec), FPA_PREC_MAX);
    }
}

/* Finds the digits from the factors at shift 0, and clears the solver. Returns null if the precision is too low. */
static char *finish(struct solver *solver, struct request request, double loss)
{
    const long wanted = digit_bits(request.digits), goal = wanted + GUARD_BITS;
    const long bits = least(goal, solver->prec - margin_bits(solver->order) - (long)ceil(loss));
    char *text = NULL;
    if (bits >= wanted) {
        if (request.uses_secant) iterate_secant(solver, least(wanted + SECANT_BITS, bits - 4));
        iterate_inverse(solver, bits);
        mpfr_t bound;
        mpfr_init2(bound, solver->prec);
        do text = confirm_digits(solver, request.digits, bound);
        while (!text && bits == goal && iterate_nearer(solver, bound, bits));
        mpfr_clear(bound);
    }
    if (text)
        log_progress("the digits are confirmed at %ld bits, after %u factorisations and %u solves", solver->prec,
                     solver->factorisations, solver->solves);
    solver_clear(solver);
    return text;
}

static char *find_at_any_prec(const struct problem *problem, struct request request)
{
    for (double loss = predicted_loss(problem);;) {
        struct solver solver;
        start_from(&solver, problem, needed_prec(problem, request.digits, loss));
        loss = measure_loss(&solver);
        const fpa_prec_t prec = solver.prec;
        if (prec < needed_prec(problem, request.digits, loss)) {
            solver_clear(&solver);
            continue;
        }
        char *text = finish(&solver, request, loss);
        if (text) return text;
        /* So the loss is more than was measured. */
        loss = (double)prec;
    }
}

/* Estimates the loss of a matrix that did not factor at this precision. */
static double loss_past(const struct problem *problem, fpa_prec_t prec)
{
    if (problem->predict_loss) return fmax(predicted_loss(problem), (double)(prec - margin_bits(problem->order)));
    struct solver solver;
    start_from(&solver, problem, 2 * prec + LIMB_BITS);
    const double loss = measure_loss(&solver);
    solver_clear(&solver);
    return loss;
}

static char *find_at_given_prec(const struct problem *problem, struct request request)
{
    struct solver solver;
    double loss = 0;
    if (start(&solver, problem, request.prec)) {
        loss = measure_loss(&solver);
        char *text = finish(&solver, request, loss);
        if (text) return text;
    } else {
        loss = loss_past(problem, request.prec);
    }
    fpa_prec_t advice = needed_prec(problem, request.digits, loss);
    if (advice <= request.prec) advice = needed_prec(problem, request.digits, (double)request.prec);
    fail("a precision of %ld is too few bits to confirm %zu digits; --prec %ld would likely do", request.prec,
         request.digits, advice);
}

char *find_eigenvalue(const struct problem *problem, struct request request)
{
    return request.prec ? find_at_given_prec(problem, request) : find_at_any_prec(problem, request);
}
