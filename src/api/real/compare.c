/* Signs, classes, order, and choosing by them. */
#include "api/call.h"

fpa_status_t fpa_sgn(int32_t *out, fpa_srcptr x)
{
    return fpi_call_to_host(__func__, OP_SGN, "out", out, FORMAT_INT32, SOURCES(ARRAY(x)), FPA_RNDN);
}

fpa_status_t fpa_cmp(int32_t *out, fpa_srcptr a, fpa_srcptr b)
{
    return fpi_call_to_host(__func__, OP_CMP, "out", out, FORMAT_INT32, SOURCES(ARRAY(a), ARRAY(b)), FPA_RNDN);
}

fpa_status_t fpa_classify(int32_t *out, fpa_srcptr x)
{
    return fpi_call_to_host(__func__, OP_CLASSIFY, "out", out, FORMAT_INT32, SOURCES(ARRAY(x)), FPA_RNDN);
}

fpa_status_t fpa_cmpabs(int32_t *out, fpa_srcptr a, fpa_srcptr b)
{
    return fpi_call_to_host(__func__, OP_CMPABS, "out", out, FORMAT_INT32, SOURCES(ARRAY(a), ARRAY(b)), FPA_RNDN);
}

fpa_status_t fpa_cmp_ui(int32_t *out, fpa_srcptr x, uint64_t v)
{
    return fpi_call_to_host(__func__, OP_CMP, "out", out, FORMAT_INT32, SOURCES(ARRAY(x), NUMBER(v, FORMAT_UINT64)),
                            FPA_RNDN);
}

fpa_status_t fpa_cmp_si(int32_t *out, fpa_srcptr x, int64_t v)
{
    return fpi_call_to_host(__func__, OP_CMP, "out", out, FORMAT_INT32, SOURCES(ARRAY(x), NUMBER(v, FORMAT_INT64)),
                            FPA_RNDN);
}

fpa_status_t fpa_cmp_d(int32_t *out, fpa_srcptr x, double v)
{
    return fpi_call_to_host(__func__, OP_CMP, "out", out, FORMAT_INT32, SOURCES(ARRAY(x), NUMBER(v, FORMAT_DOUBLE)),
                            FPA_RNDN);
}

fpa_status_t fpa_cmpabs_ui(int32_t *out, fpa_srcptr x, uint64_t v)
{
    return fpi_call_to_host(__func__, OP_CMPABS, "out", out, FORMAT_INT32, SOURCES(ARRAY(x), NUMBER(v, FORMAT_UINT64)),
                            FPA_RNDN);
}

fpa_status_t fpa_setsign(fpa_ptr r, fpa_srcptr x, int negative, fpa_rm_t rnd)
{
    const int64_t sign = negative ? -1 : 1;
    return fpi_call(__func__, OP_COPYSIGN, r, SOURCES(ARRAY(x), NUMBER(sign, FORMAT_INT64)), rnd);
}

fpa_status_t fpa_select(fpa_ptr r, fpa_srcptr cond, fpa_srcptr a, fpa_srcptr b, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_SELECT, r, SOURCES(ARRAY(cond), ARRAY(a), ARRAY(b)), rnd);
}
