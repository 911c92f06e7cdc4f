/* Arithmetic with one machine number for all elements. An integer 0 has no sign, so adding it changes no zero. */
#include <string.h>

#include "api/call.h"

uint64_t fpi_word_reciprocal(uint64_t bits)
{
    const uint64_t d = bits ? bits << __builtin_clzll(bits) : (uint64_t)1 << 63;
    return (uint64_t)(~(unsigned __int128)0 / d);
}

static uint64_t significand_of(double v)
{
    const uint64_t hidden = (uint64_t)1 << 52;
    uint64_t bits = 0;
    memcpy(&bits, &v, sizeof bits);
    return (bits & (hidden - 1)) | (bits << 1 >> 53 ? hidden : 0);
}

fpa_status_t fpa_add_ui(fpa_ptr r, fpa_srcptr x, uint64_t v, fpa_rm_t rnd)
{
    return fpi_call(__func__, v ? OP_ADD : OP_SET, r, SOURCES(ARRAY(x), NUMBER(v, FORMAT_UINT64)), rnd);
}

fpa_status_t fpa_add_si(fpa_ptr r, fpa_srcptr x, int64_t v, fpa_rm_t rnd)
{
    return fpi_call(__func__, v ? OP_ADD : OP_SET, r, SOURCES(ARRAY(x), NUMBER(v, FORMAT_INT64)), rnd);
}

fpa_status_t fpa_add_d(fpa_ptr r, fpa_srcptr x, double v, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_ADD, r, SOURCES(ARRAY(x), NUMBER(v, FORMAT_DOUBLE)), rnd);
}

fpa_status_t fpa_sub_ui(fpa_ptr r, fpa_srcptr x, uint64_t v, fpa_rm_t rnd)
{
    return fpi_call(__func__, v ? OP_SUB : OP_SET, r, SOURCES(ARRAY(x), NUMBER(v, FORMAT_UINT64)), rnd);
}

fpa_status_t fpa_sub_si(fpa_ptr r, fpa_srcptr x, int64_t v, fpa_rm_t rnd)
{
    return fpi_call(__func__, v ? OP_SUB : OP_SET, r, SOURCES(ARRAY(x), NUMBER(v, FORMAT_INT64)), rnd);
}

fpa_status_t fpa_sub_d(fpa_ptr r, fpa_srcptr x, double v, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_SUB, r, SOURCES(ARRAY(x), NUMBER(v, FORMAT_DOUBLE)), rnd);
}

fpa_status_t fpa_ui_sub(fpa_ptr r, uint64_t v, fpa_srcptr x, fpa_rm_t rnd)
{
    if (v == 0) return fpi_call(__func__, OP_NEG, r, SOURCES(ARRAY(x)), rnd);
    return fpi_call(__func__, OP_SUB, r, SOURCES(NUMBER(v, FORMAT_UINT64), ARRAY(x)), rnd);
}

fpa_status_t fpa_si_sub(fpa_ptr r, int64_t v, fpa_srcptr x, fpa_rm_t rnd)
{
    if (v == 0) return fpi_call(__func__, OP_NEG, r, SOURCES(ARRAY(x)), rnd);
    return fpi_call(__func__, OP_SUB, r, SOURCES(NUMBER(v, FORMAT_INT64), ARRAY(x)), rnd);
}

fpa_status_t fpa_d_sub(fpa_ptr r, double v, fpa_srcptr x, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_SUB, r, SOURCES(NUMBER(v, FORMAT_DOUBLE), ARRAY(x)), rnd);
}

fpa_status_t fpa_mul_ui(fpa_ptr r, fpa_srcptr x, uint64_t v, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_MUL_SHORT, r, SOURCES(ARRAY(x), NUMBER(v, FORMAT_UINT64)), rnd);
}

fpa_status_t fpa_mul_si(fpa_ptr r, fpa_srcptr x, int64_t v, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_MUL_SHORT, r, SOURCES(ARRAY(x), NUMBER(v, FORMAT_INT64)), rnd);
}

fpa_status_t fpa_mul_d(fpa_ptr r, fpa_srcptr x, double v, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_MUL_SHORT, r, SOURCES(ARRAY(x), NUMBER(v, FORMAT_DOUBLE)), rnd);
}

fpa_status_t fpa_div_ui(fpa_ptr r, fpa_srcptr x, uint64_t v, fpa_rm_t rnd)
{
    const uint64_t inverse = fpi_word_reciprocal(v);
    return fpi_call(__func__, OP_DIV_SHORT, r,
                    SOURCES(ARRAY(x), NUMBER(v, FORMAT_UINT64), NUMBER(inverse, FORMAT_WORD)), rnd);
}

fpa_status_t fpa_div_si(fpa_ptr r, fpa_srcptr x, int64_t v, fpa_rm_t rnd)
{
    const uint64_t inverse = fpi_word_reciprocal(v < 0 ? -(uint64_t)v : (uint64_t)v);
    return fpi_call(__func__, OP_DIV_SHORT, r, SOURCES(ARRAY(x), NUMBER(v, FORMAT_INT64), NUMBER(inverse, FORMAT_WORD)),
                    rnd);
}

fpa_status_t fpa_div_d(fpa_ptr r, fpa_srcptr x, double v, fpa_rm_t rnd)
{
    const uint64_t inverse = fpi_word_reciprocal(significand_of(v));
    return fpi_call(__func__, OP_DIV_SHORT, r,
                    SOURCES(ARRAY(x), NUMBER(v, FORMAT_DOUBLE), NUMBER(inverse, FORMAT_WORD)), rnd);
}

fpa_status_t fpa_ui_div(fpa_ptr r, uint64_t v, fpa_srcptr x, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_DIV, r, SOURCES(NUMBER(v, FORMAT_UINT64), ARRAY(x)), rnd);
}

fpa_status_t fpa_si_div(fpa_ptr r, int64_t v, fpa_srcptr x, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_DIV, r, SOURCES(NUMBER(v, FORMAT_INT64), ARRAY(x)), rnd);
}

fpa_status_t fpa_d_div(fpa_ptr r, double v, fpa_srcptr x, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_DIV, r, SOURCES(NUMBER(v, FORMAT_DOUBLE), ARRAY(x)), rnd);
}

/* Any larger shift also takes every regular number out of the range. */
int64_t fpi_clamped_shift(__int128 shift)
{
    const long far = 1L << 32;
    return shift > far ? far : shift < -far ? -far : (int64_t)shift;
}

fpa_status_t fpa_mul_2si(fpa_ptr r, fpa_srcptr x, long n, fpa_rm_t rnd)
{
    const int64_t shift = fpi_clamped_shift(n);
    return fpi_call(__func__, OP_SCALE, r, SOURCES(ARRAY(x), NUMBER(shift, FORMAT_WORD)), rnd);
}

fpa_status_t fpa_div_2si(fpa_ptr r, fpa_srcptr x, long n, fpa_rm_t rnd)
{
    const int64_t shift = -fpi_clamped_shift(n);
    return fpi_call(__func__, OP_SCALE, r, SOURCES(ARRAY(x), NUMBER(shift, FORMAT_WORD)), rnd);
}

fpa_status_t fpa_mul_2ui(fpa_ptr r, fpa_srcptr x, unsigned long n, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_SCALE, r, SOURCES(ARRAY(x), WORD(fpi_clamped_shift(n))), rnd);
}

fpa_status_t fpa_div_2ui(fpa_ptr r, fpa_srcptr x, unsigned long n, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_SCALE, r, SOURCES(ARRAY(x), WORD(-fpi_clamped_shift(n))), rnd);
}

fpa_status_t fpa_mul_2exp(fpa_ptr r, fpa_srcptr x, unsigned long n, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_SCALE, r, SOURCES(ARRAY(x), WORD(fpi_clamped_shift(n))), rnd);
}

fpa_status_t fpa_div_2exp(fpa_ptr r, fpa_srcptr x, unsigned long n, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_SCALE, r, SOURCES(ARRAY(x), WORD(-fpi_clamped_shift(n))), rnd);
}
