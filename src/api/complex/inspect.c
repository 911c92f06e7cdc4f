/* Answers about both parts of each element, coded in one integer as MPC codes them. */
#include <stdlib.h>

#include "api/complex/call.h"

/* The number of answers, or 0 if the sources do not tell. */
static size_t count_answers(const struct argument *sources)
{
    struct shape shape = fpi_row(1);
    for (int k = 0; k < 2; k++) {
        if (sources[k].number) continue;
        if (!fpi_holds_array(sources[k].handle)) return 0;
        fpi_widen(&shape, &sources[k].handle->array->shape);
        if (fpi_first_misfit(&sources[k].handle->array->shape, &shape, COL_AXIS) != RANK_MAX) return 0;
    }
    return fpi_check_size(&shape, PTRDIFF_MAX, "the limit") == FPA_OK ? fpi_size(&shape) : 0;
}

/* The imaginary parts come first, since their checks cover the shapes of the real ones. */
static fpa_status_t compare(const char *call, int32_t *out, const struct argument *re, const struct argument *im)
{
    const size_t count = count_answers(re);
    int32_t *signs = calloc(count_answers(im) + 1, sizeof *signs);
    fpa_status_t status = signs ? fpi_call_to_buffer(OP_CMP, "out", signs, FORMAT_INT32, im, FPA_RNDN)
                                : FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
    if (status == FPA_OK) status = fpi_call_to_buffer(OP_CMP, "out", out, FORMAT_INT32, re, FPA_RNDN);
    for (size_t i = 0; status == FPA_OK && i < count; i++) out[i] = MPC_INEX(out[i], signs[i]);
    if (out && fpi_must_blank(status)) fpi_blank(out, FORMAT_INT32, count);
    free(signs);
    return fpi_report(call, status);
}

static fpa_status_t get_ternary(int8_t *out, fpc_srcptr z)
{
    FPI_TRY(fpi_check_parts(PARTS(z)));
    const size_t count = fpi_count(z->re->array);
    int8_t *signs = malloc(count + 1);
    fpa_status_t status = signs ? fpa_get_ternary(signs, z->im) : FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
    if (status == FPA_OK) status = fpa_get_ternary(out, z->re);
    for (size_t i = 0; status == FPA_OK && i < count; i++) out[i] = (int8_t)MPC_INEX(out[i], signs[i]);
    free(signs);
    return status;
}

fpa_status_t fpc_cmp(int32_t *out, fpc_srcptr a, fpc_srcptr b)
{
    return compare(__func__, out, SOURCES(RE(a), RE(b)), SOURCES(IM(a), IM(b)));
}

fpa_status_t fpc_cmp_si_si(int32_t *out, fpc_srcptr z, int64_t re, int64_t im)
{
    return compare(__func__, out, SOURCES(RE(z), NUMBER(re, FORMAT_INT64)), SOURCES(IM(z), NUMBER(im, FORMAT_INT64)));
}

fpa_status_t fpc_cmp_abs(int32_t *out, fpc_srcptr a, fpc_srcptr b)
{
    return fpi_call_to_host(__func__, OP_COMPLEX_CMP_ABS, "out", out, FORMAT_INT32, SOURCES(PARTS(a), PARTS(b)),
                            FPA_RNDN);
}

fpa_status_t fpc_get_ternary(int8_t *out, fpc_srcptr z)
{
    const fpa_status_t status = AS_STEPS(get_ternary(out, z));
    for (size_t i = fpi_blank_count(status, out, fpi_part(z, 0), FORMAT_REAL); i > 0; i--) out[i - 1] = 0;
    return fpi_report(__func__, status);
}
