/* Complex powers, and the transcendental functions. */
#include <float.h>

#include "api/complex/call.h"
#include "api/real/makers.h"

static bool is_short(__int128 exponent)
{
    return exponent != 0 && exponent < 1 << 16 && exponent > -(1 << 16);
}

/* `status` is that of making the exponent, which this clears. */
static fpa_status_t finish_power(const char *call, fpa_status_t status, fpc_ptr r, fpc_srcptr z, fpa_ptr exponent,
                                 mpc_rnd_t mode)
{
    if (status == FPA_OK)
        status = fpi_submit_complex(OP_COMPLEX_POW, r, SOURCES(PARTS(z), ARRAY(exponent), ZERO), mode);
    fpa_clear(exponent);
    return fpi_report_complex(call, status, r);
}

static fpa_status_t sine_and_cosine(fpc_ptr s, fpc_ptr c, fpc_srcptr z, fpc_ptr copy, mpc_rnd_t s_mode,
                                    mpc_rnd_t c_mode)
{
    struct argument sources[] = {PARTS(z)};
    if (!s || !c)
        return s || c ? fpi_submit_complex(s ? OP_COMPLEX_SIN : OP_COMPLEX_COS, s ? s : c, sources, s ? s_mode : c_mode)
                      : FPA_OK;
    FPI_TRY(fpi_check_parts_as_result(PARTS(s), s_mode));
    FPI_TRY(fpi_check_parts_as_result(PARTS(c), c_mode));
    const struct argument sines[] = {PARTS(s)}, cosines[] = {PARTS(c)};
    for (int k = 0; k < 4; k++) FPI_TRY(fpi_take_results((struct operand[2]){0}, sines[k / 2], cosines[k % 2]));
    const struct operand result = fpi_array_operand(s->re->array);
    FPI_TRY(fpi_take_sources((struct operand[2]){0}, sources, 2, "s", &result));
    for (int k = 0; k < 4; k++)
        FPI_TRY(fpi_spare_source(&sources[k / 2].handle, fpi_part(copy, k / 2), sines[k % 2].handle));
    FPI_TRY(fpi_submit_complex(OP_COMPLEX_SIN, s, sources, s_mode));
    return fpi_submit_complex(OP_COMPLEX_COS, c, sources, c_mode);
}

fpa_status_t fpc_sqrt(fpc_ptr r, fpc_srcptr z, mpc_rnd_t rnd)
{
    return WHOLE(SQRT, PARTS(z));
}

fpa_status_t fpc_exp(fpc_ptr r, fpc_srcptr z, mpc_rnd_t rnd)
{
    return WHOLE(EXP, PARTS(z));
}

fpa_status_t fpc_log(fpc_ptr r, fpc_srcptr z, mpc_rnd_t rnd)
{
    return WHOLE(LOG, PARTS(z));
}

fpa_status_t fpc_sin(fpc_ptr r, fpc_srcptr z, mpc_rnd_t rnd)
{
    return WHOLE(SIN, PARTS(z));
}

fpa_status_t fpc_cos(fpc_ptr r, fpc_srcptr z, mpc_rnd_t rnd)
{
    return WHOLE(COS, PARTS(z));
}

fpa_status_t fpc_tan(fpc_ptr r, fpc_srcptr z, mpc_rnd_t rnd)
{
    return WHOLE(TAN, PARTS(z));
}

fpa_status_t fpc_sinh(fpc_ptr r, fpc_srcptr z, mpc_rnd_t rnd)
{
    return WHOLE(SINH, PARTS(z));
}

fpa_status_t fpc_cosh(fpc_ptr r, fpc_srcptr z, mpc_rnd_t rnd)
{
    return WHOLE(COSH, PARTS(z));
}

fpa_status_t fpc_tanh(fpc_ptr r, fpc_srcptr z, mpc_rnd_t rnd)
{
    return WHOLE(TANH, PARTS(z));
}

fpa_status_t fpc_sin_cos(fpc_ptr s, fpc_ptr c, fpc_srcptr z, mpc_rnd_t s_rnd, mpc_rnd_t c_rnd)
{
    fpc_t copy = {0};
    const fpa_status_t status = sine_and_cosine(s, c, z, copy, s_rnd, c_rnd);
    fpc_clear(copy);
    (void)AS_STEPS(fpi_report_complex(__func__, status, c));
    return fpi_report_complex(__func__, status, s);
}

fpa_status_t fpc_pow(fpc_ptr r, fpc_srcptr a, fpc_srcptr b, mpc_rnd_t rnd)
{
    return WHOLE(POW, PARTS(a), PARTS(b));
}

fpa_status_t fpc_pow_fr(fpc_ptr r, fpc_srcptr z, fpa_srcptr x, mpc_rnd_t rnd)
{
    return WHOLE(POW, PARTS(z), ARRAY(x), ZERO);
}

fpa_status_t fpc_pow_d(fpc_ptr r, fpc_srcptr z, double v, mpc_rnd_t rnd)
{
    return WHOLE(POW, PARTS(z), NUMBER(v, FORMAT_DOUBLE), ZERO);
}

fpa_status_t fpc_pow_ld(fpc_ptr r, fpc_srcptr z, long double v, mpc_rnd_t rnd)
{
    fpa_t exponent = {0};
    fpa_status_t status = fpi_new_array(&exponent->array, FORMAT_REAL, LDBL_MANT_DIG, fpi_row(1));
    if (status == FPA_OK) status = fpi_store_made(fpi_store_at_once, exponent->array, fpi_make_ld, &v, FPA_RNDN);
    return finish_power(__func__, status, r, z, exponent, rnd);
}

fpa_status_t fpc_pow_si(fpc_ptr r, fpc_srcptr z, int64_t v, mpc_rnd_t rnd)
{
    return is_short(v) ? WHOLE(POW_SHORT, PARTS(z), NUMBER(v, FORMAT_INT64))
                       : WHOLE(POW, PARTS(z), NUMBER(v, FORMAT_INT64), ZERO);
}

fpa_status_t fpc_pow_ui(fpc_ptr r, fpc_srcptr z, uint64_t v, mpc_rnd_t rnd)
{
    return is_short(v) ? WHOLE(POW_SHORT, PARTS(z), NUMBER(v, FORMAT_UINT64))
                       : WHOLE(POW, PARTS(z), NUMBER(v, FORMAT_UINT64), ZERO);
}

fpa_status_t fpc_pow_z(fpc_ptr r, fpc_srcptr z, mpz_srcptr v, mpc_rnd_t rnd)
{
    fpa_t exponent = {0};
    fpa_status_t status = fpi_check_buffer("v", v, 1);
    if (status == FPA_OK) status = fpi_init_integer(exponent, "v", v, 1);
    return finish_power(__func__, status, r, z, exponent, rnd);
}

fpa_status_t fpc_log10(fpc_ptr r, fpc_srcptr z, mpc_rnd_t rnd)
{
    return WHOLE(LOG10, PARTS(z));
}

fpa_status_t fpc_asin(fpc_ptr r, fpc_srcptr z, mpc_rnd_t rnd)
{
    return WHOLE(ASIN, PARTS(z));
}

fpa_status_t fpc_acos(fpc_ptr r, fpc_srcptr z, mpc_rnd_t rnd)
{
    return WHOLE(ACOS, PARTS(z));
}

fpa_status_t fpc_atan(fpc_ptr r, fpc_srcptr z, mpc_rnd_t rnd)
{
    return WHOLE(ATAN, PARTS(z));
}

fpa_status_t fpc_asinh(fpc_ptr r, fpc_srcptr z, mpc_rnd_t rnd)
{
    return WHOLE(ASINH, PARTS(z));
}

fpa_status_t fpc_acosh(fpc_ptr r, fpc_srcptr z, mpc_rnd_t rnd)
{
    return WHOLE(ACOSH, PARTS(z));
}

fpa_status_t fpc_atanh(fpc_ptr r, fpc_srcptr z, mpc_rnd_t rnd)
{
    return WHOLE(ATANH, PARTS(z));
}

fpa_status_t fpc_agm(fpc_ptr r, fpc_srcptr a, fpc_srcptr b, mpc_rnd_t rnd)
{
    return WHOLE(AGM, PARTS(a), PARTS(b));
}
