/* Integer parts in fixed modes, and neighbours. */
#include "api/call.h"

fpa_status_t fpa_floor(fpa_ptr r, fpa_srcptr x)
{
    return fpi_call(__func__, OP_RINT, r, SOURCES(ARRAY(x)), FPA_RNDD);
}

fpa_status_t fpa_ceil(fpa_ptr r, fpa_srcptr x)
{
    return fpi_call(__func__, OP_RINT, r, SOURCES(ARRAY(x)), FPA_RNDU);
}

fpa_status_t fpa_round(fpa_ptr r, fpa_srcptr x)
{
    return fpi_call(__func__, OP_RINT, r, SOURCES(ARRAY(x)), FPA_RNDNA);
}

fpa_status_t fpa_trunc(fpa_ptr r, fpa_srcptr x)
{
    return fpi_call(__func__, OP_RINT, r, SOURCES(ARRAY(x)), FPA_RNDZ);
}

static fpa_status_t step(const char *call, fpa_ptr x, fpa_rm_t direction)
{
    fpa_status_t status = fpi_check_operand("x", x, FORMAT_REAL);
    if (status == FPA_OK) status = fpi_check_writable("x", x->array);
    return status == FPA_OK ? fpi_call(call, OP_NEXT, x, SOURCES(ARRAY(x)), direction)
                            : fpi_report_write(call, status, x);
}

fpa_status_t fpa_nextabove(fpa_ptr x)
{
    return step(__func__, x, FPA_RNDU);
}

fpa_status_t fpa_nextbelow(fpa_ptr x)
{
    return step(__func__, x, FPA_RNDD);
}
