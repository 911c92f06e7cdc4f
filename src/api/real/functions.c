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

static fpa_status_t sine_and_cosine(enum opcode code, fpa_ptr s, fpa_ptr c, fpa_srcptr x, fpa_rm_t mode)
{
    FPI_TRY(fpi_check_handle("s", s));
    FPI_TRY(fpi_check_handle("c", c));
    FPI_TRY(fpi_check_mode(mode));
    struct operand operands[MAX_OPERANDS];
    FPI_TRY(fpi_take_pair(operands, code, ARRAY(s), ARRAY(c), SOURCES(ARRAY(x))));
    return fpi_submit(code, mode, operands);
}

fpa_status_t fpa_sin_cos(fpa_ptr s, fpa_ptr c, fpa_srcptr x, fpa_rm_t rnd)
{
    return fpi_report_writes(__func__, sine_and_cosine(OP_SIN_COS, s, c, x, rnd), s, c);
}

fpa_status_t fpa_sinh_cosh(fpa_ptr s, fpa_ptr c, fpa_srcptr x, fpa_rm_t rnd)
{
    return fpi_report_writes(__func__, sine_and_cosine(OP_SINH_COSH, s, c, x, rnd), s, c);
}

uint64_t fpa_left_to_host(void)
{
    if (fpi_backend && fpi_backend->catch_up) (void)fpi_report(__func__, fpi_backend->catch_up(NULL));
    return fpi_thread.left_to_host;
}
