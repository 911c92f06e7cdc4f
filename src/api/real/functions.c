/* Functions with two sources or two results. plain.c has the others. */
#include "api/call.h"
#include "core/backend.h"
#include "core/thread.h"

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

fpa_status_t fpa_pow_uj(fpa_ptr r, fpa_srcptr x, uint64_t n, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_POW_SHORT, r, SOURCES(ARRAY(x), NUMBER(n, FORMAT_UINT64)), rnd);
}

fpa_status_t fpa_pow_sj(fpa_ptr r, fpa_srcptr x, int64_t n, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_POW_SHORT, r, SOURCES(ARRAY(x), NUMBER(n, FORMAT_INT64)), rnd);
}

fpa_status_t fpa_ui_pow(fpa_ptr r, uint64_t n, fpa_srcptr x, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_POW, r, SOURCES(NUMBER(n, FORMAT_UINT64), ARRAY(x)), rnd);
}

fpa_status_t fpa_powr(fpa_ptr r, fpa_srcptr x, fpa_srcptr y, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_POWR, r, SOURCES(ARRAY(x), ARRAY(y)), rnd);
}

fpa_status_t fpa_compound_si(fpa_ptr r, fpa_srcptr x, int64_t n, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_COMPOUND_SI, r, SOURCES(ARRAY(x), NUMBER(n, FORMAT_INT64)), rnd);
}

fpa_status_t fpa_rootn_ui(fpa_ptr r, fpa_srcptr x, uint64_t n, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_ROOTN, r, SOURCES(ARRAY(x), NUMBER(n, FORMAT_UINT64), WORD(0)), rnd);
}

fpa_status_t fpa_rootn_si(fpa_ptr r, fpa_srcptr x, int64_t n, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_ROOTN, r, SOURCES(ARRAY(x), NUMBER(n, FORMAT_INT64), WORD(0)), rnd);
}

fpa_status_t fpa_root(fpa_ptr r, fpa_srcptr x, uint64_t n, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_ROOTN, r, SOURCES(ARRAY(x), NUMBER(n, FORMAT_UINT64), WORD(1)), rnd);
}

fpa_status_t fpa_atan2pi(fpa_ptr r, fpa_srcptr y, fpa_srcptr x, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_ATAN2PI, r, SOURCES(ARRAY(y), ARRAY(x)), rnd);
}

fpa_status_t fpa_atan2u(fpa_ptr r, fpa_srcptr y, fpa_srcptr x, uint64_t u, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_ATAN2U, r, SOURCES(ARRAY(y), ARRAY(x), NUMBER(u, FORMAT_UINT64)), rnd);
}

fpa_status_t fpa_jn(fpa_ptr r, long n, fpa_srcptr x, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_JN, r, SOURCES(NUMBER(n, FORMAT_INT64), ARRAY(x)), rnd);
}

fpa_status_t fpa_yn(fpa_ptr r, long n, fpa_srcptr x, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_YN, r, SOURCES(NUMBER(n, FORMAT_INT64), ARRAY(x)), rnd);
}

fpa_status_t fpa_gamma_inc(fpa_ptr r, fpa_srcptr a, fpa_srcptr x, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_GAMMA_INC, r, SOURCES(ARRAY(a), ARRAY(x)), rnd);
}

fpa_status_t fpa_sin_cos(fpa_ptr s, fpa_ptr c, fpa_srcptr x, fpa_rm_t rnd)
{
    return fpi_call_to_pair(__func__, OP_SIN_COS, ARRAY(s), ARRAY(c), SOURCES(ARRAY(x)), rnd);
}

fpa_status_t fpa_sinh_cosh(fpa_ptr s, fpa_ptr c, fpa_srcptr x, fpa_rm_t rnd)
{
    return fpi_call_to_pair(__func__, OP_SINH_COSH, ARRAY(s), ARRAY(c), SOURCES(ARRAY(x)), rnd);
}

fpa_status_t fpa_lgamma(fpa_ptr r, fpa_ptr sign, fpa_srcptr x, fpa_rm_t rnd)
{
    return fpi_call_to_pair(__func__, OP_LGAMMA, ARRAY(r), ARRAY(sign), SOURCES(ARRAY(x)), rnd);
}

fpa_status_t fpa_map_mpfr(fpa_ptr r, fpa_srcptr x, int (*f)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t), fpa_rm_t rnd)
{
    if (!f) return fpi_report_write(__func__, FPI_FAIL(FPA_EINVAL, "f is null"), r);
    return fpi_call(__func__, OP_MAP_MPFR, r, SOURCES(ARRAY(x), WORD(f)), rnd);
}

uint64_t fpa_left_to_host(void)
{
    if (fpi_backend && fpi_backend->catch_up) (void)fpi_report(__func__, fpi_backend->catch_up(NULL));
    return fpi_thread.left_to_host;
}
