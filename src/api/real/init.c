/* Making and asking about arrays, and changing what they store: their precision, range and ternary values. */
#include "api/call.h"
#include "api/report.h"
#include "core/backend.h"
#include "core/thread.h"
#include "ir/transfer.h"

fpa_status_t fpi_init(fpa_ptr r, struct shape shape, fpa_prec_t prec)
{
    if (!r) return FPI_FAIL(FPA_EINVAL, "r is null");
    r->array = NULL;
    FPI_TRY(fpi_check_prec(prec));
    FPI_TRY(fpi_new_array(&r->array, FORMAT_REAL, prec, shape));
    const fpa_status_t status = fpi_storage_reset(r->array->storage);
    if (status != FPA_OK) fpa_clear(r);
    return status;
}

fpa_status_t fpa_init(fpa_ptr r, size_t count, fpa_prec_t prec)
{
    return fpi_report(__func__, fpi_init(r, fpi_row(count), prec));
}

fpa_status_t fpa_init_matrix(fpa_ptr r, size_t rows, size_t cols, fpa_prec_t prec)
{
    return fpi_report(__func__, fpi_init(r, fpi_matrix(rows, cols), prec));
}

fpa_status_t fpa_init_shape(fpa_ptr r, int rank, const size_t *extents, fpa_prec_t prec)
{
    struct shape shape;
    if (r) r->array = NULL;
    const fpa_status_t status = fpi_take_shape(&shape, rank, extents);
    return fpi_report(__func__, status == FPA_OK ? fpi_init(r, shape, prec) : status);
}

fpa_status_t fpi_init_temp(fpa_ptr t, fpa_prec_t prec)
{
    if (!t) return FPI_FAIL(FPA_EINVAL, "t is null");
    FPI_TRY(fpi_init(t, fpi_row(0), prec));
    fpi_make_temporary(t->array);
    return FPA_OK;
}

fpa_status_t fpa_init_temp(fpa_ptr t, fpa_prec_t prec)
{
    return fpi_report(__func__, fpi_init_temp(t, prec));
}

fpa_status_t fpi_init_intermediate(fpa_ptr t, struct shape shape, fpa_prec_t prec)
{
    return fpi_thread.recording ? fpi_init_temp(t, prec) : fpi_new_array(&t->array, FORMAT_REAL, prec, shape);
}

size_t fpa_count(fpa_srcptr x)
{
    return fpi_report(__func__, fpi_check_handle("x", x)) == FPA_OK ? fpi_count(x->array) : 0;
}

size_t fpa_rows(fpa_srcptr x)
{
    return fpi_report(__func__, fpi_check_handle("x", x)) == FPA_OK ? fpi_count_from(&x->array->shape, ROW_AXIS) : 0;
}

size_t fpa_cols(fpa_srcptr x)
{
    return fpi_report(__func__, fpi_check_handle("x", x)) == FPA_OK ? fpi_cols(x->array) : 0;
}

int fpa_rank(fpa_srcptr x)
{
    return fpi_report(__func__, fpi_check_handle("x", x)) == FPA_OK ? x->array->shape.rank : 0;
}

static fpa_status_t get_extent(size_t *extent, fpa_srcptr x, int axis)
{
    FPI_TRY(fpi_check_handle("x", x));
    FPI_TRY(fpi_take_axis(&axis, x->array));
    *extent = x->array->shape.extent[axis];
    return FPA_OK;
}

size_t fpa_extent(fpa_srcptr x, int axis)
{
    size_t extent = 0;
    fpi_report(__func__, get_extent(&extent, x, axis));
    return extent;
}

fpa_prec_t fpa_get_prec(fpa_srcptr x)
{
    return fpi_report(__func__, fpi_check_handle("x", x)) == FPA_OK ? x->array->storage->prec : 0;
}

/* `range` is null to keep x's. */
static fpa_status_t change_format(fpa_ptr x, fpa_prec_t prec, const struct exponent_range *range, bool keep_values,
                                  fpa_rm_t mode)
{
    FPI_TRY(fpi_check_not_recording());
    FPI_TRY(fpi_check_reachable("x", x, FORMAT_REAL));
    if (keep_values) FPI_TRY(fpi_check_mark("x", x->array->storage, STALE_VALUES));
    FPI_TRY(fpi_check_prec(prec));
    FPI_TRY(fpi_check_mode(mode));
    const char *what = range ? "exponent range" : "precision";
    if (x->array->view) return FPI_FAIL(FPA_EINVAL, "x is a view, which has the %s of its array", what);
    if (fpi_is_shared(x->array->storage))
        return FPI_FAIL(FPA_EINVAL, "a view or a loop holds x, so its %s cannot change; clear those first", what);
    if (!range && x->array->storage->has_range) range = &x->array->storage->range;

    fpa_t changed;
    FPI_TRY(fpi_init(changed, x->array->shape, prec));
    fpa_status_t status = x->array->storage->ternary ? fpi_array_keep_ternary(changed->array) : FPA_OK;
    if (status == FPA_OK && range) status = fpi_give_range(changed->array, *range);
    if (status == FPA_OK && keep_values)
        status = fpi_submit(OP_SET, mode,
                            (struct operand[]){fpi_array_operand(changed->array), fpi_array_operand(x->array)});
    if (status == FPA_OK) {
        const struct fpa_array old = *x->array;
        *x->array = *changed->array;
        *changed->array = old;
    }
    fpa_clear(changed);
    return status;
}

/* A change that succeeds gives x new memory, which has no marks. */
static fpa_status_t report_change(const char *call, fpa_status_t status, fpa_srcptr x)
{
    if (x) fpi_mark_stale(call, status, x->array, STALE_FORM);
    return fpi_report_passing_on(call, status);
}

fpa_status_t fpa_set_prec(fpa_ptr x, fpa_prec_t prec)
{
    return report_change(__func__, change_format(x, prec, NULL, false, FPA_RNDN), x);
}

fpa_status_t fpa_prec_round(fpa_ptr x, fpa_prec_t prec, fpa_rm_t rnd)
{
    return report_change(__func__, change_format(x, prec, NULL, true, rnd), x);
}

static fpa_status_t set_range(fpa_ptr x, long emin, long emax, bool subnormal)
{
    struct exponent_range range;
    FPI_TRY(fpi_check_kind("x", x, FORMAT_REAL));
    FPI_TRY(fpi_take_range(&range, emin, emax, subnormal));
    if (!x->array->storage->temporary) return change_format(x, x->array->storage->prec, &range, false, FPA_RNDN);
    if (!fpi_is_shared(x->array->storage)) return fpi_give_range(x->array, range);
    return FPI_FAIL(FPA_EINVAL, "a loop holds x, so its exponent range cannot change; clear that first");
}

fpa_status_t fpa_set_range(fpa_ptr x, long emin, long emax, int subnormal)
{
    return report_change(__func__, set_range(x, emin, emax, subnormal != 0), x);
}

fpa_status_t fpa_keep_ternary(fpa_ptr x)
{
    fpa_status_t status = fpi_check_not_recording();
    if (status == FPA_OK) status = fpi_check_reachable("x", x, FORMAT_REAL);
    return fpi_report(__func__, status == FPA_OK ? fpi_array_keep_ternary(x->array) : status);
}

static fpa_status_t get_ternary(int8_t *out, fpa_srcptr x)
{
    FPI_TRY(fpi_check_array("x", x, FORMAT_REAL));
    FPI_TRY(fpi_check_buffer("out", out, fpi_count(x->array)));
    if (!x->array->storage->ternary)
        return FPI_FAIL(FPA_EINVAL, "x keeps no ternary values: call fpa_keep_ternary before writing it");
    return fpi_download_ternary(x->array, out);
}

fpa_status_t fpa_get_ternary(int8_t *out, fpa_srcptr x)
{
    const fpa_status_t status = get_ternary(out, x);
    for (size_t i = fpi_blank_count(status, out, x, FORMAT_REAL); i > 0; i--) out[i - 1] = 0;
    return fpi_report(__func__, status);
}
