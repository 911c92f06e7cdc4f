/* Triangular solves, by the recursion of the factorisations. Every triangle is seen as a lower one, through a view. */
#include "api/check.h"
#include "api/linalg/steps.h"
#include "api/range.h"
#include "api/stale.h"
#include "ir/transfer.h"

static struct fpa_array rows_of(struct fpa_array x, size_t first, size_t count)
{
    return fpi_block(x, first, 0, count, fpi_cols(&x));
}

/* NOLINTNEXTLINE(misc-no-recursion): the rows are halved */
fpa_status_t fpi_solve_lower(struct fpa_array b, struct fpa_array t, bool unit)
{
    if (fpi_rows(&b) > LEAF) {
        const size_t top = fpi_first_half(fpi_rows(&b));
        const size_t rest = fpi_rows(&b) - top;
        FPI_TRY(fpi_solve_lower(rows_of(b, 0, top), fpi_block(t, 0, 0, top, top), unit));
        FPI_TRY(
            fpi_subtract_product(rows_of(b, top, rest), fpi_block(t, top, 0, rest, top), rows_of(b, 0, top), false));
        return fpi_solve_lower(rows_of(b, top, rest), fpi_block(t, top, top, rest, rest), unit);
    }
    return fpi_run_leaf((struct leaf){unit ? LEAF_UNIT_SOLVE : LEAF_SOLVE, fpi_transposed(b), t, .work = b});
}

/* b is not empty. */
static fpa_status_t substitute(struct fpa_array b, struct fpa_array t, unsigned how)
{
    if (how & FPA_TRANSPOSE) t = fpi_transposed(t);
    const bool lower = !(how & FPA_UPPER) == !(how & FPA_TRANSPOSE);
    return lower ? fpi_solve_lower(b, t, how & FPA_UNIT)
                 : fpi_solve_lower(fpi_reversed(b, ROW_AXIS), fpi_reversed(fpi_reversed(t, COL_AXIS), ROW_AXIS),
                                   how & FPA_UNIT);
}

/* What a public call was given. */
struct system {
    const char *name; /* of the matrix */
    struct fpa_array b, matrix;
    unsigned how;
    const size_t *pivots;
};

static fpa_status_t take_system(struct system *system, const char *name, fpa_srcptr b, fpa_srcptr matrix)
{
    FPI_TRY(fpi_check_array("b", b, FORMAT_REAL));
    FPI_TRY(fpi_check_writable("b", b->array));
    FPI_TRY(fpi_check_no_range("b", b->array, "a solve"));
    FPI_TRY(fpi_check_array(name, matrix, FORMAT_REAL));
    FPI_TRY(fpi_check_matrix("b", b->array));
    FPI_TRY(fpi_check_square(name, matrix->array));
    *system = (struct system){.name = name, .b = *b->array, .matrix = *matrix->array};
    const size_t n = fpi_rows(&system->matrix);
    if (fpi_rows(&system->b) == 1 && fpi_cols(&system->b) == n) system->b = fpi_transposed(system->b);
    if (fpi_rows(&system->b) == n) return FPA_OK;
    return FPI_FAIL(
        FPA_ESHAPE,
        "b is %zu x %zu, but %s is %zu x %zu; b needs as many rows, or is a plain array of as many elements",
        fpi_rows(&system->b), fpi_cols(&system->b), name, n, n);
}

/* Checks the diagonal, and then takes the steps, on a b that is not empty and shares no element with the matrix. */
static fpa_status_t solve(const struct system *system, fpa_status_t (*steps)(struct fpa_array b, const struct system *))
{
    if (!(system->how & FPA_UNIT))
        FPI_TRY(fpi_check_diagonal(system->name, system->matrix, 0, fpi_rows(&system->matrix), REGULAR_DIVISORS, NULL));
    if (fpi_count(&system->b) == 0) return FPA_OK;
    struct fpa_array apart;
    FPI_TRY(fpi_begin_apart(&apart, &system->b, &system->matrix, NULL, true));
    return fpi_end_apart(&apart, &system->b, steps(apart, system));
}

static fpa_status_t triangular_steps(struct fpa_array b, const struct system *system)
{
    return substitute(b, system->matrix, system->how);
}

static fpa_status_t solve_triangular(fpa_srcptr b, fpa_srcptr t, unsigned how)
{
    struct system system;
    FPI_TRY(take_system(&system, "t", b, t));
    if (how & ~(FPA_UPPER | FPA_TRANSPOSE | FPA_UNIT))
        return FPI_FAIL(FPA_EINVAL, "how is %u, but it can only combine FPA_UPPER, FPA_TRANSPOSE and FPA_UNIT", how);
    system.how = how;
    return solve(&system, triangular_steps);
}

fpa_status_t fpa_solve_triangular(fpa_ptr b, fpa_srcptr t, unsigned how)
{
    return fpi_report_write(__func__, solve_triangular(b, t, how), b);
}

static fpa_status_t ldl_steps(struct fpa_array b, const struct system *system)
{
    FPI_TRY(substitute(b, system->matrix, FPA_UNIT));
    FPI_TRY(fpi_divide(b, fpi_transposed(fpi_diagonal(system->matrix, 0, fpi_rows(&b)))));
    return substitute(b, system->matrix, FPA_UNIT | FPA_TRANSPOSE);
}

static fpa_status_t ldl_solve(fpa_srcptr b, fpa_srcptr ldl)
{
    struct system system;
    FPI_TRY(take_system(&system, "ldl", b, ldl));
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

static fpa_status_t lu_steps(struct fpa_array b, const struct system *system)
{
    struct fpa_array distances;
    FPI_TRY(fpi_array_create(&distances, FORMAT_INT64, 0, fpi_row(fpi_rows(&b))));
    fpa_status_t status = fpi_upload(&distances, write_distances, (void *)system->pivots);
    if (status == FPA_OK) status = fpi_swap_rows(b, distances);
    fpi_array_release(&distances);
    FPI_TRY(status);
    FPI_TRY(substitute(b, system->matrix, FPA_UNIT));
    return substitute(b, system->matrix, FPA_UPPER);
}

static fpa_status_t lu_solve(fpa_srcptr b, fpa_srcptr lu, const size_t *pivots)
{
    struct system system;
    FPI_TRY(take_system(&system, "lu", b, lu));
    const size_t n = fpi_rows(&system.matrix);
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
    return fpi_report_write(__func__, lu_solve(b, lu, pivots), b);
}
