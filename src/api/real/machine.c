/* Import and export of machine numbers. The back end does the rounding. */
#include "api/call.h"
#include "api/report.h"
#include "ir/transfer.h"

_Static_assert(sizeof(long) == sizeof(int64_t), "exponents are exported as FORMAT_INT64");

typedef fpa_status_t (*make_source)(struct fpa_array *x, enum format format, const void *v, struct shape shape);

static fpa_status_t import_from(make_source make, fpa_ptr r, const void *v, enum format format, fpa_rm_t mode)
{
    FPI_TRY(fpi_check_import(r, FORMAT_REAL, v, mode));
    struct fpa_array source;
    FPI_TRY(make(&source, format, v, r->array->shape));
    const struct operand operands[] = {fpi_array_operand(r->array), fpi_array_operand(&source)};
    const fpa_status_t status = fpi_submit(OP_SET, mode, operands);
    fpi_array_release(&source);
    return status;
}

static fpa_status_t import(fpa_ptr r, const void *v, enum format format, fpa_rm_t mode)
{
    return import_from(fpi_buffer_as_source, r, v, format, mode);
}

fpa_status_t fpa_set_ui(fpa_ptr r, const uint64_t *v)
{
    return fpi_report_write(__func__, import(r, v, FORMAT_UINT64, FPA_RNDN), r);
}

fpa_status_t fpa_set_si(fpa_ptr r, const int64_t *v)
{
    return fpi_report_write(__func__, import(r, v, FORMAT_INT64, FPA_RNDN), r);
}

fpa_status_t fpa_set_float(fpa_ptr r, const float *v)
{
    return fpi_report_write(__func__, import(r, v, FORMAT_FLOAT, FPA_RNDN), r);
}

fpa_status_t fpa_set_double(fpa_ptr r, const double *v)
{
    return fpi_report_write(__func__, import(r, v, FORMAT_DOUBLE, FPA_RNDN), r);
}

fpa_status_t fpa_set_d(fpa_ptr r, const double *v, fpa_rm_t rnd)
{
    return fpi_report_write(__func__, import(r, v, FORMAT_DOUBLE, rnd), r);
}

fpa_status_t fpa_set_flt(fpa_ptr r, const float *v, fpa_rm_t rnd)
{
    return fpi_report_write(__func__, import(r, v, FORMAT_FLOAT, rnd), r);
}

fpa_status_t fpa_set_uj(fpa_ptr r, const uint64_t *v, fpa_rm_t rnd)
{
    return fpi_report_write(__func__, import(r, v, FORMAT_UINT64, rnd), r);
}

fpa_status_t fpa_set_sj(fpa_ptr r, const int64_t *v, fpa_rm_t rnd)
{
    return fpi_report_write(__func__, import(r, v, FORMAT_INT64, rnd), r);
}

fpa_status_t fpa_get_d(double *v, fpa_srcptr x, fpa_rm_t rnd)
{
    return fpi_call_to_host(__func__, OP_GET_D, "v", v, FORMAT_DOUBLE, SOURCES(ARRAY(x)), rnd);
}

fpa_status_t fpa_get_flt(float *v, fpa_srcptr x, fpa_rm_t rnd)
{
    return fpi_call_to_host(__func__, OP_GET_FLT, "v", v, FORMAT_FLOAT, SOURCES(ARRAY(x)), rnd);
}

fpa_status_t fpa_get_si(int64_t *v, fpa_srcptr x, fpa_rm_t rnd)
{
    return fpi_call_to_host(__func__, OP_GET_SI, "v", v, FORMAT_INT64, SOURCES(ARRAY(x)), rnd);
}

fpa_status_t fpa_get_ui(uint64_t *v, fpa_srcptr x, fpa_rm_t rnd)
{
    return fpi_call_to_host(__func__, OP_GET_UI, "v", v, FORMAT_UINT64, SOURCES(ARRAY(x)), rnd);
}

fpa_status_t fpa_get_sj(int64_t *v, fpa_srcptr x, fpa_rm_t rnd)
{
    return fpi_call_to_host(__func__, OP_GET_SI, "v", v, FORMAT_INT64, SOURCES(ARRAY(x)), rnd);
}

fpa_status_t fpa_get_uj(uint64_t *v, fpa_srcptr x, fpa_rm_t rnd)
{
    return fpi_call_to_host(__func__, OP_GET_UI, "v", v, FORMAT_UINT64, SOURCES(ARRAY(x)), rnd);
}

fpa_status_t fpa_get_exp(long *out, fpa_srcptr x)
{
    return fpi_call_to_host(__func__, OP_GET_EXP, "out", out, FORMAT_INT64, SOURCES(ARRAY(x)), FPA_RNDN);
}

fpa_status_t fpa_get_d_2exp(double *v, long *exp, fpa_srcptr x, fpa_rm_t rnd)
{
    fpa_status_t status = fpi_check_array("x", x, FORMAT_REAL);
    if (status == FPA_OK) status = fpi_check_buffer("exp", exp, fpi_count(x->array));
    if (status != FPA_OK) fpi_report(__func__, status);
    if (status == FPA_OK)
        status = fpi_call_to_host(__func__, OP_GET_FRACTION, "v", v, FORMAT_DOUBLE, SOURCES(ARRAY(x)), rnd);
    if (status == FPA_OK)
        status = fpi_call_to_host(__func__, OP_GET_SCALE, "exp", exp, FORMAT_INT64, SOURCES(ARRAY(x)), rnd);
    fpi_blank(v, FORMAT_DOUBLE, fpi_blank_count(status, v, x, FORMAT_REAL));
    fpi_blank(exp, FORMAT_INT64, fpi_blank_count(status, exp, x, FORMAT_REAL));
    return status;
}

fpa_status_t fpa_set_d_device(fpa_ptr r, const double *v, fpa_rm_t rnd)
{
    return fpi_report_write(__func__, import_from(fpi_array_borrow, r, v, FORMAT_DOUBLE, rnd), r);
}

static fpa_status_t export_to_device(double *v, fpa_srcptr x, fpa_rm_t mode)
{
    FPI_TRY(fpi_check_array("x", x, FORMAT_REAL));
    FPI_TRY(fpi_check_mode(mode));
    FPI_TRY(fpi_check_buffer("v", v, fpi_count(x->array)));
    struct fpa_array result;
    FPI_TRY(fpi_array_borrow(&result, FORMAT_DOUBLE, v, x->array->shape));
    const struct operand operands[] = {fpi_array_operand(&result), fpi_array_operand(x->array)};
    const fpa_status_t status = fpi_queue(OP_GET_D, mode, operands);
    fpi_array_release(&result);
    return status;
}

fpa_status_t fpa_get_d_device(double *v, fpa_srcptr x, fpa_rm_t rnd)
{
    enum { HALF_OF_NAN = 0x7ff80000 }; /* two of these words are a quiet NaN */
    const fpa_status_t status = fpi_report(__func__, export_to_device(v, x, rnd));
    const size_t count = fpi_blank_count(status, v, x, FORMAT_REAL);
    if (count > 0 && x->array->storage->device == fpa_get_device()) (void)fpi_backend->fill(v, HALF_OF_NAN, 2 * count);
    return status;
}
