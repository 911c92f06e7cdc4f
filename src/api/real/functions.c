/* Elementary and special functions. */
#include "api/call.h"
#include "core/thread.h"

fpa_status_t fpa_exp(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_EXP, r, SOURCES(ARRAY(x)), rnd);
}

fpa_status_t fpa_exp2(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_EXP2, r, SOURCES(ARRAY(x)), rnd);
}

fpa_status_t fpa_exp10(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_EXP10, r, SOURCES(ARRAY(x)), rnd);
}

fpa_status_t fpa_expm1(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_EXPM1, r, SOURCES(ARRAY(x)), rnd);
}

fpa_status_t fpa_log(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_LOG, r, SOURCES(ARRAY(x)), rnd);
}

fpa_status_t fpa_log2(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_LOG2, r, SOURCES(ARRAY(x)), rnd);
}

fpa_status_t fpa_log10(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_LOG10, r, SOURCES(ARRAY(x)), rnd);
}

fpa_status_t fpa_log1p(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_LOG1P, r, SOURCES(ARRAY(x)), rnd);
}

fpa_status_t fpa_sin(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_SIN, r, SOURCES(ARRAY(x)), rnd);
}

fpa_status_t fpa_cos(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_COS, r, SOURCES(ARRAY(x)), rnd);
}

fpa_status_t fpa_tan(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_TAN, r, SOURCES(ARRAY(x)), rnd);
}

fpa_status_t fpa_asin(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_ASIN, r, SOURCES(ARRAY(x)), rnd);
}

fpa_status_t fpa_acos(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_ACOS, r, SOURCES(ARRAY(x)), rnd);
}

fpa_status_t fpa_atan(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_ATAN, r, SOURCES(ARRAY(x)), rnd);
}

fpa_status_t fpa_sinh(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_SINH, r, SOURCES(ARRAY(x)), rnd);
}

fpa_status_t fpa_cosh(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_COSH, r, SOURCES(ARRAY(x)), rnd);
}

fpa_status_t fpa_tanh(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_TANH, r, SOURCES(ARRAY(x)), rnd);
}

fpa_status_t fpa_asinh(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_ASINH, r, SOURCES(ARRAY(x)), rnd);
}

fpa_status_t fpa_acosh(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_ACOSH, r, SOURCES(ARRAY(x)), rnd);
}

fpa_status_t fpa_atanh(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_ATANH, r, SOURCES(ARRAY(x)), rnd);
}

fpa_status_t fpa_cbrt(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_CBRT, r, SOURCES(ARRAY(x)), rnd);
}

fpa_status_t fpa_gamma(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_GAMMA, r, SOURCES(ARRAY(x)), rnd);
}

fpa_status_t fpa_lngamma(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_LNGAMMA, r, SOURCES(ARRAY(x)), rnd);
}

fpa_status_t fpa_zeta(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_ZETA, r, SOURCES(ARRAY(x)), rnd);
}

fpa_status_t fpa_erf(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_ERF, r, SOURCES(ARRAY(x)), rnd);
}

fpa_status_t fpa_erfc(fpa_ptr r, fpa_srcptr x, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_ERFC, r, SOURCES(ARRAY(x)), rnd);
}

fpa_status_t fpa_pow(fpa_ptr r, fpa_srcptr x, fpa_srcptr y, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_POW, r, SOURCES(ARRAY(x), ARRAY(y)), rnd);
}

fpa_status_t fpa_pow_ui(fpa_ptr r, fpa_srcptr x, uint64_t n, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_POW_SHORT, r, SOURCES(ARRAY(x), NUMBER(n, FORMAT_UINT64)), rnd);
}

fpa_status_t fpa_pow_si(fpa_ptr r, fpa_srcptr x, int64_t n, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_POW_SHORT, r, SOURCES(ARRAY(x), NUMBER(n, FORMAT_INT64)), rnd);
}

fpa_status_t fpa_atan2(fpa_ptr r, fpa_srcptr y, fpa_srcptr x, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_ATAN2, r, SOURCES(ARRAY(y), ARRAY(x)), rnd);
}

fpa_status_t fpa_hypot(fpa_ptr r, fpa_srcptr x, fpa_srcptr y, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_HYPOT, r, SOURCES(ARRAY(x), ARRAY(y)), rnd);
}

static fpa_status_t sin_cos(fpa_ptr s, fpa_ptr c, fpa_srcptr x, fpa_rm_t mode)
{
    FPI_TRY(fpi_check_handle("s", s));
    FPI_TRY(fpi_check_handle("c", c));
    FPI_TRY(fpi_check_mode(mode));
    struct operand operands[MAX_OPERANDS];
    FPI_TRY(fpi_take_pair(operands, OP_SIN_COS, ARRAY(s), ARRAY(c), SOURCES(ARRAY(x))));
    return fpi_submit(OP_SIN_COS, mode, operands);
}

fpa_status_t fpa_sin_cos(fpa_ptr s, fpa_ptr c, fpa_srcptr x, fpa_rm_t rnd)
{
    return fpi_report_writes(__func__, sin_cos(s, c, x, rnd), s, c);
}

uint64_t fpa_left_to_host(void)
{
    return fpi_thread.left_to_host;
}
