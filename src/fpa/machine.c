/* Import and export of machine numbers. The back end does the rounding. */
#include "core/transfer.h"
#include "fpa/call.h"

static fpa_status_t import(fpa_ptr r, const void *v, enum format format, fpa_rm_t mode)
{
    FPI_TRY(fpi_check_result(r, mode));
    FPI_TRY(fpi_check_buffer("v", v, fpi_count(r->array)));
    struct fpa_array source;
    FPI_TRY(fpi_buffer_as_source(&source, format, v, r->array->rows, r->array->cols));
    const struct operand operands[] = {fpi_array_operand(r->array), fpi_array_operand(&source)};
    const fpa_status_t status = fpi_submit(OP_SET, mode, operands);
    fpi_array_release(&source);
    return status;
}

fpa_status_t fpa_set_ui(fpa_ptr r, const uint64_t *v)
{
    return fpi_report(__func__, import(r, v, FORMAT_UINT64, FPA_RNDN));
}

fpa_status_t fpa_set_si(fpa_ptr r, const int64_t *v)
{
    return fpi_report(__func__, import(r, v, FORMAT_INT64, FPA_RNDN));
}

fpa_status_t fpa_set_float(fpa_ptr r, const float *v)
{
    return fpi_report(__func__, import(r, v, FORMAT_FLOAT, FPA_RNDN));
}

fpa_status_t fpa_set_double(fpa_ptr r, const double *v)
{
    return fpi_report(__func__, import(r, v, FORMAT_DOUBLE, FPA_RNDN));
}

fpa_status_t fpa_set_d(fpa_ptr r, const double *v, fpa_rm_t rnd)
{
    return fpi_report(__func__, import(r, v, FORMAT_DOUBLE, rnd));
}

fpa_status_t fpa_get_d(double *v, fpa_srcptr x, fpa_rm_t rnd)
{
    return fpi_call_to_host(__func__, OP_GET_D, "v", v, FORMAT_DOUBLE, SOURCES(ARRAY(x)), rnd);
}

fpa_status_t fpa_fill_ui(fpa_ptr r, uint64_t v, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_SET, r, SOURCES(NUMBER(v, FORMAT_UINT64)), rnd);
}

fpa_status_t fpa_fill_si(fpa_ptr r, int64_t v, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_SET, r, SOURCES(NUMBER(v, FORMAT_INT64)), rnd);
}

fpa_status_t fpa_fill_d(fpa_ptr r, double v, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_SET, r, SOURCES(NUMBER(v, FORMAT_DOUBLE)), rnd);
}
