/* Sums, dots and extremes, of a whole array or along an axis. */
#include <math.h>
#include <stdlib.h>

#include "api/call.h"
#include "api/linalg/reduce.h"
#include "api/linalg/steps.h"
#include "api/report.h"
#include "ir/transfer.h"

/* r's shape picks an axis of an array of that shape. */
static fpa_status_t check_axis(const struct fpa_array *r, const char *name, const struct fpa_array *x)
{
    if (fpi_count(r) == 1 || (r->rows == x->rows && r->cols == 1) || (r->rows == 1 && r->cols == x->cols))
        return FPA_OK;
    return FPI_FAIL(FPA_ESHAPE,
                    "r is %zu x %zu, but %s is %zu x %zu; r must have 1 element, or be %zu x 1 for each row, or "
                    "1 x %zu for each column",
                    r->rows, r->cols, name, x->rows, x->cols, x->rows, x->cols);
}

/* x in a shape that it broadcasts to. */
static struct fpa_array stretched(struct fpa_array x, size_t rows, size_t cols)
{
    return (struct fpa_array){x.storage, x.first, rows, cols, x.rows > 1 ? x.row_step : 0, x.cols > 1 ? x.col_step : 0,
                              x.view};
}

static struct operands turned(struct operands x, struct fpa_array (*turn)(struct fpa_array))
{
    return (struct operands){turn(x.r), turn(x.a), turn(x.b)};
}

struct operands fpi_in_storage_order(struct operands x)
{
    if (fpi_count(&x.a) == 0) return x;
    if (x.a.row_step < 0) x = turned(x, fpi_upside_down);
    if (x.a.col_step < 0) x = turned(x, fpi_mirrored);
    const bool across = x.a.row_step + labs(x.b.row_step) < x.a.col_step + labs(x.b.col_step);
    return fpi_count(&x.r) == 1 && across ? turned(x, fpi_transposed) : x;
}

static struct terms terms_of(const struct fpa_array *x, const struct fpa_array *r, bool even)
{
    struct terms terms = {.storage = x->storage, .first = x->first, .steps = {x->row_step, x->col_step}};
    if (r->rows > 1) return (struct terms){x->storage, x->first, x->row_step, 0, {0, x->col_step}};
    if (r->cols > 1) return (struct terms){x->storage, x->first, 0, x->col_step, {0, x->row_step}};
    if (even) {
        terms.steps[0] = 0;
        fpi_array_is_even(x, &terms.steps[1]);
    }
    return terms;
}

struct reduction fpi_reduction_along(enum reduction_kind kind, struct operands x, fpa_rm_t mode)
{
    ptrdiff_t step = 0;
    const bool even = fpi_array_is_even(&x.a, &step) && fpi_array_is_even(&x.b, &step);
    struct reduction reduction = {.kind = kind, .result = x.r, .a = terms_of(&x.a, &x.r, even), .mode = mode};
    if (kind == REDUCE_DOT) reduction.b = terms_of(&x.b, &x.r, even);
    const bool whole = fpi_count(&x.r) == 1;
    reduction.lengths[0] = whole && !even ? x.a.rows : 1;
    reduction.lengths[1] = whole && even ? fpi_count(&x.a) : x.r.cols > 1 ? x.a.rows : x.a.cols;
    return reduction;
}

static fpa_status_t reduce_along(enum reduction_kind kind, struct operands x, fpa_rm_t mode)
{
    return fpi_reduce(fpi_reduction_along(kind, x, mode), &x.a, &x.b);
}

/* The operands are in storage order, so no position that is found is negative. The term that wins meets a tiny one in
 * fpa_max or fpa_min, which keeps its value, and marks it if it is a zero. */
static fpa_status_t set_to_extremes(enum reduction_kind kind, struct operands x, fpa_rm_t mode)
{
    struct operand call[3] = {fpi_array_operand(&x.r), fpi_constant_operand(FORMAT_DOUBLE, &(double){NAN})};
    if (fpi_count(&x.a) == 0) return fpi_queue(OP_SET, mode, call);

    struct fpa_array positions;
    FPI_TRY(fpi_array_create(&positions, FORMAT_INT64, 0, 2 * x.r.rows, x.r.cols));
    positions.rows = x.r.rows;
    struct reduction search = fpi_reduction_along(kind, (struct operands){positions, x.a, x.b}, mode);
    search.tinies = (int64_t *)positions.storage->values + fpi_count(&x.r);
    call[1] = call[2] = fpi_array_operand(
        &(struct fpa_array){.storage = x.a.storage, .first = x.a.first, .rows = x.r.rows, .cols = x.r.cols});
    call[1].positions = positions.storage->values;
    call[2].positions = search.tinies;
    fpa_status_t status = fpi_reduce(search, &x.a, &x.b);
    if (status == FPA_OK) status = fpi_queue(kind == FIND_MAX ? OP_MAX : OP_MIN, mode, call);
    fpi_array_release(&positions);
    return status;
}

static bool stretches_to(const struct fpa_array *x, const struct fpa_array *full)
{
    return (x->rows == full->rows || x->rows == 1) && (x->cols == full->cols || x->cols == 1);
}

static fpa_status_t take_factors(struct operands *x, fpa_srcptr r, fpa_srcptr first, fpa_srcptr second)
{
    FPI_TRY(fpi_check_operand("a", first, FORMAT_REAL));
    FPI_TRY(fpi_check_operand("b", second, FORMAT_REAL));
    struct fpa_array a = *first->array;
    struct fpa_array b = *second->array;
    if ((a.rows == 1 || a.cols == 1) && a.rows == b.cols && a.cols == b.rows) {
        /* A row and a column. Either shape may be r's, for sums of one term. */
        if (r->array->rows == b.rows && r->array->cols == b.cols)
            a = fpi_transposed(a);
        else
            b = fpi_transposed(b);
    }
    const struct fpa_array *full = stretches_to(&b, &a) ? &a : &b;
    if (!stretches_to(&a, full))
        return FPI_FAIL(FPA_ESHAPE,
                        "a is %zu x %zu and b is %zu x %zu; they must be vectors of one length, or one must stretch to "
                        "the other's shape",
                        a.rows, a.cols, b.rows, b.cols);
    *x = (struct operands){*r->array, stretched(a, full->rows, full->cols), stretched(b, full->rows, full->cols)};
    return check_axis(r->array, full == &a ? "a" : "b", full);
}

fpa_status_t fpi_take_reduction(struct operands *x, enum reduction_kind kind, fpa_srcptr r, fpa_srcptr a, fpa_srcptr b,
                                fpa_rm_t mode)
{
    FPI_TRY(fpi_check_not_recording());
    FPI_TRY(fpi_check_result(r, FORMAT_REAL, mode));
    if (kind == REDUCE_DOT) return take_factors(x, r, a, b);
    FPI_TRY(fpi_check_operand("x", a, FORMAT_REAL));
    const struct fpa_array terms = stretched(*a->array, a->array->rows, a->array->cols);
    *x = (struct operands){*r->array, terms, terms};
    return check_axis(r->array, "x", a->array);
}

static fpa_status_t reduce(enum reduction_kind kind, fpa_srcptr r, fpa_srcptr a, fpa_srcptr b, fpa_rm_t mode)
{
    struct operands x;
    FPI_TRY(fpi_take_reduction(&x, kind, r, a, b, mode));
    if (fpi_count(&x.r) == 0) return FPA_OK;
    FPI_TRY(fpi_begin_apart(&x.r, r->array, &x.a, &x.b, false));
    const bool extremes = kind == FIND_MAX || kind == FIND_MIN;
    return fpi_end_apart(&x.r, r->array,
                         (extremes ? set_to_extremes : reduce_along)(kind, fpi_in_storage_order(x), mode));
}

fpa_status_t fpa_sum(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd)
{
    return fpi_report_write(__func__, reduce(REDUCE_SUM, r, x, NULL, rnd), r);
}

fpa_status_t fpa_dot(fpa_ptr r, fpa_srcptr a, fpa_srcptr b, fpa_rm_t rnd)
{
    return fpi_report_write(__func__, reduce(REDUCE_DOT, r, a, b, rnd), r);
}

fpa_status_t fpa_reduce_max(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd)
{
    return fpi_report_write(__func__, reduce(FIND_MAX, r, x, NULL, rnd), r);
}

fpa_status_t fpa_reduce_min(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd)
{
    return fpi_report_write(__func__, reduce(FIND_MIN, r, x, NULL, rnd), r);
}

static fpa_status_t argmax_abs(size_t *index, fpa_srcptr x)
{
    FPI_TRY(fpi_check_array("x", x, FORMAT_REAL));
    FPI_TRY(fpi_check_buffer("index", index, 1));
    if (fpi_count(x->array) == 0) return FPI_FAIL(FPA_ESHAPE, "x has no elements, but it needs at least 1");

    int64_t number = 0;
    struct fpa_array found;
    FPI_TRY(fpi_buffer_as_result(&found, FORMAT_INT64, &number, 1, 1));
    fpa_status_t status = reduce_along(FIND_MAX_ABS, (struct operands){found, *x->array, *x->array}, FPA_RNDN);
    if (status == FPA_OK) status = fpi_buffer_deliver(&found, &number);
    if (status == FPA_OK) *index = (size_t)number;
    fpi_array_release(&found);
    return status;
}

fpa_status_t fpa_argmax_abs(size_t *index, fpa_srcptr x)
{
    const fpa_status_t status = argmax_abs(index, x);
    if (fpi_blank_count(status, index, x, FORMAT_REAL) > 0) *index = 0;
    return fpi_report(__func__, status);
}
