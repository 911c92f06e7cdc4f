/* The trials of factorisations and solves. They are checked by their residuals. */
#include <errno.h>
#include <stdlib.h>

#include "harness/fail.h"
#include "harness/timing.h"
#include "linalg/matrix_data.h"
#include "linalg/matrix_trial.h"

/* A residual of n terms may be 2^SLACK_BITS n 2^-prec times the sum of their sizes. */
enum { SLACK_BITS = 6 };

/* Random entries are under this. */
static const double ENTRY_BOUND = 1 << 15;

struct system {
    enum factor_trial trial;
    size_t order;
    fpa_prec_t bits;
    struct matrix a, b;
    fpa_t factors, solution;
    size_t *pivots;
};

size_t factor_multiply_adds(enum factor_trial trial, size_t order)
{
    if (is_solve(trial)) return order * order * (trial == LU_SOLVE ? 1 : order);
    return (order * order * order - 1) / (trial == LU_FACTORS ? 3 : 6) + 1;
}

static void run_system(const void *context)
{
    struct system *s = (struct system *)context;
    if (is_solve(s->trial)) {
        require(fpa_set(s->solution, s->b.array, FPA_RNDN));
        require(fpa_lu_solve(s->solution, s->factors, s->pivots));
        return;
    }
    require(fpa_set(s->factors, s->a.array, FPA_RNDN));
    require(s->trial == LU_FACTORS    ? fpa_lu(s->factors, s->pivots)
            : s->trial == LDL_FACTORS ? fpa_ldl(s->factors, NULL)
                                      : fpa_cholesky(s->factors));
}

/* Elements first, first + step, and so on. */
static void fetch(mpfr_t *numbers, fpa_srcptr x, size_t first, size_t count, size_t step)
{
    fpa_t view;
    require(fpa_init_view(view, x, first, count, (ptrdiff_t)step));
    require(fpa_get_mpfr(numbers, view, FPA_RNDN));
    fpa_clear(view);
}

/* `target` is to be the sum of the first `count` products of three numbers. The third of each is 1 but in LDL. */
struct equation {
    mpfr_t *factors[3];
    mpfr_t target;
    size_t count;
};

/* The row of the matrix that the exchanges brought to row i. */
static size_t original_row(const struct system *s, size_t i)
{
    for (size_t t = s->order; t-- > 0;) i = i == t ? s->pivots[t] : i == s->pivots[t] ? t : i;
    return i;
}

static void fetch_equation(struct equation *e, const struct system *s, size_t i, size_t j)
{
    const size_t n = s->order;
    if (is_solve(s->trial)) {
        const size_t sides = s->trial == LU_SOLVE ? 1 : n;
        e->count = n;
        fetch(e->factors[0], s->a.array, i * n, n, 1);
        fetch(e->factors[1], s->solution, j % sides, n, sides);
        fetch(&e->target, s->b.array, i * sides + j % sides, 1, 1);
        return;
    }
    const bool lu = s->trial == LU_FACTORS;
    e->count = (i < j ? i : j) + 1;
    fetch(e->factors[0], s->factors, i * n, e->count, 1);
    fetch(e->factors[1], s->factors, lu ? j : j * n, e->count, lu ? n : 1);
    fetch(&e->target, s->a.array, (lu ? original_row(s, i) : i) * n + j, 1, 1);
    if (s->trial != CHOLESKY_FACTORS && i <= j) mpfr_set_ui(e->factors[0][i], 1, MPFR_RNDN);
    if (s->trial == LDL_FACTORS) {
        mpfr_set_ui(e->factors[1][j], 1, MPFR_RNDN);
        fetch(e->factors[2], s->factors, 0, e->count, n + 1);
    }
}

static bool holds(const struct equation *e, const struct system *s)
{
    mpfr_t term, residual, bound;
    mpfr_inits2(2 * s->bits, term, residual, bound, NULL);
    mpfr_set(residual, e->target, MPFR_RNDN);
    mpfr_set_zero(bound, 1);
    for (size_t t = 0; t < e->count; t++) {
        mpfr_mul(term, e->factors[0][t], e->factors[1][t], MPFR_RNDN);
        mpfr_mul(term, term, e->factors[2][t], MPFR_RNDN);
        mpfr_sub(residual, residual, term, MPFR_RNDN);
        mpfr_abs(term, term, MPFR_RNDN);
        mpfr_add(bound, bound, term, MPFR_RNDN);
    }
    mpfr_mul_ui(bound, bound, e->count, MPFR_RNDN);
    mpfr_mul_2si(bound, bound, SLACK_BITS - s->bits, MPFR_RNDN);
    const bool right = mpfr_number_p(residual) && mpfr_cmpabs(residual, bound) <= 0;
    if (!right)
        mpfr_fprintf(stderr, "%s: a residual at order %zu and %ld bits is %.3Re, which is over %.3Re\n",
                     program_invocation_short_name, s->order, s->bits, residual, bound);
    mpfr_clears(term, residual, bound, NULL);
    return right;
}

static bool residuals_are_small(const struct system *s)
{
    struct equation e;
    mpfr_init2(e.target, s->bits);
    for (int k = 0; k < 3; k++) e.factors[k] = make_numbers(s->order, s->bits);
    for (size_t t = 0; t < s->order; t++) mpfr_set_ui(e.factors[2][t], 1, MPFR_RNDN);
    bool right = true;
    for (size_t n = 0; right && n < CHECKED_ENTRIES; n++) {
        const size_t i = sample_position(n, s->order);
        const size_t j = sample_position(n < 2 ? n : n + CHECKED_ENTRIES, s->order);
        const bool unread = j > i && (s->trial == CHOLESKY_FACTORS || s->trial == LDL_FACTORS);
        fetch_equation(&e, s, unread ? j : i, unread ? i : j);
        right = holds(&e, s);
    }
    for (int k = 0; k < 3; k++) free_numbers(e.factors[k], s->order);
    mpfr_clear(e.target);
    return right;
}

/* By a dominant diagonal. Only the lower triangle is read, so the matrix need not be symmetric. */
static void make_positive_definite(fpa_ptr a)
{
    fpa_t diagonal;
    require(fpa_init_view(diagonal, a, 0, fpa_rows(a), (ptrdiff_t)fpa_rows(a) + 1));
    require(fpa_add_d(diagonal, diagonal, 2 * ENTRY_BOUND * (double)fpa_rows(a), FPA_RNDN));
    fpa_clear(diagonal);
}

static void set_right_sides(struct system *s, const struct values *values)
{
    fpa_clear(s->b.array);
    fpa_clear(s->solution);
    const bool many = s->trial == LU_SOLVE_MANY;
    matrix_init(&s->b, values, many ? s->order : 1, s->order, false);
    require(many ? fpa_init_matrix(s->solution, s->order, s->order, s->bits)
                 : fpa_init(s->solution, s->order, s->bits));
}

void measure_factors(struct measurement measurements[FACTOR_TRIALS], fpa_prec_t bits, size_t order, double budget)
{
    struct data data;
    data_init(&data, RANDOM, bits, square_pool(order), square_pool(order));
    struct system s = {.order = order, .bits = bits, .pivots = allocate(order, sizeof(size_t))};
    matrix_init(&s.a, data_source(&data, FIRST), order, order, false);
    require(fpa_init_matrix(s.factors, order, order, bits));

    for (s.trial = 0; s.trial < FACTOR_TRIALS; s.trial++) {
        if (is_solve(s.trial)) set_right_sides(&s, data_source(&data, SECOND));
        if (s.trial == CHOLESKY_FACTORS) make_positive_definite(s.a.array);
        const double seconds = warm_and_time((struct job){.run = run_system, .context = &s}, budget);
        measurements[s.trial] =
            (struct measurement){factor_multiply_adds(s.trial, order), seconds, residuals_are_small(&s)};
    }
    fpa_clear(s.a.array);
    fpa_clear(s.b.array);
    fpa_clear(s.factors);
    fpa_clear(s.solution);
    free(s.pivots);
    data_clear(&data);
}
