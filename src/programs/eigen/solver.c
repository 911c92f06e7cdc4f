#include "solver.h"

#include <inttypes.h>
#include <math.h>
#include <omp.h>

#include "common/fail.h"
#include "common/progress.h"
#include "common/team.h"
#include "journal.h"

/* From a random start, two steps find an extreme eigenvalue within a bit or two. */
enum { LOSS_STEPS = 2 };

long margin_bits(size_t order)
{
    return (long)ceil(log2(4 * (double)order * ((double)order + 8)));
}

static long margin_exponent(const struct solver *solver)
{
    return margin_bits(solver->order) - solver->prec;
}

/* Of this rank's rows of a matrix, the entries on the diagonal, as a column. */
static void init_own_diagonal(fpa_ptr diagonal, fpa_srcptr own)
{
    const size_t rows = fpa_rows(own);
    require(
        fpa_init_view2(diagonal, own, rows ? team_rank() : 0, rows, (ptrdiff_t)(fpa_cols(own) + team_size()), 1, 0));
}

/* Gathers a distributed column into a plain array on every rank. */
static void collect_vector(fpa_ptr vector, fpa_srcptr own)
{
    fpa_t column;
    require(fpa_init_transpose(column, vector));
    collect_rows(column, own, 0, true);
    fpa_clear(column);
}

void solver_init(struct solver *solver, const struct problem *problem, fpa_prec_t prec, bool logs)
{
    const size_t order = problem->order;
    const double start = omp_get_wtime();
    *solver = (struct solver){.order = order, .prec = prec, .logs = logs};
    /* First, so that no time goes into a matrix that cannot be factored. */
    factors_init(&solver->factors, order, prec);
    problem->init_matrix(problem, solver->matrix, prec);
    fpa_t own_diagonal;
    init_own_diagonal(own_diagonal, solver->matrix);
    require(fpa_init(solver->diagonal, order, prec));
    collect_vector(solver->diagonal, own_diagonal);
    fpa_clear(own_diagonal);
    require(fpa_init(solver->x, 1, prec));
    require(fpa_init(solver->vector, order, prec));
    require(fpa_init(solver->spare, order, prec));
    require(fpa_init(solver->scalar, 1, prec));
    mpfr_inits2(prec, solver->shift, solver->low, solver->high, (mpfr_ptr)NULL);
    mpfr_set_inf(solver->low, -1);
    mpfr_set_inf(solver->high, 1);
    restart_vector(solver);
    require(fpa_sync());
    if (logs) log_progress("made the matrix at %ld bits (%.2f s)", prec, omp_get_wtime() - start);
}

void solver_clear(struct solver *solver)
{
    const fpa_ptr arrays[] = {solver->matrix, solver->diagonal, solver->x,
                              solver->vector, solver->spare,    solver->scalar};
    for (size_t i = 0; i < sizeof arrays / sizeof(fpa_ptr); i++) fpa_clear(arrays[i]);
    factors_clear(&solver->factors);
    if (solver->key) mpfr_free_str(solver->key);
    mpfr_clears(solver->shift, solver->low, solver->high, (mpfr_ptr)NULL);
}

/* The bounds take every rounding error to be relative. */
static void require_range(void)
{
    unsigned flags = 0;
    require(fpa_get_flags(&flags));
    if (flags & (FPA_FLAG_UNDERFLOW | FPA_FLAG_OVERFLOW))
        fail("the entries are so large or so small that the computation leaves the range of exponents");
}

static void keep_solver(struct archive *archive, void *context)
{
    struct solver *solver = context;
    require_range(); /* flags are not saved */
    keep_journal(archive, solver->key, &solver->factors);
}

static void set_shifted_matrix(struct solver *solver)
{
    fpa_t own_diagonal, shifted;
    init_own_diagonal(own_diagonal, solver->factors.own);
    require(fpa_init_matrix(shifted, fpa_rows(own_diagonal), 1, solver->prec));
    require(fpa_set(solver->factors.own, solver->matrix, FPA_RNDN));
    require(fpa_mul_2si(shifted, own_diagonal, margin_exponent(solver), FPA_RNDN));
    require((solver->adds_margin ? fpa_add : fpa_sub)(shifted, own_diagonal, shifted, FPA_RNDN));
    require(fpa_sub(own_diagonal, shifted, solver->x, FPA_RNDN));
    fpa_clear(own_diagonal);
    fpa_clear(shifted);
    solver->factors.progress[0] = solver->factors.progress[1] = 0;
}

/* Does the last factorisation, or what a checkpoint has left of it. If it fails, the pivots become NaN. */
static void make_factors(struct solver *solver)
{
    set_shifted_matrix(solver);
    recall_factors(solver->key, &solver->factors);
    if (!factorise(&solver->factors, (struct state){keep_solver, solver})) require(fpa_set_nan(solver->factors.pivots));
    require_range();
    solver->has_factors = true;
}

/* Returns whether all pivots are positive. */
static bool factor(struct solver *solver, mpfr_srcptr x, bool adds_margin)
{
    require(fpa_clear_flags());
    require(fpa_set_at(solver->x, 0, x, FPA_RNDN));
    solver->adds_margin = adds_margin;
    solver->has_factors = false;
    if (solver->key) mpfr_free_str(solver->key);
    if (mpfr_asprintf(&solver->key, "order %zu, %ld bits, margin %c2^%ld, shift %Ra", solver->order, solver->prec,
                      adds_margin ? '+' : '-', margin_exponent(solver), x) < 0)
        fail("too little memory");
    if (!recall(solver->key, solver->factors.pivots)) {
        make_factors(solver);
        note(solver->key, solver->factors.pivots);
    }
    solver->factorisations++;
    mpfr_set_nan(solver->shift);
    MPFR_DECL_INIT(pivot, 2);
    require(fpa_get_at(pivot, solver->factors.pivots, 0, FPA_RNDZ));
    return !mpfr_nan_p(pivot);
}

bool factor_at(struct solver *solver, mpfr_srcptr x)
{
    const double start = omp_get_wtime();
    mpfr_t shift;
    mpfr_init2(shift, solver->prec);
    mpfr_set(shift, x, MPFR_RNDU);
    const bool is_positive = factor(solver, shift, false);
    if (is_positive) {
        mpfr_set(solver->shift, shift, MPFR_RNDN);
        mpfr_max(solver->low, solver->low, shift, MPFR_RNDN);
    } else {
        mpfr_min(solver->high, solver->high, shift, MPFR_RNDN);
    }
    /* The shift is an unconfirmed estimate, so its digits stay out of the log. */
    const char *where = mpfr_zero_p(shift) ? "no shift" : "a shift";
    if (solver->logs)
        log_progress("factorisation %u, with %s: %s pivots are positive (%.2f s)", solver->factorisations, where,
                     is_positive ? "all" : "not all", omp_get_wtime() - start);
    mpfr_clear(shift);
    return is_positive;
}

bool factor_at_zero(struct solver *solver)
{
    MPFR_DECL_INIT(zero, MPFR_PREC_MIN);
    mpfr_set_zero(zero, 1);
    return factor_at(solver, zero);
}

bool is_indefinite(struct solver *solver)
{
    MPFR_DECL_INIT(zero, MPFR_PREC_MIN);
    mpfr_set_zero(zero, 1);
    return !factor(solver, zero, true);
}

static void get_dot(struct solver *solver, mpfr_ptr dot, fpa_srcptr a, fpa_srcptr b, fpa_rm_t rnd)
{
    require(fpa_dot(solver->scalar, a, b, rnd));
    require(fpa_get_at(dot, solver->scalar, 0, rnd));
    require_range();
}

static void solve(struct solver *solver, fpa_ptr b)
{
    char *key = NULL;
    const uint32_t checksum = keeps_checkpoints() ? checksum_of_array(b) : 0;
    if (asprintf(&key, "%s, solve %u of %08" PRIx32, solver->key, solver->solves++, checksum) < 0)
        fail("too little memory");
    if (!recall(key, b)) {
        if (!solver->has_factors) make_factors(solver);
        checkpoint_poll((struct state){keep_solver, solver});
        solve_by_factors(&solver->factors, b);
        require_range();
        note(key, b);
    }
    free(key);
}

/* Inverse iteration for A y = mu diag(A) y, whose least mu is 2^-loss. */
double measure_loss(struct solver *solver)
{
    const double start = omp_get_wtime();
    fpa_ptr y = solver->vector, right_side = solver->spare;
    MPFR_DECL_INIT(form, 64);
    MPFR_DECL_INIT(ratio, 64);
    require(fpa_sqrt(right_side, solver->diagonal, FPA_RNDN));
    require(fpa_mul(right_side, right_side, y, FPA_RNDN));
    for (int step = 0; step < LOSS_STEPS; step++) {
        require(fpa_set(y, right_side, FPA_RNDN));
        solve(solver, y);
        get_dot(solver, form, y, right_side, FPA_RNDN);
        require(fpa_mul(right_side, solver->diagonal, y, FPA_RNDN));
    }
    get_dot(solver, ratio, y, right_side, FPA_RNDN);
    mpfr_div(ratio, ratio, form, MPFR_RNDN);
    mpfr_log2(ratio, ratio, MPFR_RNDN);
    /* fmin ignores a NaN, which means that rounding errors have left no correct bit. */
    const double loss = fmax(0, fmin(mpfr_get_d(ratio, MPFR_RNDN), (double)solver->prec));
    restart_vector(solver);
    if (solver->logs) log_progress("the matrix loses about %.0f bits (%.2f s)", loss, omp_get_wtime() - start);
    return loss;
}

void restart_vector(struct solver *solver)
{
    require(fpa_urandom(solver->vector, solver->seed++));
    /* Centred, since the eigenvector's entries often have a sum near 0. */
    require(fpa_fill_d(solver->scalar, 0.5, FPA_RNDN));
    require(fpa_sub(solver->vector, solver->vector, solver->scalar, FPA_RNDN));
}

void improve_vector(struct solver *solver, mpfr_ptr estimate)
{
    fpa_ptr y = solver->spare;
    mpfr_t square;
    mpfr_init2(square, solver->prec);
    require(fpa_set(y, solver->vector, FPA_RNDN));
    solve(solver, y);
    get_dot(solver, estimate, y, solver->vector, FPA_RNDN);
    get_dot(solver, square, y, y, FPA_RNDN);
    mpfr_div(estimate, estimate, square, MPFR_RNDN);
    mpfr_add(estimate, estimate, solver->shift, MPFR_RNDN);
    require(fpa_mul_2si(solver->vector, y, -mpfr_get_exp(square) / 2, FPA_RNDN));
    mpfr_clear(square);
}

/* With u = 2^-prec and |a_ij| <= sqrt(a_ii a_jj), the errors of the entries and of A v move v^T A v by at most
 * 3 u (sum of |v_i| sqrt(a_ii))^2 <= 3 u n v^T diag(A) v, to first order. The margin is 12 times that or more. */
void bound_above(struct solver *solver, mpfr_ptr bound)
{
    const double start = omp_get_wtime();
    fpa_srcptr v = solver->vector;
    fpa_t column;
    mpfr_t term;
    mpfr_init2(term, solver->prec);
    require(fpa_init_matrix(column, fpa_rows(solver->matrix), 1, solver->prec));
    require(fpa_dot(column, solver->matrix, v, FPA_RNDN));
    collect_vector(solver->spare, column);
    get_dot(solver, bound, v, solver->spare, FPA_RNDU);

    require(fpa_mul(solver->spare, solver->diagonal, v, FPA_RNDN));
    get_dot(solver, term, v, solver->spare, FPA_RNDU);
    mpfr_mul_2si(term, term, margin_exponent(solver), MPFR_RNDU);
    mpfr_add(bound, bound, term, MPFR_RNDU);

    get_dot(solver, term, v, v, FPA_RNDD);
    mpfr_div(bound, bound, term, MPFR_RNDU);
    fpa_clear(column);
    mpfr_clear(term);
    if (solver->logs)
        log_progress("bounded the eigenvalue from above, by a vector with checksum %08" PRIx32 " (%.2f s)",
                     checksum_of_array(v), omp_get_wtime() - start);
}
