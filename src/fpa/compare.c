/* Signs, classes and order. */
#include "fpa/call.h"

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
