/* Sums, dots and extremes, of a whole array or along some axes. */
#include <math.h>
#include <stdlib.h>

#include "api/call.h"
#include "api/linalg/reduce.h"
#include "api/linalg/steps.h"
#include "api/report.h"
#include "ir/transfer.h"

static fpa_status_t check_axes(const struct shape *r, const char *name, const struct shape *x)
{
    const int axis = fpi_first_misfit(r, x, COL_AXIS);
    if (axis == RANK_MAX) return FPA_OK;
    return FPI_FAIL(FPA_ESHAPE,
                    "r is %s, but %s is %s; r must have 1 on each axis to reduce and agree on the others, and axis %d "
                    "has %zu for %zu",
                    SHAPE_TEXT(r), name, SHAPE_TEXT(x), -1 - axis, r->extent[axis], x->extent[axis]);
}

static struct operands reversed(struct operands x, int axis)
{
    return (struct operands){fpi_reversed(x.r, axis), fpi_reversed(x.a, axis), fpi_reversed(x.b, axis)};
}

/* The axes to reduce, fastest first. Returns their count. */
static int list_term_axes(int *axes, const struct operands *x, bool by_stride)
{
    int count = 0;
    uint64_t distances[RANK_MAX];
    for (int axis = 0; axis < x->a.shape.rank; axis++) {
        if (x->r.shape.extent[axis] != 1) continue;
        distances[axis] = (uint64_t)labs(x->a.shape.stride[axis]) + (uint64_t)labs(x->b.shape.stride[axis]);
        int at = count++;
        for (; by_stride && at > 0 && distances[axes[at - 1]] > distances[axis]; at--) axes[at] = axes[at - 1];
        axes[at] = axis;
    }
    return count;
}

struct reduction fpi_reduction_along(enum reduction_kind kind, struct operands x, fpa_rm_t mode)
{
    const bool any_order = kind != FIND_MAX_ABS && fpi_count(&x.a) > 0;
    int axes[RANK_MAX];
    const int count = list_term_axes(axes, &x, any_order);
    struct shape a = fpi_no_axes();
    struct shape b = a;
    for (const int *axis = axes; axis < axes + count; axis++) {
        if (any_order && x.a.shape.stride[*axis] < 0) x = reversed(x, *axis);
        fpi_add_axis(&a, x.a.shape.extent[*axis], x.a.shape.stride[*axis]);
        fpi_add_axis(&b, x.b.shape.extent[*axis], x.b.shape.stride[*axis]);
    }
    const unsigned term_breaks = fpi_breaks(&a, &a) | fpi_breaks(&b, &a);
    struct reduction reduction = {
        kind, x.r, {x.a, fpi_collapse(&a, &a, term_breaks)}, {x.b, fpi_collapse(&b, &a, term_breaks)}, .mode = mode};

    const struct shape *entries = &x.r.shape;
    const unsigned breaks =
        fpi_breaks(entries, entries) | fpi_breaks(&x.a.shape, entries) | fpi_breaks(&x.b.shape, entries);
    reduction.result.shape = fpi_collapse(entries, entries, breaks);
    reduction.a.starts.shape = fpi_collapse(&x.a.shape, entries, breaks);
    reduction.b.starts.shape = fpi_collapse(&x.b.shape, entries, breaks);
    return reduction;
}

static fpa_status_t reduce_along(enum reduction_kind kind, struct operands x, fpa_rm_t mode)
{
    return fpi_reduce(fpi_reduction_along(kind, x, mode));
}

/* The term that wins meets a tiny one in fpa_max or fpa_min, which keeps its value, and marks it if it is a zero. */
static fpa_status_t set_to_extremes(enum reduction_kind kind, struct operands x, fpa_rm_t mode)
{
    struct operand call[3] = {fpi_array_operand(&x.r), fpi_constant_operand(FORMAT_DOUBLE, &(double){NAN})};
    if (fpi_count(&x.a) == 0) return fpi_queue(OP_SET, mode, call);

    /* With no negative stride, no position that is found is negative. */
    for (int axis = 0; axis < x.a.shape.rank; axis++)
        if (x.a.shape.stride[axis] < 0) x = reversed(x, axis);
    struct fpa_array positions;
    FPI_TRY(fpi_array_create(&positions, FORMAT_INT64, 0, fpi_matrix(2, fpi_count(&x.r))));
    positions.shape = fpi_dense(x.r.shape);
    struct reduction search = fpi_reduction_along(kind, (struct operands){positions, x.a, x.b}, mode);
    struct fpa_array tinies = positions;
    tinies.first = (ptrdiff_t)fpi_count(&x.r);
    search.tinies = (int64_t *)tinies.storage->values + tinies.first;
    call[0] = fpi_array_operand(&x.r);
    call[1] = fpi_indexed_operand(x.a.storage, x.a.first, &x.r.shape, &positions);
    call[2] = fpi_indexed_operand(x.a.storage, x.a.first, &x.r.shape, &tinies);
    fpa_status_t status = fpi_reduce(search);
    if (status == FPA_OK) status = fpi_queue(kind == FIND_MAX ? OP_MAX : OP_MIN, mode, call);
    fpi_array_release(&positions);
    return status;
}

static struct fpa_array broadcast(struct fpa_array x, const struct shape *whole)
{
    x.shape = fpi_broadcast(&x.shape, whole);
    return x;
}

static bool is_column(const struct fpa_array *x)
{
    return fpi_least_rank(&x->shape) == 2 && fpi_cols(x) == 1;
}

static bool is_row(const struct fpa_array *x)
{
    return fpi_least_rank(&x->shape) == 1;
}

static fpa_status_t take_factors(struct operands *x, fpa_srcptr r, fpa_srcptr first, fpa_srcptr second)
{
    FPI_TRY(fpi_check_operand("a", first, FORMAT_REAL));
    FPI_TRY(fpi_check_operand("b", second, FORMAT_REAL));
    struct fpa_array a = *first->array;
    struct fpa_array b = *second->array;
    if ((is_row(&a) && is_column(&b)) || (is_column(&a) && is_row(&b))) {
        if (fpi_count(&a) != fpi_count(&b))
            return FPI_FAIL(FPA_ESHAPE, "a is %s and b is %s; a row and a column are two vectors, and need one length",
                            SHAPE_TEXT(&a.shape), SHAPE_TEXT(&b.shape));
        /* Either shape may be r's, for sums of one term. */
        struct fpa_array *turned = fpi_same_extents(&r->array->shape, &b.shape) ? &a : &b;
        *turned = fpi_transposed(*turned);
    }
    struct shape whole = a.shape;
    fpi_widen(&whole, &b.shape);
    const int axis = fpi_first_misfit(&b.shape, &whole, COL_AXIS);
    if (axis != RANK_MAX)
        return FPI_FAIL(
            FPA_ESHAPE,
            "a is %s and b is %s; they must be vectors of one length, or broadcast together, and axis %d has "
            "%zu and %zu",
            SHAPE_TEXT(&a.shape), SHAPE_TEXT(&b.shape), -1 - axis, a.shape.extent[axis], b.shape.extent[axis]);
    FPI_TRY(fpi_check_size(&whole, PTRDIFF_MAX, "the limit"));
    *x = (struct operands){*r->array, broadcast(a, &whole), broadcast(b, &whole)};
    const char *name = fpi_same_extents(&whole, &a.shape)   ? "a"
                       : fpi_same_extents(&whole, &b.shape) ? "b"
                                                            : "a times b";
    return check_axes(&r->array->shape, name, &whole);
}

fpa_status_t fpi_take_reduction(struct operands *x, enum reduction_kind kind, fpa_srcptr r, fpa_srcptr a, fpa_srcptr b,
                                fpa_rm_t mode)
{
    FPI_TRY(fpi_check_not_recording());
    FPI_TRY(fpi_check_result(r, FORMAT_REAL, mode));
    if (kind == REDUCE_DOT) return take_factors(x, r, a, b);
    FPI_TRY(fpi_check_operand("x", a, FORMAT_REAL));
    const struct fpa_array terms = broadcast(*a->array, &a->array->shape);
    *x = (struct operands){*r->array, terms, terms};
    return check_axes(&r->array->shape, "x", &a->array->shape);
}

static fpa_status_t reduce(enum reduction_kind kind, fpa_srcptr r, fpa_srcptr a, fpa_srcptr b, fpa_rm_t mode)
{
    struct operands x;
    FPI_TRY(fpi_take_reduction(&x, kind, r, a, b, mode));
    if (fpi_count(&x.r) == 0) return FPA_OK;
    FPI_TRY(fpi_begin_apart(&x.r, r->array, &x.a, &x.b, false));
    const bool extremes = kind == FIND_MAX || kind == FIND_MIN;
    FPI_TRY(fpi_end_apart(&x.r, r->array, (extremes ? set_to_extremes : reduce_along)(kind, x, mode)));
    return fpi_confine(r->array, mode);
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
    FPI_TRY(fpi_buffer_as_result(&found, FORMAT_INT64, &number, fpi_row(1)));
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
