/* Triangular solves, by the recursion of the factorisations. Every triangle is seen as a lower one, through a view. */
#include "api/check.h"
#include "api/linalg/calls.h"
#include "api/linalg/steps.h"
#include "api/range.h"
#include "api/stale.h"
#include "ir/transfer.h"

static struct matrix rows_of(struct matrix x, size_t first, size_t count)
{
    return fpi_submatrix(x, first, 0, count, fpi_width(&x));
}

/* NOLINTNEXTLINE(misc-no-recursion): the rows are halved */
fpa_status_t fpi_solve_lower(struct matrix b, struct matrix t, bool unit)
{
    if (fpi_height(&b) > LEAF) {
        const size_t top = fpi_first_half(fpi_height(&b));
        const size_t rest = fpi_height(&b) - top;
        FPI_TRY(fpi_solve_lower(rows_of(b, 0, top), fpi_submatrix(t, 0, 0, top, top), unit));
        FPI_TRY(fpi_subtract_product(rows_of(b, top, rest), fpi_submatrix(t, top, 0, rest, top), rows_of(b, 0, top),
                                     false));
        return fpi_solve_lower(rows_of(b, top, rest), fpi_submatrix(t, top, top, rest, rest), unit);
    }
    return fpi_run_leaf(unit ? LEAF_UNIT_SOLVE : LEAF_SOLVE, fpi_transpose(b), t, b.part[0]);
}

/* b is not empty. */
static fpa_status_t substitute(struct matrix b, struct matrix t, unsigned how)
{
    if (how & FPA_TRANSPOSE) t = fpi_transpose(t);
    const bool lower = !(how & FPA_UPPER) == !(how & FPA_TRANSPOSE);
    return lower ? fpi_solve_lower(b, t, how & FPA_UNIT)
                 : fpi_solve_lower(fpi_reverse(b, ROW_AXIS), fpi_reverse(fpi_reverse(t, COL_AXIS), ROW_AXIS),
                                   how & FPA_UNIT);
}

/* What a public call was given. */
struct system {
    const char *name; /* of the matrix */
    struct matrix b, matrix;
    unsigned how;
    const size_t *pivots;
};

static fpa_status_t take_system(struct system *system, const char *name, struct given_matrix b,
                                struct given_matrix matrix)
{
    FPI_TRY(fpi_check_array("b", b.re, FORMAT_REAL));
    FPI_TRY(fpi_check_writable("b", b.re->array));
    FPI_TRY(fpi_check_no_range("b", b.re->array, "a solve"));
    if (b.im) FPI_TRY(fpi_check_no_range("b", b.im->array, "a solve"));
    FPI_TRY(fpi_check_array(name, matrix.re, FORMAT_REAL));
    FPI_TRY(fpi_check_matrix("b", b.re->array));
    FPI_TRY(fpi_check_square(name, matrix.re->array));
    *system =
        (struct system){.name = name, .b = fpi_matrix_of(b.re, b.im), .matrix = fpi_matrix_of(matrix.re, matrix.im)};
    const size_t n = fpi_height(&system->matrix);
    if (fpi_height(&system->b) == 1 && fpi_width(&system->b) == n) system->b = fpi_transpose(system->b);
    if (fpi_height(&system->b) == n) return FPA_OK;
    return FPI_FAIL(
        FPA_ESHAPE,
        "b is %zu x %zu, but %s is %zu x %zu; b needs as many rows, or is a plain array of as many elements",
        fpi_height(&system->b), fpi_width(&system->b), name, n, n);
}

/* Checks the diagonal, and then takes the steps, on a b that is not empty and shares no element with the matrix. */
static fpa_status_t solve(const struct system *system, fpa_status_t (*steps)(struct matrix b, const struct system *))
{
    if (!(system->how & FPA_UNIT))
        FPI_TRY(
            fpi_check_diagonal(system->name, system->matrix, 0, fpi_height(&system->matrix), REGULAR_DIVISORS, NULL));
    if (fpi_count(system->b.part) == 0) return FPA_OK;
    const struct fpa_array *matrix = system->matrix.part;
    struct matrix apart = system->b;
    fpa_status_t status = FPA_OK;
    int begun = 0;
    while (begun < apart.parts && status == FPA_OK) {
        status = fpi_begin_apart(&apart.part[begun], &system->b.part[begun], matrix, &matrix[apart.parts - 1], true);
        begun += status == FPA_OK;
    }
    if (status == FPA_OK) status = steps(apart, system);
    for (int k = 0; k < begun; k++) status = fpi_end_apart(&apart.part[k], &system->b.part[k], status);
    return status;
}

static fpa_status_t triangular_steps(struct matrix b, const struct system *system)
{
    return substitute(b, system->matrix, system->how);
}

/* conj(T) x = b is T conj(x) = conj(b). */
static fpa_status_t conjugate_steps(struct matrix b, const struct system *system)
{
    const struct operand im[] = {fpi_array_operand(&b.part[1]), fpi_array_operand(&b.part[1])};
    FPI_TRY(fpi_queue(OP_NEG, FPA_RNDN, im));
    FPI_TRY(triangular_steps(b, system));
    return fpi_queue(OP_NEG, FPA_RNDN, im);
}

fpa_status_t fpi_solve_triangular(struct given_matrix b, struct given_matrix t, unsigned how, bool conjugates)
{
    struct system system;
    FPI_TRY(take_system(&system, "t", b, t));
    system.how = how;
    return solve(&system, conjugates ? conjugate_steps : triangular_steps);
}

fpa_status_t fpa_solve_triangular(fpa_ptr b, fpa_srcptr t, unsigned how)
{
    const fpa_status_t status =
        how & ~(FPA_UPPER | FPA_TRANSPOSE | FPA_UNIT)
            ? FPI_FAIL(FPA_EINVAL, "how is %u, but it can only combine FPA_UPPER, FPA_TRANSPOSE and FPA_UNIT", how)
            : fpi_solve_triangular((struct given_matrix){b, NULL}, (struct given_matrix){t, NULL}, how, false);
    return fpi_report_write(__func__, status, b);
}

static fpa_status_t ldl_steps(struct matrix b, const struct system *system)
{
    FPI_TRY(substitute(b, system->matrix, FPA_UNIT));
    FPI_TRY(fpi_divide(b, fpi_transpose(fpi_diagonal(system->matrix, 0, fpi_height(&b)))));
    return substitute(b, system->matrix, FPA_UNIT | FPA_TRANSPOSE);
}

static fpa_status_t ldl_solve(fpa_srcptr b, fpa_srcptr ldl)
{
    struct system system;
    FPI_TRY(take_system(&system, "ldl", (struct given_matrix){b, NULL}, (struct given_matrix){ldl, NULL}));
    return solve(&system, ldl_steps);
}

fpa_status_t fpa_ldl_solve(fpa_ptr b, fpa_srcptr ldl)
{
    return fpi_report_write(__func__, ldl_solve(b, ldl), b);
}

static unsigned write_distances(void *pivots, size_t first, size_t end, const struct place *host)
{
    int64_t *distances = host->values;
    for (size_t i = first; i < end; i++) distances[i - first] = (int64_t)(((const size_t *)pivots)[i] - i);
    return 0;
}

static fpa_status_t lu_steps(struct matrix b, const struct system *system)
{
    struct fpa_array distances;
    FPI_TRY(fpi_array_create(&distances, FORMAT_INT64, 0, fpi_row(fpi_height(&b))));
    fpa_status_t status = fpi_upload(&distances, write_distances, (void *)system->pivots);
    if (status == FPA_OK) status = fpi_swap_rows(b, distances);
    fpi_array_release(&distances);
    FPI_TRY(status);
    FPI_TRY(substitute(b, system->matrix, FPA_UNIT));
    return substitute(b, system->matrix, FPA_UPPER);
}

fpa_status_t fpi_lu_solve(struct given_matrix b, struct given_matrix lu, const size_t *pivots)
{
    struct system system;
    FPI_TRY(take_system(&system, "lu", b, lu));
    const size_t n = fpi_height(&system.matrix);
    FPI_TRY(fpi_check_buffer("pivots", pivots, n));
    for (size_t i = 0; i < n; i++)
        if (pivots[i] < i || pivots[i] >= n)
            return FPI_FAIL(FPA_ESHAPE, "pivots[%zu] is %zu, but it must be a row from %zu to %zu", i, pivots[i], i,
                            n - 1);
    system.pivots = pivots;
    return solve(&system, lu_steps);
}

fpa_status_t fpa_lu_solve(fpa_ptr b, fpa_srcptr lu, const size_t *pivots)
{
    return fpi_report_write(__func__,
                            fpi_lu_solve((struct given_matrix){b, NULL}, (struct given_matrix){lu, NULL}, pivots), b);
}
