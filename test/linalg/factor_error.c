/* Factorisations and solves of random matrices keep to the standard bounds on their backward error. */
#include <stdlib.h>

#include "harness/linalg/factors.h"
#include "harness/linalg/placed.h"

enum { SPARE_BITS = 64, SIZE_BITS = 53, SOME_COLUMNS = 11 };

static const struct job {
    size_t order;
    fpa_prec_t prec;
} jobs[] = {{1, 100},   {2, 100},   {15, 53},   {16, 128},  {17, 100},   {33, 100}, {70, 100},
            {35, 1024}, {20, 4096}, {130, 256}, {333, 256}, {270, 1024}, {520, 100}};

static size_t job_count(void)
{
    return settings.backend == ON_EMULATOR || settings.effort == 0 ? 7 : on_gpu() ? LENGTH(jobs) : LENGTH(jobs) - 3;
}

static struct matrix sizes_of(struct matrix m)
{
    const struct matrix sizes = new_matrix(m.rows, m.cols, SIZE_BITS);
    for (size_t i = 0; i < count_of(m); i++) mpfr_abs(sizes.values[i], m.values[i], MPFR_RNDU);
    return sizes;
}

static void multiply_into(struct matrix *right, struct matrix left)
{
    const struct matrix product = plain_product(left, *right, right->prec);
    free_matrix(*right);
    *right = product;
}

/* |target - F1 F2 ... x| <= roundings 2^-prec |F1| |F2| ... |x|, entry by entry. */
static void expect_small_residual(struct matrix target, const struct matrix *factors, size_t count, struct matrix x,
                                  size_t roundings, const char *what)
{
    struct matrix value = new_matrix(x.rows, x.cols, target.prec + SPARE_BITS), bound = sizes_of(x);
    for (size_t i = 0; i < count_of(x); i++) mpfr_set(value.values[i], x.values[i], MPFR_RNDN);
    for (size_t n = count; n-- > 0;) {
        const struct matrix sizes = sizes_of(factors[n]);
        multiply_into(&value, factors[n]);
        multiply_into(&bound, sizes);
        free_matrix(sizes);
    }
    for (size_t i = 0; i < count_of(target); i++) {
        mpfr_ptr error = value.values[i], most = bound.values[i];
        mpfr_sub(error, error, target.values[i], MPFR_RNDN);
        mpfr_abs(error, error, MPFR_RNDN);
        mpfr_mul_ui(most, most, roundings, MPFR_RNDU);
        mpfr_div_2si(most, most, target.prec, MPFR_RNDU);
        EXPECT(mpfr_number_p(most) && mpfr_lessequal_p(error, most),
               "%s, order %zu, %ld bits: the residual at (%zu, %zu) is %.3Re, over %.3Re", what, target.rows,
               target.prec, i / target.cols, i % target.cols, error, most);
    }
    free_matrix(value);
    free_matrix(bound);
}

/* Returns how many there are. */
static size_t unpack(struct matrix *factors, enum factorisation method, struct matrix stored)
{
    const unsigned left = method == CHOLESKY ? 0 : FPA_UNIT;
    size_t count = 0;
    factors[count++] = triangle_of(stored, left);
    if (method == LDL) {
        const struct matrix lower = triangle_of(stored, 0);
        factors[count++] = triangle_of(lower, FPA_UPPER);
        free_matrix(lower);
    }
    factors[count++] = triangle_of(stored, method == LU ? FPA_UPPER : left | FPA_TRANSPOSE);
    return count;
}

/* Random entries leave no pivot in doubt. */
static void expect_plain_pivots(struct matrix original, const size_t *pivots)
{
    const struct matrix a = copy_of(original);
    for (size_t k = 0; k < a.rows; k++) {
        size_t best = k;
        for (size_t i = k + 1; i < a.rows; i++)
            if (mpfr_cmpabs(entry(a, i, k), entry(a, best, k)) > 0) best = i;
        EXPECT(pivots[k] == best, "order %zu: pivot %zu is %zu, not %zu", a.rows, k, pivots[k], best);
        swap_rows(a, k, best);
        for (size_t i = k + 1; i < a.rows; i++) {
            mpfr_div(entry(a, i, k), entry(a, i, k), entry(a, k, k), MPFR_RNDN);
            mpfr_neg(entry(a, i, k), entry(a, i, k), MPFR_RNDN);
            for (size_t j = k + 1; j < a.cols; j++)
                mpfr_fma(entry(a, i, j), entry(a, i, k), entry(a, k, j), entry(a, i, j), MPFR_RNDN);
        }
    }
    free_matrix(a);
}

static void expect_pivoting(struct matrix a, struct matrix stored, const size_t *pivots)
{
    if (a.rows < 200) expect_plain_pivots(a, pivots);
    for (size_t i = 0; i < a.rows; i++) {
        EXPECT(pivots[i] >= i && pivots[i] < a.rows, "order %zu: pivot %zu is %zu", a.rows, i, pivots[i]);
        for (size_t j = 0; j < i; j++)
            EXPECT(mpfr_cmpabs_ui(entry(stored, i, j), 1) <= 0, "order %zu: L(%zu, %zu) is over 1", a.rows, i, j);
    }
}

/* Also gives a its upper triangle. */
static void expect_symmetric_form(struct matrix a, struct matrix stored, size_t negative_pivots)
{
    size_t negatives = 0;
    for (size_t i = 0; i < a.rows; i++) {
        negatives += mpfr_sgn(entry(stored, i, i)) < 0;
        for (size_t j = i + 1; j < a.cols; j++) {
            EXPECT(mpfr_nan_p(entry(stored, i, j)), "order %zu: (%zu, %zu) was written", a.rows, i, j);
            mpfr_set(entry(a, i, j), entry(a, j, i), MPFR_RNDN);
        }
    }
    EXPECT(negatives == negative_pivots, "order %zu: %zu pivots are negative, not %zu", a.rows, negatives,
           negative_pivots);
}

/* A wide matrix is checked on some of its columns, and the solve then covers the others. */
static void expect_product_of_factors(struct matrix a, const struct matrix *factors, size_t count, const char *what)
{
    const size_t n = a.rows, width = n > 100 ? SOME_COLUMNS : n;
    const size_t first = random_below(n - width + 1);
    const struct matrix target = block_of(a, 0, first, n, width);
    const struct matrix last = block_of(factors[count - 1], 0, first, n, width);
    expect_small_residual(target, factors, count - 1, last, n + 2, what);
    free_matrix(target);
    free_matrix(last);
}

static void check_factorisation(enum factorisation method, struct job job)
{
    const size_t n = job.order;
    const struct matrix a = random_system(method, n, job.prec), b = random_matrix(n, 1 + random_below(4), job.prec);
    size_t *counts = allocate(n, sizeof *counts);
    struct placed *placed = place(a, random_placement()), *sides = place(b, random_placement());
    CALL(call_factorisation(method, placed->x, counts));
    solve_with_factors(method, sides->x, placed->x, counts);
    const struct matrix stored = read_placed(placed), x = read_placed(sides);

    if (method == LU)
        expect_pivoting(a, stored, counts);
    else
        expect_symmetric_form(a, stored, counts[0]);
    for (size_t i = 0; i < n && method == LU; i++) {
        swap_rows(a, i, counts[i]);
        swap_rows(b, i, counts[i]);
    }
    struct matrix factors[3];
    const size_t count = unpack(factors, method, stored);
    expect_product_of_factors(a, factors, count, factorisation_names[method]);
    expect_small_residual(b, factors, count, x, 2 * n + 2, "a solve with factors");
    const struct matrix ax = plain_product(a, x, job.prec + SPARE_BITS), rounded = copy_of(b);
    for (size_t i = 0; i < count_of(b); i++) mpfr_set(rounded.values[i], ax.values[i], MPFR_RNDN);
    expect_small_residual(rounded, factors, count, x, n + 4, "the matrix and its factors, times the solution");

    const struct matrix all[] = {a, b, stored, x, ax, rounded};
    for (size_t i = 0; i < LENGTH(all); i++) free_matrix(all[i]);
    for (size_t i = 0; i < count; i++) free_matrix(factors[i]);
    free_placed(placed);
    free_placed(sides);
    free(counts);
}

/* The triangle has a precision of its own. */
static void check_triangular(unsigned how, struct job job)
{
    const size_t n = job.order;
    const struct matrix t = random_triangle(how, n, how % 3 ? job.prec : job.prec - 30);
    const struct matrix b = random_matrix(n, 1 + random_below(3), job.prec);
    struct placed *matrix = place(t, random_placement()), *sides = place(b, random_placement());
    CALL(fpa_solve_triangular(sides->x, matrix->x, how));
    expect_placed(matrix, t, "the triangle after a solve");
    const struct matrix x = read_placed(sides), triangle = triangle_of(t, how);
    char what[32];
    (void)snprintf(what, sizeof what, "a solve with how = %u", how);
    expect_small_residual(b, &triangle, 1, x, n + 1, what);
    const struct matrix all[] = {t, b, x, triangle};
    for (size_t i = 0; i < LENGTH(all); i++) free_matrix(all[i]);
    free_placed(matrix);
    free_placed(sides);
}

START_TEST(residuals_are_within_the_backward_error)
{
    for (size_t i = 0; i < job_count(); i++) {
        if (!in_shard(i)) continue;
        random_restart(i);
        for (enum factorisation method = LDL; method < FACTORISATIONS; method++) check_factorisation(method, jobs[i]);
        for (unsigned how = 0; how < HOWS; how++)
            if (jobs[i].order < 200 || how % 4 == i % 4) check_triangular(how, jobs[i]);
    }
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, residuals_are_within_the_backward_error);
}
