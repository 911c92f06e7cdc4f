/* Copies and negations. plain.c has the rest of the arithmetic. */
#include "api/call.h"
#include "api/exchange/devices.h"

fpa_status_t fpa_set(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd)
{
    if (fpi_crosses_devices(r, x)) return fpi_report_write(__func__, fpi_set_across(FORMAT_REAL, r, x, rnd), r);
    return fpi_call(__func__, OP_SET, r, SOURCES(ARRAY(x)), rnd);
}

fpa_status_t fpa_neg(fpa_ptr r, fpa_srcptr x)
{
    return fpi_call(__func__, OP_NEG, r, SOURCES(ARRAY(x)), FPA_RNDN);
}

fpa_status_t fpa_neg_rnd(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_NEG, r, SOURCES(ARRAY(x)), rnd);
}
