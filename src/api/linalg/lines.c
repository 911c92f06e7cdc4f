/* Running sums, products, norms and sorting. Each call's axes are rearranged into lines, for the back end's sweep. */
#include <mpa.h>

#include "api/call.h"
#include "api/linalg/reduce.h"
#include "api/linalg/steps.h"
#include "core/backend.h"
#include "core/thread.h"
#include "ir/lines.h"

/* x with the axes of `along`, a set of bits, before the others. Returns how many those are. */
static int bring_forward(struct fpa_array *x, unsigned along)
{
    const struct shape old = x->shape;
    x->shape = fpi_no_axes();
    for (unsigned later = 0; later < 2; later++)
        for (int axis = 0; axis < RANK_MAX; axis++)
            if ((along >> axis & 1) != later) fpi_add_axis(&x->shape, old.extent[axis], fpi_stride(&old, axis));
    return __builtin_popcount(along);
}

/* One axis of the first `count`, which step evenly, and then the other axes, joined except at `breaks`. */
static void join_axes(struct fpa_array *x, int count, unsigned breaks)
{
    const struct shape along = fpi_axes_under(&x->shape, count), others = fpi_axes_from(&x->shape, count);
    const struct shape line = fpi_collapsed(&along), starts = fpi_collapse(&others, &others, breaks);
    x->shape = fpi_no_axes();
    fpi_add_axis(&x->shape, line.extent[COL_AXIS], line.stride[COL_AXIS]);
    for (int axis = 0; axis < starts.rank; axis++) fpi_add_axis(&x->shape, starts.extent[axis], starts.stride[axis]);
}

/* r and x are not empty, and share no element. At least one axis is in `along`. */
static fpa_status_t sweep(enum sweep_kind kind, struct fpa_array r, struct fpa_array x, unsigned along, fpa_rm_t mode)
{
    bring_forward(&r, along);
    const int count = bring_forward(&x, along);
    const struct shape line = fpi_axes_under(&x.shape, count);
    struct fpa_array copy = {0};
    if (fpi_collapsed(&line).rank > 1) {
        FPI_TRY(fpi_array_like(&copy, &x, true));
        x = copy;
    }
    const struct shape r_starts = fpi_axes_from(&r.shape, count), x_starts = fpi_axes_from(&x.shape, count);
    const unsigned breaks = fpi_breaks(&r_starts, &r_starts) | fpi_breaks(&x_starts, &x_starts);
    join_axes(&r, count, breaks);
    join_axes(&x, count, breaks);
    fpi_array_touch(&r);
    fpi_array_touch(&x);
    const fpa_status_t status = fpi_backend->sweep(&(struct line_sweep){kind, r, x, mode, fpi_thread.options});
    fpi_array_release(&copy);
    return status;
}

static fpa_status_t sweep_floats(enum sweep_kind kind, const struct fpa_array *r, const struct fpa_array *x,
                                 unsigned along, fpa_rm_t mode)
{
    if (fpi_count(r) == 0) return FPA_OK;
    struct fpa_array apart;
    FPI_TRY(fpi_begin_apart(&apart, r, x, NULL, false));
    FPI_TRY(fpi_end_apart(&apart, r, sweep(kind, apart, *x, along, mode)));
    return fpi_confine(r, mode);
}

static fpa_status_t fold(enum sweep_kind kind, fpa_ptr r, fpa_srcptr x, fpa_rm_t mode)
{
    FPI_TRY(fpi_take_reduction(&(struct operands){0}, REDUCE_SUM, r, x, NULL, mode));
    const uint64_t of_nothing = kind == PRODUCT_OF_LINE;
    if (fpi_count(x->array) == 0)
        return fpi_call_to_array(OP_SET, r, FORMAT_REAL, SOURCES(NUMBER(of_nothing, FORMAT_UINT64)), mode);
    unsigned along = 0;
    for (int axis = 0; axis < RANK_MAX; axis++) along |= (unsigned)(r->array->shape.extent[axis] == 1) << axis;
    if (along != 0) return sweep_floats(kind, r->array, x->array, along, mode);
    return fpi_call_to_array(kind == NORM_OF_LINE ? OP_ABS : OP_SET, r, FORMAT_REAL, SOURCES(ARRAY(x)), mode);
}

fpa_status_t fpa_prod(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd)
{
    return fpi_report_write(__func__, fold(PRODUCT_OF_LINE, r, x, rnd), r);
}

fpa_status_t fpa_norm2(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd)
{
    return fpi_report_write(__func__, fold(NORM_OF_LINE, r, x, rnd), r);
}

/* Checks a call along one axis, and gives that axis as struct shape numbers it. */
static fpa_status_t take_lines(int *axis, const char *name, fpa_srcptr r, enum format format, fpa_srcptr x)
{
    FPI_TRY(fpi_check_array("x", x, FORMAT_REAL));
    if (!r) return FPI_FAIL(FPA_EINVAL, "%s is null", name);
    FPI_TRY(fpi_check_destination(name, r, format));
    FPI_TRY(fpi_take_axis(axis, x->array));
    const struct fpa_array shaped = format == FORMAT_INTEGER ? fpi_reshaped(*r->array, &x->array->shape) : *r->array;
    const struct shape *own = &shaped.shape, *wanted = &x->array->shape;
    if (fpi_same_extents(own, wanted)) return FPA_OK;
    return FPI_FAIL(FPA_ESHAPE, "%s is %s, but x is %s; they need one shape, and axis %d differs", name,
                    SHAPE_TEXT(own), SHAPE_TEXT(wanted), fpi_differing_axis(own, wanted));
}

fpa_status_t fpa_cumsum(fpa_ptr r, fpa_srcptr x, int axis, fpa_rm_t rnd)
{
    fpa_status_t status = take_lines(&axis, "r", r, FORMAT_REAL, x);
    if (status == FPA_OK) status = fpi_check_mode(rnd);
    if (status == FPA_OK) status = sweep_floats(RUNNING_SUM, r->array, x->array, 1U << axis, rnd);
    return fpi_report_write(__func__, status, r);
}

static fpa_status_t sort(const struct fpa_array *r, const struct fpa_array *x, int axis)
{
    if (fpi_count(r) == 0) return FPA_OK;
    struct fpa_array positions;
    FPI_TRY(fpi_array_create(&positions, FORMAT_INT64, 0, r->shape));
    fpa_status_t status = sweep(SORTED_POSITIONS, positions, *x, 1U << axis, FPA_RNDN);
    if (status == FPA_OK) status = fpi_set_from_positions(r, x->storage, &positions, FPA_RNDN);
    fpi_array_release(&positions);
    return status;
}

fpa_status_t fpa_sort(fpa_ptr r, fpa_srcptr x, int axis)
{
    const fpa_status_t status = take_lines(&axis, "r", r, FORMAT_REAL, x);
    return fpi_report_write(__func__, status == FPA_OK ? sort(r->array, x->array, axis) : status, r);
}

static fpa_status_t argsort(const struct fpa_array *flat, const struct fpa_array *x, int axis)
{
    const struct fpa_array shaped = fpi_reshaped(*flat, &x->shape), *index = &shaped;
    if (fpi_count(index) == 0) return FPA_OK;
    const uint64_t last = x->shape.extent[axis] - 1;
    if (index->storage->prec < 64 && last >> index->storage->prec)
        return FPI_FAIL(FPA_ELIMIT, "index has %ld bits, which do not hold the position %lu", index->storage->prec,
                        last);
    struct fpa_array numbers;
    FPI_TRY(fpi_array_create(&numbers, FORMAT_NATURAL, 0, index->shape));
    fpa_status_t status = sweep(SORTED_NUMBERS, numbers, *x, 1U << axis, FPA_RNDN);
    if (status == FPA_OK)
        status =
            fpi_queue(OP_INT_SET, FPA_RNDN, (struct operand[]){fpi_array_operand(index), fpi_array_operand(&numbers)});
    fpi_array_release(&numbers);
    return status;
}

fpa_status_t fpa_argsort(mpa_ptr index, fpa_srcptr x, int axis)
{
    const struct fpa_handle handle = {index ? index->array : NULL};
    fpa_srcptr r = index ? &handle : NULL;
    const fpa_status_t status = take_lines(&axis, "index", r, FORMAT_INTEGER, x);
    return fpi_report_write(__func__, status == FPA_OK ? argsort(handle.array, x->array, axis) : status, r);
}
