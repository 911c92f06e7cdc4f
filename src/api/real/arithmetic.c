/* Arithmetic on arrays. */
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

fpa_status_t fpa_abs(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_ABS, r, SOURCES(ARRAY(x)), rnd);
}

fpa_status_t fpa_sqr(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_SQR, r, SOURCES(ARRAY(x)), rnd);
}

fpa_status_t fpa_sqrt(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_SQRT, r, SOURCES(ARRAY(x)), rnd);
}

fpa_status_t fpa_add(fpa_ptr r, fpa_srcptr a, fpa_srcptr b, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_ADD, r, SOURCES(ARRAY(a), ARRAY(b)), rnd);
}

fpa_status_t fpa_sub(fpa_ptr r, fpa_srcptr a, fpa_srcptr b, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_SUB, r, SOURCES(ARRAY(a), ARRAY(b)), rnd);
}

fpa_status_t fpa_mul(fpa_ptr r, fpa_srcptr a, fpa_srcptr b, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_MUL, r, SOURCES(ARRAY(a), ARRAY(b)), rnd);
}

fpa_status_t fpa_div(fpa_ptr r, fpa_srcptr a, fpa_srcptr b, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_DIV, r, SOURCES(ARRAY(a), ARRAY(b)), rnd);
}

fpa_status_t fpa_fma(fpa_ptr r, fpa_srcptr a, fpa_srcptr b, fpa_srcptr c, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_FMA, r, SOURCES(ARRAY(a), ARRAY(b), ARRAY(c)), rnd);
}

fpa_status_t fpa_fms(fpa_ptr r, fpa_srcptr a, fpa_srcptr b, fpa_srcptr c, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_FMS, r, SOURCES(ARRAY(a), ARRAY(b), ARRAY(c)), rnd);
}

fpa_status_t fpa_fmma(fpa_ptr r, fpa_srcptr a, fpa_srcptr b, fpa_srcptr c, fpa_srcptr d, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_FMMA, r, SOURCES(ARRAY(a), ARRAY(b), ARRAY(c), ARRAY(d)), rnd);
}

fpa_status_t fpa_fmms(fpa_ptr r, fpa_srcptr a, fpa_srcptr b, fpa_srcptr c, fpa_srcptr d, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_FMMS, r, SOURCES(ARRAY(a), ARRAY(b), ARRAY(c), ARRAY(d)), rnd);
}

fpa_status_t fpa_rec_sqrt(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_REC_SQRT, r, SOURCES(ARRAY(x)), rnd);
}

fpa_status_t fpa_copysign(fpa_ptr r, fpa_srcptr a, fpa_srcptr b, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_COPYSIGN, r, SOURCES(ARRAY(a), ARRAY(b)), rnd);
}
