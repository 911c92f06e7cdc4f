/* Complex arithmetic, and the real functions of complex numbers. An integer 0 has no sign, so adding it changes no
 * zero. */
#include "api/complex/call.h"

static struct part_step taken_from(const uint64_t *v, struct argument x)
{
    return *v ? STEP_OF(SUB, {.name = "v", .format = FORMAT_UINT64, .number = v}, x) : STEP_OF(NEG, x);
}

static fpa_status_t scale(const char *call, fpc_ptr r, fpc_srcptr z, int64_t shift, mpc_rnd_t mode)
{
    return fpi_report_complex(
        call, fpi_submit_by_parts(r, STEP_OF(SCALE, RE(z), WORD(shift)), STEP_OF(SCALE, IM(z), WORD(shift)), mode), r);
}

fpa_status_t fpc_set(fpc_ptr r, fpc_srcptr z, mpc_rnd_t rnd)
{
    return BY_PARTS(STEP_OF(SET, RE(z)), STEP_OF(SET, IM(z)));
}

fpa_status_t fpc_set_fr(fpc_ptr r, fpa_srcptr x, mpc_rnd_t rnd)
{
    return BY_PARTS(STEP_OF(SET, ARRAY(x)), STEP_OF(SET, ZERO));
}

fpa_status_t fpc_set_fr_fr(fpc_ptr r, fpa_srcptr x, fpa_srcptr y, mpc_rnd_t rnd)
{
    return BY_PARTS(STEP_OF(SET, ARRAY(x)), STEP_OF(SET, ARRAY(y)));
}

fpa_status_t fpc_neg(fpc_ptr r, fpc_srcptr z, mpc_rnd_t rnd)
{
    return BY_PARTS(STEP_OF(NEG, RE(z)), STEP_OF(NEG, IM(z)));
}

fpa_status_t fpc_conj(fpc_ptr r, fpc_srcptr z, mpc_rnd_t rnd)
{
    return BY_PARTS(STEP_OF(SET, RE(z)), STEP_OF(NEG, IM(z)));
}

fpa_status_t fpc_proj(fpc_ptr r, fpc_srcptr z, mpc_rnd_t rnd)
{
    return WHOLE(PROJ, PARTS(z));
}

fpa_status_t fpc_add(fpc_ptr r, fpc_srcptr a, fpc_srcptr b, mpc_rnd_t rnd)
{
    return BY_PARTS(STEP_OF(ADD, RE(a), RE(b)), STEP_OF(ADD, IM(a), IM(b)));
}

fpa_status_t fpc_sub(fpc_ptr r, fpc_srcptr a, fpc_srcptr b, mpc_rnd_t rnd)
{
    return BY_PARTS(STEP_OF(SUB, RE(a), RE(b)), STEP_OF(SUB, IM(a), IM(b)));
}

fpa_status_t fpc_mul(fpc_ptr r, fpc_srcptr a, fpc_srcptr b, mpc_rnd_t rnd)
{
    return WHOLE(MUL, PARTS(a), PARTS(b));
}

fpa_status_t fpc_sqr(fpc_ptr r, fpc_srcptr z, mpc_rnd_t rnd)
{
    return WHOLE(SQR, PARTS(z));
}

fpa_status_t fpc_fma(fpc_ptr r, fpc_srcptr a, fpc_srcptr b, fpc_srcptr c, mpc_rnd_t rnd)
{
    return WHOLE(FMA, PARTS(a), PARTS(b), PARTS(c));
}

fpa_status_t fpc_div(fpc_ptr r, fpc_srcptr a, fpc_srcptr b, mpc_rnd_t rnd)
{
    return WHOLE(DIV, PARTS(a), PARTS(b));
}

fpa_status_t fpc_add_fr(fpc_ptr r, fpc_srcptr z, fpa_srcptr x, mpc_rnd_t rnd)
{
    return BY_PARTS(STEP_OF(ADD, RE(z), ARRAY(x)), STEP_OF(SET, IM(z)));
}

fpa_status_t fpc_sub_fr(fpc_ptr r, fpc_srcptr z, fpa_srcptr x, mpc_rnd_t rnd)
{
    return BY_PARTS(STEP_OF(SUB, RE(z), ARRAY(x)), STEP_OF(SET, IM(z)));
}

fpa_status_t fpc_fr_sub(fpc_ptr r, fpa_srcptr x, fpc_srcptr z, mpc_rnd_t rnd)
{
    return BY_PARTS(STEP_OF(SUB, ARRAY(x), RE(z)), STEP_OF(NEG, IM(z)));
}

fpa_status_t fpc_mul_fr(fpc_ptr r, fpc_srcptr z, fpa_srcptr x, mpc_rnd_t rnd)
{
    return BY_PARTS(STEP_OF(MUL, RE(z), ARRAY(x)), STEP_OF(MUL, IM(z), ARRAY(x)));
}

fpa_status_t fpc_div_fr(fpc_ptr r, fpc_srcptr z, fpa_srcptr x, mpc_rnd_t rnd)
{
    return BY_PARTS(STEP_OF(DIV, RE(z), ARRAY(x)), STEP_OF(DIV, IM(z), ARRAY(x)));
}

fpa_status_t fpc_fr_div(fpc_ptr r, fpa_srcptr x, fpc_srcptr z, mpc_rnd_t rnd)
{
    return WHOLE(DIV, ARRAY(x), ZERO, PARTS(z));
}

fpa_status_t fpc_add_ui(fpc_ptr r, fpc_srcptr z, uint64_t v, mpc_rnd_t rnd)
{
    return BY_PARTS(v ? STEP_OF(ADD, RE(z), NUMBER(v, FORMAT_UINT64)) : STEP_OF(SET, RE(z)), STEP_OF(SET, IM(z)));
}

fpa_status_t fpc_add_si(fpc_ptr r, fpc_srcptr z, int64_t v, mpc_rnd_t rnd)
{
    return BY_PARTS(v ? STEP_OF(ADD, RE(z), NUMBER(v, FORMAT_INT64)) : STEP_OF(SET, RE(z)), STEP_OF(SET, IM(z)));
}

fpa_status_t fpc_sub_ui(fpc_ptr r, fpc_srcptr z, uint64_t v, mpc_rnd_t rnd)
{
    return BY_PARTS(v ? STEP_OF(SUB, RE(z), NUMBER(v, FORMAT_UINT64)) : STEP_OF(SET, RE(z)), STEP_OF(SET, IM(z)));
}

fpa_status_t fpc_ui_sub(fpc_ptr r, uint64_t v, fpc_srcptr z, mpc_rnd_t rnd)
{
    return BY_PARTS(taken_from(&v, RE(z)), STEP_OF(NEG, IM(z)));
}

fpa_status_t fpc_ui_ui_sub(fpc_ptr r, uint64_t v, uint64_t w, fpc_srcptr z, mpc_rnd_t rnd)
{
    return BY_PARTS(taken_from(&v, RE(z)), taken_from(&w, IM(z)));
}

fpa_status_t fpc_mul_ui(fpc_ptr r, fpc_srcptr z, uint64_t v, mpc_rnd_t rnd)
{
    return BY_PARTS(STEP_OF(MUL_SHORT, RE(z), NUMBER(v, FORMAT_UINT64)),
                    STEP_OF(MUL_SHORT, IM(z), NUMBER(v, FORMAT_UINT64)));
}

fpa_status_t fpc_mul_si(fpc_ptr r, fpc_srcptr z, int64_t v, mpc_rnd_t rnd)
{
    return BY_PARTS(STEP_OF(MUL_SHORT, RE(z), NUMBER(v, FORMAT_INT64)),
                    STEP_OF(MUL_SHORT, IM(z), NUMBER(v, FORMAT_INT64)));
}

fpa_status_t fpc_div_ui(fpc_ptr r, fpc_srcptr z, uint64_t v, mpc_rnd_t rnd)
{
    const uint64_t inverse = fpi_word_reciprocal(v);
    return BY_PARTS(STEP_OF(DIV_SHORT, RE(z), NUMBER(v, FORMAT_UINT64), WORD(inverse)),
                    STEP_OF(DIV_SHORT, IM(z), NUMBER(v, FORMAT_UINT64), WORD(inverse)));
}

fpa_status_t fpc_ui_div(fpc_ptr r, uint64_t v, fpc_srcptr z, mpc_rnd_t rnd)
{
    return WHOLE(DIV, NUMBER(v, FORMAT_UINT64), ZERO, PARTS(z));
}

fpa_status_t fpc_mul_i(fpc_ptr r, fpc_srcptr z, int sign, mpc_rnd_t rnd)
{
    if (sign < 0) return BY_PARTS(STEP_OF(SET, IM(z)), STEP_OF(NEG, RE(z)));
    return BY_PARTS(STEP_OF(NEG, IM(z)), STEP_OF(SET, RE(z)));
}

fpa_status_t fpc_mul_2ui(fpc_ptr r, fpc_srcptr z, unsigned long n, mpc_rnd_t rnd)
{
    return scale(__func__, r, z, fpi_clamped_shift(n), rnd);
}

fpa_status_t fpc_mul_2si(fpc_ptr r, fpc_srcptr z, long n, mpc_rnd_t rnd)
{
    return scale(__func__, r, z, fpi_clamped_shift(n), rnd);
}

fpa_status_t fpc_div_2ui(fpc_ptr r, fpc_srcptr z, unsigned long n, mpc_rnd_t rnd)
{
    return scale(__func__, r, z, -fpi_clamped_shift(n), rnd);
}

fpa_status_t fpc_div_2si(fpc_ptr r, fpc_srcptr z, long n, mpc_rnd_t rnd)
{
    return scale(__func__, r, z, -fpi_clamped_shift(n), rnd);
}

fpa_status_t fpc_select(fpc_ptr r, fpa_srcptr cond, fpc_srcptr a, fpc_srcptr b, mpc_rnd_t rnd)
{
    return BY_PARTS(STEP_OF(SELECT, ARRAY(cond), RE(a), RE(b)), STEP_OF(SELECT, ARRAY(cond), IM(a), IM(b)));
}

fpa_status_t fpc_real(fpa_ptr r, fpc_srcptr z, fpa_rm_t rnd)
{
    if (z && fpi_holds_array(z->im)) {
        const fpa_status_t status = fpi_check_part_shapes("z->im", z->re, z->im);
        if (status != FPA_OK) return fpi_report_write(__func__, status, r);
    }
    return fpi_call(__func__, OP_SET, r, SOURCES(RE(z)), rnd);
}

fpa_status_t fpc_imag(fpa_ptr r, fpc_srcptr z, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_SET, r, SOURCES(IM(z)), rnd);
}

fpa_status_t fpc_norm(fpa_ptr r, fpc_srcptr z, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_NORM, r, SOURCES(PARTS(z)), rnd);
}

fpa_status_t fpc_abs(fpa_ptr r, fpc_srcptr z, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_HYPOT, r, SOURCES(PARTS(z)), rnd);
}

fpa_status_t fpc_arg(fpa_ptr r, fpc_srcptr z, fpa_rm_t rnd)
{
    return fpi_call(__func__, OP_ATAN2, r, SOURCES(IM(z), RE(z)), rnd);
}
