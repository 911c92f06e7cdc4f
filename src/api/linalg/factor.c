/* Cholesky, LDL^T and LU, by recursion on the columns: factor the left half, take it out of the right half with one
 * large product, and factor that. leaf.c has the end of the recursion.
 * Every step spans all the rows from the diagonal down, so the number of calls does not depend on their height. */
#include "api/check.h"
#include "api/linalg/calls.h"
#include "api/linalg/steps.h"
#include "api/range.h"
#include "api/stale.h"
#include "ir/transfer.h"

/* The host looks at the pivots after this many columns. Until then a bad one only spreads special values. */
enum { UNCHECKED_COLUMNS = 256 };

struct factoring;

struct factorisation {
    /* Takes columns first to middle - 1, which are finished, out of those from there to end - 1. */
    fpa_status_t (*update)(const struct factoring *f, size_t first, size_t middle, size_t end);

    /* Finishes columns first to end - 1, which are a leaf, and leaves their pivots on the diagonal. */
    fpa_status_t (*leaf)(const struct factoring *f, size_t first, size_t end);
    enum diagonal_rule rule;
};

struct factoring {
    const struct factorisation *method;
    struct matrix a;
    struct fpa_array work; /* a row: Cholesky's roots, LDL's products of L and D, or LU's distances to its pivots */
    size_t checked, negatives;
};

/* Columns first to end - 1, from `row` down. */
static struct matrix columns(const struct factoring *f, size_t row, size_t first, size_t end)
{
    return fpi_submatrix(f->a, row, first, fpi_height(&f->a) - row, end - first);
}

static fpa_status_t update_cholesky(const struct factoring *f, size_t first, size_t middle, size_t end)
{
    const struct matrix beside = fpi_submatrix(f->a, middle, first, end - middle, middle - first);
    return fpi_subtract_product(columns(f, middle, middle, end), columns(f, middle, first, middle),
                                fpi_transpose(beside), true);
}

/* The roots stay apart until the end, since that of a negative pivot would hide what was wrong with it. */
static fpa_status_t leaf_of_cholesky(const struct factoring *f, size_t first, size_t end)
{
    const struct matrix x = columns(f, first, first, end);
    return fpi_run_leaf(LEAF_CHOLESKY, x, x, fpi_block(f->work, 0, first, 1, end - first));
}

static fpa_status_t update_ldl(const struct factoring *f, size_t first, size_t middle, size_t end)
{
    const struct matrix l = fpi_submatrix(f->a, middle, first, end - middle, middle - first);
    const struct matrix d = fpi_diagonal(f->a, first, middle - first);
    const struct fpa_array scaled = {.storage = f->work.storage, .shape = fpi_dense(l.part->shape)};
    FPI_TRY(fpi_queue(
        OP_MUL, FPA_RNDN,
        (struct operand[]){fpi_array_operand(&scaled), fpi_array_operand(l.part), fpi_array_operand(d.part)}));
    return fpi_subtract_product(columns(f, middle, middle, end), columns(f, middle, first, middle),
                                fpi_real_matrix(fpi_transposed(scaled)), true);
}

static fpa_status_t leaf_of_ldl(const struct factoring *f, size_t first, size_t end)
{
    const struct matrix x = columns(f, first, first, end);
    const struct fpa_array square = fpi_block(x.part[0], 0, 0, end - first, end - first);
    const struct fpa_array scaled = {.storage = f->work.storage, .shape = fpi_dense(square.shape)};
    return fpi_run_leaf(LEAF_LDL, x, fpi_real_matrix(scaled), x.part[0]);
}

static fpa_status_t update_lu(const struct factoring *f, size_t first, size_t middle, size_t end)
{
    const struct matrix u = fpi_submatrix(f->a, first, middle, middle - first, end - middle);
    FPI_TRY(fpi_solve_lower(u, fpi_submatrix(f->a, first, first, fpi_height(&u), fpi_height(&u)), true));
    return fpi_subtract_product(columns(f, middle, middle, end), columns(f, middle, first, middle), u, false);
}

/* Whole rows are exchanged, so none is left to do later. */
static fpa_status_t leaf_of_lu(const struct factoring *f, size_t first, size_t end)
{
    const struct matrix x = columns(f, first, first, end);
    const struct fpa_array distances = fpi_block(f->work, 0, first, 1, end - first);
    FPI_TRY(fpi_run_leaf(LEAF_LU, x, x, distances));
    FPI_TRY(fpi_swap_rows(columns(f, first, 0, first), distances));
    return fpi_swap_rows(columns(f, first, end, fpi_width(&f->a)), distances);
}

static const struct factorisation CHOLESKY = {update_cholesky, leaf_of_cholesky, POSITIVE_PIVOTS};
static const struct factorisation LDL = {update_ldl, leaf_of_ldl, REGULAR_PIVOTS};
static const struct factorisation LU = {update_lu, leaf_of_lu, REGULAR_PIVOTS};

/* NOLINTNEXTLINE(misc-no-recursion): the columns are halved */
static fpa_status_t factor(struct factoring *f, size_t first, size_t end)
{
    if (end - first > LEAF) {
        const size_t middle = first + fpi_first_half(end - first);
        FPI_TRY(factor(f, first, middle));
        FPI_TRY(f->method->update(f, first, middle, end));
        return factor(f, middle, end);
    }
    if (end > first) FPI_TRY(f->method->leaf(f, first, end));
    if (end - f->checked < UNCHECKED_COLUMNS && end < fpi_width(&f->a)) return FPA_OK;
    FPI_TRY(fpi_check_diagonal("a", f->a, f->checked, end, f->method->rule, &f->negatives));
    f->checked = end;
    return FPA_OK;
}

static fpa_status_t check_matrix(struct given_matrix a)
{
    FPI_TRY(fpi_check_array("a", a.re, FORMAT_REAL));
    FPI_TRY(fpi_check_writable("a", a.re->array));
    FPI_TRY(fpi_check_no_range("a", a.re->array, "a factorisation"));
    if (a.im) FPI_TRY(fpi_check_no_range("a", a.im->array, "a factorisation"));
    return fpi_check_square("a", a.re->array);
}

fpa_status_t fpi_cholesky(struct given_matrix a)
{
    FPI_TRY(check_matrix(a));
    struct factoring f = {.method = &CHOLESKY, .a = fpi_matrix_of(a.re, a.im)};
    const struct matrix diagonal = fpi_diagonal(f.a, 0, fpi_height(&f.a));
    FPI_TRY(fpi_array_like(&f.work, diagonal.part, false));
    fpa_status_t status = factor(&f, 0, fpi_width(&f.a));
    if (status == FPA_OK) status = fpi_copy(diagonal.part, &f.work);
    fpi_array_release(&f.work);
    if (status != FPA_OK || !a.im) return status;
    const struct operand zero = fpi_constant_operand(FORMAT_UINT64, &(uint64_t){0});
    return fpi_queue(OP_SET, FPA_RNDN, (struct operand[]){fpi_array_operand(&diagonal.part[1]), zero});
}

fpa_status_t fpa_cholesky(fpa_ptr a)
{
    return fpi_report_write(__func__, fpi_cholesky((struct given_matrix){a, NULL}), a);
}

static fpa_status_t ldl(fpa_srcptr a, size_t *negative_pivots)
{
    FPI_TRY(check_matrix((struct given_matrix){a, NULL}));
    struct factoring f = {.method = &LDL, .a = fpi_real_matrix(*a->array)};
    /* An update's two sides are at most the order together, so their product is at most a quarter of the matrix. */
    const size_t quarter = fpi_count(a->array) / 4;
    const size_t square = (size_t)LEAF * LEAF;
    FPI_TRY(
        fpi_array_create(&f.work, FORMAT_REAL, a->array->storage->prec, fpi_row(quarter > square ? quarter : square)));
    const fpa_status_t status = factor(&f, 0, fpi_width(&f.a));
    if (status == FPA_OK && negative_pivots) *negative_pivots = f.negatives;
    fpi_array_release(&f.work);
    return status;
}

fpa_status_t fpa_ldl(fpa_ptr a, size_t *negative_pivots)
{
    const fpa_status_t status = ldl(a, negative_pivots);
    if (fpi_must_blank(status) && negative_pivots) *negative_pivots = 0;
    return fpi_report_write(__func__, status, a);
}

static unsigned read_pivots(void *pivots, size_t first, size_t end, const struct place *host)
{
    const int64_t *distances = host->values;
    for (size_t i = first; i < end; i++) ((size_t *)pivots)[i] = i + (size_t)distances[i - first];
    return 0;
}

static fpa_status_t lu(struct given_matrix a, size_t *pivots)
{
    FPI_TRY(check_matrix(a));
    struct factoring f = {.method = &LU, .a = fpi_matrix_of(a.re, a.im)};
    FPI_TRY(fpi_check_buffer("pivots", pivots, fpi_height(&f.a)));
    FPI_TRY(fpi_array_create(&f.work, FORMAT_INT64, 0, fpi_row(fpi_height(&f.a))));
    fpa_status_t status = factor(&f, 0, fpi_width(&f.a));
    if (status == FPA_OK) status = fpi_download(&f.work, read_pivots, pivots);
    fpi_array_release(&f.work);
    return status;
}

fpa_status_t fpi_lu(struct given_matrix a, size_t *pivots)
{
    const fpa_status_t status = lu(a, pivots);
    if (fpi_blank_count(status, pivots, a.re, FORMAT_REAL) > 0 && fpi_least_rank(&a.re->array->shape) <= 2 &&
        fpi_rows(a.re->array) == fpi_cols(a.re->array))
        fpi_blank(pivots, FORMAT_UINT64, fpi_rows(a.re->array));
    return status;
}

fpa_status_t fpa_lu(fpa_ptr a, size_t *pivots)
{
    return fpi_report_write(__func__, fpi_lu((struct given_matrix){a, NULL}, pivots), a);
}
