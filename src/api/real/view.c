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

/* The change of x's column that a step from position `first` makes. */
static ptrdiff_t column_change(const struct fpa_array *x, size_t first, ptrdiff_t step)
{
    return (ptrdiff_t)((first + (size_t)step) % x->cols) - (ptrdiff_t)(first % x->cols);
}

/* Steps through x are steps through its storage if x is even, or if every step moves by as many rows as the first.
 * They do if the column, followed without wrapping, stays within x. */
static bool can_express(const struct fpa_array *x, const struct fpa_array *wanted)
{
    ptrdiff_t step = 0;
    if (fpi_array_is_even(x, &step)) return true;
    const size_t first = (size_t)wanted->first;
    struct reach columns = fpi_reach(wanted, wanted->rows, wanted->cols);
    columns.first = (ptrdiff_t)(first % x->cols);
    for (int axis = ROW_AXIS; axis <= COL_AXIS; axis++)
        columns.steps[axis] = column_change(x, first, columns.steps[axis]);
    return fpi_lies_within(&columns, x->cols);
}

static fpa_status_t init_view(fpa_ptr v, fpa_srcptr handle, enum format format, size_t first, size_t rows,
                              ptrdiff_t row_step, size_t cols, ptrdiff_t col_step)
{
    FPI_TRY(begin(v, handle, format));
    const struct fpa_array *x = handle->array;
    size_t count = 0;
    if (__builtin_mul_overflow(rows, cols, &count) || (count | rows | cols) > PTRDIFF_MAX)
        return FPI_FAIL(FPA_ELIMIT, "a count of %zu x %zu overflows: the limit is %td elements", rows, cols,
                        PTRDIFF_MAX);
    if (first >= fpi_count(x) + (count == 0))
        return FPI_FAIL(FPA_ESHAPE, "first is %zu, but x has %zu elements", first, fpi_count(x));
    if (count == 0) return finish(v, (struct fpa_array){.storage = x->storage, .rows = rows, .cols = cols});

    struct fpa_array view = {x->storage, (ptrdiff_t)first, rows, cols, row_step, col_step, 0};
    const struct reach reach = fpi_reach(&view, rows, cols);
    FPI_TRY(fpi_check_reach("v", &reach, fpi_count(x)));
    if (!can_express(x, &view))
        return FPI_FAIL(FPA_ESHAPE,
                        "two strides cannot express v, since it wraps round the rows of x, which is %zu x %zu "
                        "and not evenly spaced; use fpa_gather",
                        x->rows, x->cols);
    view.first = fpi_array_position(x, first);
    view.row_step = fpi_array_position(x, first + (size_t)reach.steps[ROW_AXIS]) - view.first;
    view.col_step = fpi_array_position(x, first + (size_t)reach.steps[COL_AXIS]) - view.first;
    return finish(v, view);
}

fpa_status_t fpi_init_view(fpa_ptr v, fpa_srcptr handle, enum format format, size_t first, size_t rows,
                           ptrdiff_t row_step, size_t cols, ptrdiff_t col_step)
{
    return fpi_note_view(init_view(v, handle, format, first, rows, row_step, cols, col_step), v, handle);
}

fpa_status_t fpa_init_view(fpa_ptr v, fpa_srcptr x, size_t first, size_t count, ptrdiff_t step)
{
    return fpi_report(__func__, fpi_init_view(v, x, FORMAT_REAL, first, 1, 0, count, step));
}

fpa_status_t fpa_init_view2(fpa_ptr v, fpa_srcptr x, size_t first, size_t rows, ptrdiff_t row_step, size_t cols,
                            ptrdiff_t col_step)
{
    return fpi_report(__func__, fpi_init_view(v, x, FORMAT_REAL, first, rows, row_step, cols, col_step));
}

static fpa_status_t init_block(fpa_ptr v, fpa_srcptr x, size_t row, size_t col, size_t rows, size_t cols)
{
    FPI_TRY(begin(v, x, FORMAT_REAL));
    struct fpa_array view = *x->array;
    if (row > view.rows || rows > view.rows - row || col > view.cols || cols > view.cols - col)
        return FPI_FAIL(FPA_ESHAPE, "a block of %zu x %zu at row %zu and col %zu leaves x, which is %zu x %zu", rows,
                        cols, row, col, view.rows, view.cols);
    if (rows > 0 && cols > 0) view.first = fpi_array_position(&view, row * view.cols + col);
    view.rows = rows;
    view.cols = cols;
    return finish(v, view);
}

fpa_status_t fpa_init_block(fpa_ptr v, fpa_srcptr x, size_t row, size_t col, size_t rows, size_t cols)
{
    return fpi_report(__func__, fpi_note_view(init_block(v, x, row, col, rows, cols), v, x));
}

static fpa_status_t init_transpose(fpa_ptr v, fpa_srcptr handle)
{
    FPI_TRY(begin(v, handle, FORMAT_REAL));
    const struct fpa_array *x = handle->array;
    return finish(v, (struct fpa_array){x->storage, x->first, x->cols, x->rows, x->col_step, x->row_step, 0});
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
        return fpi_record((struct op){.code = OP_ADVANCE, .count = (uint64_t)elements}, NULL, &operand);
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
