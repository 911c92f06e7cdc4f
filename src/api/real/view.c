/* Views. They are made on the host alone. */
#include <stdlib.h>

#include "api/call.h"
#include "api/report.h"
#include "core/thread.h"
#include "ir/overlap.h"
#include "ir/recording.h"
#include "ir/team.h"

static fpa_status_t begin(fpa_ptr v, fpa_srcptr x, enum format format)
{
    if (!v) return FPI_FAIL(FPA_EINVAL, "v is null");
    if (v == x) return FPI_FAIL(FPA_EINVAL, "v and x are one handle, which would lose x");
    v->array = NULL;
    FPI_TRY(fpi_check_kind("x", x, format));
    return x->array->storage->temporary ? FPI_FAIL(FPA_EINVAL, "x is a temporary, which has no elements") : FPA_OK;
}

static fpa_status_t finish(fpa_ptr v, struct fpa_array view)
{
    static _Atomic uint64_t views;
    v->array = malloc(sizeof view);
    if (!v->array) return FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
    view.view = ++views;
    *v->array = view;
    fpi_array_hold(&view);
    return FPA_OK;
}

/* Turns a reach among x's row-major indices into one among its offsets, as the first step on each axis does. */
static void map_reach(struct reach *reach, const struct shape *x)
{
    const size_t first = (size_t)reach->first;
    int64_t *strides = reach->elements.stride;
    reach->first = fpi_offset(x, x, first);
    for (int axis = 0; axis < reach->elements.rank; axis++)
        strides[axis] = fpi_offset(x, x, first + (size_t)strides[axis]) - reach->first;
}

/* Strides through x's indices are strides through its storage if every step changes each of x's coordinates as much as
 * the first step does. That is so if each coordinate, followed without wrapping, stays within its axis. */
static bool can_express(const struct shape *x, const struct reach *wanted)
{
    const struct shape axes = fpi_collapsed(x);
    for (int axis = 0; axis + 1 < axes.rank; axis++) {
        struct shape coordinate = axes; /* its offset at an index is that index's coordinate on the axis */
        for (int other = 0; other < axes.rank; other++) coordinate.stride[other] = other == axis;
        struct reach moved = *wanted;
        map_reach(&moved, &coordinate);
        if (!fpi_lies_within(&moved, axes.extent[axis])) return false;
    }
    return true;
}

static fpa_status_t init_view(fpa_ptr v, fpa_srcptr handle, enum format format, size_t first, int rank,
                              const size_t *extents, const ptrdiff_t *steps)
{
    FPI_TRY(begin(v, handle, format));
    const struct fpa_array *x = handle->array;
    struct fpa_array view = {.storage = x->storage};
    FPI_TRY(fpi_take_shape(&view.shape, rank, extents));
    FPI_TRY(fpi_check_buffer("steps", steps, 1));
    FPI_TRY(fpi_check_size(&view.shape, PTRDIFF_MAX, "the limit"));
    if (first >= fpi_count(x) + (fpi_count(&view) == 0))
        return FPI_FAIL(FPA_ESHAPE, "first is %zu, but x has %zu elements", first, fpi_count(x));
    if (fpi_count(&view) == 0) return finish(v, view);

    view.first = (ptrdiff_t)first;
    for (int axis = 0; axis < rank; axis++) view.shape.stride[axis] = steps[rank - 1 - axis];
    struct reach reach = fpi_reach(&view, &view.shape);
    FPI_TRY(fpi_check_view("v", &view, fpi_count(x)));
    if (!can_express(&x->shape, &reach))
        return FPI_FAIL(FPA_ESHAPE,
                        "strides cannot express v, since it wraps round the rows of x, which is %s and not evenly "
                        "spaced; use fpa_gather",
                        SHAPE_TEXT(&x->shape));
    map_reach(&reach, &x->shape);
    return finish(v, (struct fpa_array){x->storage, x->first + reach.first, reach.elements, 0});
}

fpa_status_t fpi_init_view(fpa_ptr v, fpa_srcptr handle, enum format format, size_t first, int rank,
                           const size_t *extents, const ptrdiff_t *steps)
{
    return fpi_note_view(init_view(v, handle, format, first, rank, extents, steps), v, handle);
}

fpa_status_t fpa_init_view(fpa_ptr v, fpa_srcptr x, size_t first, size_t count, ptrdiff_t step)
{
    return fpi_report(__func__, fpi_init_view(v, x, FORMAT_REAL, first, 1, &count, &step));
}

fpa_status_t fpa_init_view2(fpa_ptr v, fpa_srcptr x, size_t first, size_t rows, ptrdiff_t row_step, size_t cols,
                            ptrdiff_t col_step)
{
    return fpi_report(__func__, fpi_init_view(v, x, FORMAT_REAL, first, 2, (size_t[]){rows, cols},
                                              (ptrdiff_t[]){row_step, col_step}));
}

fpa_status_t fpa_init_strided(fpa_ptr v, fpa_srcptr x, size_t first, int rank, const size_t *extents,
                              const ptrdiff_t *steps)
{
    return fpi_report(__func__, fpi_init_view(v, x, FORMAT_REAL, first, rank, extents, steps));
}

static fpa_status_t init_block(fpa_ptr v, fpa_srcptr handle, size_t row, size_t col, size_t rows, size_t cols)
{
    FPI_TRY(begin(v, handle, FORMAT_REAL));
    const struct fpa_array *x = handle->array;
    const bool rows_fit = row <= fpi_rows(x) && rows <= fpi_rows(x) - row;
    if (!rows_fit || col > fpi_cols(x) || cols > fpi_cols(x) - col)
        return FPI_FAIL(FPA_ESHAPE, "a block of %zu x %zu at row %zu and col %zu leaves x, which is %s, on axis %d",
                        rows, cols, row, col, SHAPE_TEXT(&x->shape), rows_fit ? -1 : -2);
    const bool empty = rows == 0 || cols == 0;
    return finish(v, fpi_block(*x, empty ? 0 : row, empty ? 0 : col, rows, cols));
}

fpa_status_t fpa_init_block(fpa_ptr v, fpa_srcptr x, size_t row, size_t col, size_t rows, size_t cols)
{
    return fpi_report(__func__, fpi_note_view(init_block(v, x, row, col, rows, cols), v, x));
}

static fpa_status_t init_transpose(fpa_ptr v, fpa_srcptr x)
{
    FPI_TRY(begin(v, x, FORMAT_REAL));
    return finish(v, fpi_transposed(*x->array));
}

fpa_status_t fpa_init_transpose(fpa_ptr v, fpa_srcptr x)
{
    return fpi_report(__func__, fpi_note_view(init_transpose(v, x), v, x));
}

static fpa_status_t advance(fpa_srcptr view, ptrdiff_t elements)
{
    FPI_TRY(fpi_check_handle("view", view));
    if (!fpi_thread.recording) FPI_TRY(fpi_check_team());
    if (!view->array->view) return FPI_FAIL(FPA_EINVAL, "view is an array of its own, and only a view can slide");

    /* Half the range of positions, so that those of its elements do not overflow either. */
    const __int128 first = (__int128)view->array->first + elements;
    if (first > PTRDIFF_MAX / 2 || first < PTRDIFF_MIN / 2)
        return FPI_FAIL(FPA_ELIMIT, "elements is %td, which takes view past position %td", elements, PTRDIFF_MAX / 2);
    if (fpi_thread.recording) {
        const struct operand operand = fpi_array_operand(view->array);
        return fpi_record((struct op){.code = OP_ADVANCE, .count = (uint64_t)elements}, &operand);
    }
    view->array->first = (ptrdiff_t)first;
    return FPA_OK;
}

/* A view that stays behind would give later calls the wrong elements, so a refusal marks its memory. */
fpa_status_t fpi_advance(fpa_srcptr view, ptrdiff_t elements)
{
    const fpa_status_t status = advance(view, elements);
    if (view && !fpi_thread.recording) fpi_mark_stale("advancing a view", status, view->array, STALE_FORM);
    return status;
}

fpa_status_t fpa_advance(fpa_ptr view, ptrdiff_t elements)
{
    return fpi_report(__func__, fpi_advance(view, elements));
}
