/* Matrices made from small integer and dyadic factors. No step rounds, so the factors and solutions are known. */
#include <stdlib.h>

#include "harness/linalg/factors.h"
#include "harness/linalg/placed.h"
#include "harness/refusal.h"

enum { PREC = 100 };

struct known {
    enum factorisation method;
    struct matrix full;    /* the matrix, with both triangles */
    struct matrix factors; /* as they must be stored */
    size_t *counts;        /* as call_factorisation must give them */
};

/* Halves of -1 to 1, and ones where an earlier row wins the tie for the pivot. The pivots are drawn first, and then
 * undone from the last, which shows where each row of L was at each step. */
static void draw_pivots(struct matrix l, size_t *pivots)
{
    const size_t n = l.rows;
    size_t *row_at = allocate(n, sizeof *row_at);
    for (size_t i = 0; i < n; i++) row_at[i] = i;
    for (size_t step = n; step-- > 0;) {
        pivots[step] = random_below(4) ? step + random_below(n - step) : step;
        row_at[step] = row_at[pivots[step]];
        row_at[pivots[step]] = step;
        for (size_t at = step; at < n; at++) {
            const long most = at > pivots[step] ? 2 : 1;
            if (at != pivots[step])
                mpfr_set_si_2exp(entry(l, row_at[at], step), random_between(-most, most), -1, MPFR_RNDN);
        }
    }
    free(row_at);
}

/* Pivot `bad` is `bad_value`, if there is such a one. */
static struct known make_known(enum factorisation method, size_t n, size_t bad, long bad_value)
{
    struct known known = {method, .factors = new_matrix(n, n, PREC), .counts = allocate(n, sizeof(size_t))};
    const struct matrix factors = known.factors;
    for (size_t i = 0; i < n * n; i++) mpfr_set_si(factors.values[i], random_between(-4, 4), MPFR_RNDN);
    for (size_t i = 0; i < n; i++) {
        const long size = random_between(1, 9);
        mpfr_set_si(entry(factors, i, i), method == CHOLESKY ? size : size * random_sign(), MPFR_RNDN);
        if (i == bad) mpfr_set_si(entry(factors, i, i), bad_value, MPFR_RNDN);
        if (method == LDL) known.counts[0] += mpfr_sgn(entry(factors, i, i)) < 0;
    }
    if (method == LU) draw_pivots(factors, known.counts);

    const unsigned left_how = method == CHOLESKY ? 0 : FPA_UNIT;
    const struct matrix left = triangle_of(factors, left_how);
    const struct matrix right = triangle_of(factors, method == LU ? FPA_UPPER : left_how | FPA_TRANSPOSE);
    for (size_t i = 0; i < n && method != LU; i++) {
        mpfr_srcptr diagonal = entry(factors, i, i);
        for (size_t j = i; j < n; j++) {
            if (method == LDL) mpfr_mul(entry(right, i, j), entry(right, i, j), diagonal, MPFR_RNDN);
            if (method == CHOLESKY && mpfr_sgn(diagonal) < 0)
                mpfr_neg(entry(right, i, j), entry(right, i, j), MPFR_RNDN);
        }
    }
    known.full = plain_product(left, right, PREC);
    for (size_t i = n; method == LU && i-- > 0;) swap_rows(known.full, i, known.counts[i]);
    free_matrix(left);
    free_matrix(right);
    return known;
}

static void free_known(const struct known *known)
{
    free_matrix(known->full);
    free_matrix(known->factors);
    free(known->counts);
}

/* Zeros may have either sign. */
static void expect_equal(const struct placed *placed, struct matrix expected, const char *what)
{
    const struct matrix got = read_placed(placed);
    for (size_t i = 0; i < count_of(got); i++)
        if (mpfr_zero_p(got.values[i]) && mpfr_zero_p(expected.values[i]))
            mpfr_set(got.values[i], expected.values[i], MPFR_RNDN);
    expect_same_matrix(got, expected, what);
    free_matrix(got);
}

static struct matrix random_integers(size_t rows, size_t cols)
{
    const struct matrix x = new_matrix(rows, cols, PREC);
    for (size_t i = 0; i < rows * cols; i++) mpfr_set_si(x.values[i], random_between(-99, 99), MPFR_RNDN);
    return x;
}

/* One right-hand side is a plain array. */
static void check_solution(const struct known *known, fpa_srcptr factors, size_t sides)
{
    const size_t n = known->full.rows;
    const struct matrix x = random_integers(n, sides), b = plain_product(known->full, x, PREC);
    struct placed *placed = place(sides == 1 ? (struct matrix){1, n, PREC, b.values} : b, random_placement());
    solve_with_factors(known->method, placed->x, factors, known->counts);
    expect_equal(placed, x, "the solution");
    free_placed(placed);
    free_matrix(x);
    free_matrix(b);
}

/* The upper triangle is NaN, or else numbers that would show a store. */
static void check_factors(enum factorisation method, size_t n, bool upper_is_nan)
{
    const struct known known = make_known(method, n, SIZE_MAX, 0);
    const struct matrix a = copy_of(known.full);
    if (method != LU && upper_is_nan) hide_upper_triangle(known.factors);
    for (size_t i = 0; i < n && method != LU; i++)
        for (size_t j = i + 1; j < n; j++) mpfr_set(entry(a, i, j), entry(known.factors, i, j), MPFR_RNDN);

    struct placed *placed = place(a, random_placement());
    size_t *counts = allocate(n, sizeof *counts);
    if (method == LDL) counts[0] = SIZE_MAX;
    CALL(fpa_clear_flags());
    CALL(call_factorisation(method, placed->x, counts));
    for (size_t i = 0; i < (method == LDL ? 1 : n); i++)
        EXPECT(counts[i] == known.counts[i], "%s of order %zu: count or pivot %zu is %zu, not %zu",
               factorisation_names[method], n, i, counts[i], known.counts[i]);
    EXPECT(take_flags() == 0, "%s of order %zu raised a flag", factorisation_names[method], n);
    expect_equal(placed, known.factors, factorisation_names[method]);

    check_solution(&known, placed->x, upper_is_nan ? 1 : n % 4);
    expect_equal(placed, known.factors, "the factors after a solve");
    free(counts);
    free_placed(placed);
    free_matrix(a);
    free_known(&known);
}

START_TEST(exact_factors_and_solutions_are_found)
{
    static const size_t orders[] = {0, 1, 2, 3, 15, 16, 17, 33, 32, 49, 70, 129, 300};
    const size_t count = LENGTH(orders) - (settings.backend == ON_CUDA && settings.effort ? 0 : 2);
    for (enum factorisation method = LDL; method < FACTORISATIONS; method++) {
        if (!in_shard(method)) continue;
        random_restart(method);
        for (size_t i = 0; i < count; i++) {
            check_factors(method, orders[i], i % 2);
            if (orders[i] < 100) check_factors(method, orders[i], !(i % 2));
        }
    }
}
END_TEST

/* ---- Bad pivots ---- */

static void expect_bad_pivot(enum factorisation method, struct matrix a, size_t index)
{
    char word[24];
    (void)snprintf(word, sizeof word, "%zu", index);
    size_t *counts = allocate(a.rows, sizeof *counts);
    struct placed *placed = place(a, random_placement());
    REFUSED_AS(factorisation_names[method], call_factorisation(method, placed->x, counts), FPA_EDOMAIN, word);
    free_matrix(read_placed(placed));
    free_placed(placed);
    free(counts);
}

static void check_singular(enum factorisation method, size_t n, size_t bad)
{
    for (long value = 0; value >= (method == CHOLESKY ? -1 : 0); value--) {
        const struct known known = make_known(method, n, bad, value);
        expect_bad_pivot(method, known.full, bad);
        free_known(&known);
    }
}

/* A diagonal matrix with two bad entries. The first is the one to name. */
static struct matrix bad_diagonal(size_t n, size_t bad, int kind)
{
    const struct matrix a = new_matrix(n, n, PREC);
    for (size_t i = 0; i + 1 < n; i++) mpfr_set_ui(entry(a, i, i), 2 + i, MPFR_RNDN);
    mpfr_ptr pivot = entry(a, bad, bad);
    if (kind == 0) mpfr_set_nan(pivot);
    if (kind == 1) mpfr_set_inf(pivot, random_sign());
    if (kind == 2) set_tiny(pivot, random_sign());
    if (kind == 3) mpfr_set_zero(pivot, random_sign());
    return a;
}

static void check_bad_divisor(struct matrix t, size_t index)
{
    char word[24];
    (void)snprintf(word, sizeof word, "%zu", index);
    size_t *pivots = allocate(t.rows, sizeof *pivots);
    for (size_t i = 0; i < t.rows; i++) pivots[i] = t.rows - 1;
    const struct matrix sides = random_integers(t.rows, 2);
    struct placed *matrix = place(t, random_placement()), *b = place(sides, random_placement());
    REFUSED(fpa_ldl_solve(b->x, matrix->x), FPA_EDOMAIN, word);
    REFUSED(fpa_lu_solve(b->x, matrix->x, pivots), FPA_EDOMAIN, word);
    for (unsigned how = 0; how < FPA_UNIT; how++)
        REFUSED(fpa_solve_triangular(b->x, matrix->x, how), FPA_EDOMAIN, word);
    expect_placed(b, sides, "the right-hand sides of a refused solve");
    free_placed(matrix);
    free_placed(b);
    free_matrix(sides);
    free(pivots);
}

START_TEST(a_bad_pivot_is_named)
{
    static const size_t cases[][2] = {{1, 0}, {5, 0}, {5, 4}, {19, 16}, {40, 15}, {40, 39}, {300, 270}};
    const size_t count = settings.backend == ON_EMULATOR ? LENGTH(cases) - 1 : LENGTH(cases);
    for (enum factorisation method = LDL; method < FACTORISATIONS; method++) {
        if (!in_shard(method)) continue;
        random_restart(method);
        for (size_t i = 0; i < count; i++)
            if (cases[i][0] < 100) check_singular(method, cases[i][0], cases[i][1]);
        for (int kind = 0; kind < 4; kind++) {
            const size_t *chosen = cases[kind == 3 ? count - 1 : (size_t)kind];
            const struct matrix a = bad_diagonal(chosen[0], chosen[1], kind);
            expect_bad_pivot(method, a, chosen[1]);
            if (method == LDL) check_bad_divisor(a, chosen[1]);
            free_matrix(a);
        }
    }
}
END_TEST

/* The right-hand sides are columns of the triangle's own matrix, and the solve must read it first. */
START_TEST(right_hand_sides_may_overlap_the_matrix)
{
    enum { N = 18, SIDES = 2 };
    const struct matrix whole = random_integers(N, N);
    for (size_t i = 0; i < N; i++) mpfr_set_ui(entry(whole, i, i), 3, MPFR_RNDN);
    const struct matrix sides = block_of(whole, 0, 1, N, SIDES);
    struct placed *t = place(whole, random_placement()), *apart = place(sides, OWN_ARRAY);
    fpa_t inside;
    CALL(fpa_init_block(inside, t->x, 0, 1, N, SIDES));
    CALL(fpa_solve_triangular(apart->x, t->x, 0));
    CALL(fpa_solve_triangular(inside, t->x, 0));
    const struct matrix x = read_placed(apart);
    for (size_t i = 0; i < count_of(x); i++) mpfr_swap(entry(whole, i / SIDES, 1 + i % SIDES), x.values[i]);
    expect_placed(t, whole, "a triangle that holds its right-hand sides");
    fpa_clear(inside);
    free_placed(t);
    free_placed(apart);
    free_matrix(x);
    free_matrix(sides);
    free_matrix(whole);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, exact_factors_and_solutions_are_found);
    tcase_add_test(tests, a_bad_pivot_is_named);
    if (in_shard(0)) tcase_add_test(tests, right_hand_sides_may_overlap_the_matrix);
}
