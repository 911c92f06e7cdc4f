/* Import and export of the types that only the host converts: GMP's, long double and binary128. */
#include <float.h>
#include <stdlib.h>
#include <string.h>

#include "abi/range.h"
#include "api/call.h"
#include "api/real/makers.h"
#include "core/parallel.h"
#include "host/memory.h"
#include "host/routines.h"

/* ---- Import ---- */

static fpa_status_t import(fpa_ptr r, fpi_maker make, const void *v, fpa_rm_t mode)
{
    FPI_TRY(fpi_check_import(r, FORMAT_REAL, v, mode));
    for (size_t i = 0; make == fpi_make_q && i < fpi_count(r->array); i++)
        if (fpi_check_fraction("it", (mpq_srcptr)v + i) != FPA_OK)
            return FPI_FAIL(FPA_EINVAL, "v[%zu] is no fraction: %s", i, fpi_cause());
    return fpi_store_made(fpi_import, r->array, make, v, mode);
}

static fpa_status_t import_scaled(fpa_ptr r, fpi_maker make, const void *v, const long *e, fpa_rm_t mode)
{
    FPI_TRY(fpi_check_import(r, FORMAT_REAL, v, mode));
    FPI_TRY(fpi_check_buffer("e", e, fpi_count(r->array)));
    return fpi_store_made(fpi_import, r->array, make, &(struct scaled_numbers){v, e}, mode);
}

fpa_status_t fpa_set_z(fpa_ptr r, mpz_t *v, fpa_rm_t rnd)
{
    return fpi_report_write(__func__, import(r, fpi_make_z, v, rnd), r);
}

fpa_status_t fpa_set_q(fpa_ptr r, mpq_t *v, fpa_rm_t rnd)
{
    return fpi_report_write(__func__, import(r, fpi_make_q, v, rnd), r);
}

fpa_status_t fpa_set_f(fpa_ptr r, mpf_t *v, fpa_rm_t rnd)
{
    return fpi_report_write(__func__, import(r, fpi_make_f, v, rnd), r);
}

fpa_status_t fpa_set_ld(fpa_ptr r, const long double *v, fpa_rm_t rnd)
{
    return fpi_report_write(__func__, import(r, fpi_make_ld, v, rnd), r);
}

fpa_status_t fpa_set_float128(fpa_ptr r, const FPA_FLOAT128 *v, fpa_rm_t rnd)
{
    return fpi_report_write(__func__, import(r, fpi_make_float128, v, rnd), r);
}

fpa_status_t fpa_set_ui_2exp(fpa_ptr r, const uint64_t *v, const long *e, fpa_rm_t rnd)
{
    return fpi_report_write(__func__, import_scaled(r, fpi_make_ui_2exp, v, e, rnd), r);
}

fpa_status_t fpa_set_si_2exp(fpa_ptr r, const int64_t *v, const long *e, fpa_rm_t rnd)
{
    return fpi_report_write(__func__, import_scaled(r, fpi_make_si_2exp, v, e, rnd), r);
}

fpa_status_t fpa_set_uj_2exp(fpa_ptr r, const uint64_t *v, const long *e, fpa_rm_t rnd)
{
    return fpi_report_write(__func__, import_scaled(r, fpi_make_ui_2exp, v, e, rnd), r);
}

fpa_status_t fpa_set_sj_2exp(fpa_ptr r, const int64_t *v, const long *e, fpa_rm_t rnd)
{
    return fpi_report_write(__func__, import_scaled(r, fpi_make_si_2exp, v, e, rnd), r);
}

fpa_status_t fpa_set_z_2exp(fpa_ptr r, mpz_t *v, const long *e, fpa_rm_t rnd)
{
    return fpi_report_write(__func__, import_scaled(r, fpi_make_z_2exp, v, e, rnd), r);
}

/* ---- Export ---- */

struct buffers;

/* Converts x, where 1/inf is a zero, to entry i. Returns the flags to raise. */
typedef unsigned converter(struct buffers *to, size_t i, const struct value *x);

struct buffers {
    converter *convert;
    void *values;
    long *exponents;
    fpa_rm_t mode;
    fpa_prec_t prec;
    atomic_size_t bytes; /* that long integers take: GMP aborts if it is refused memory */
    size_t most_bytes;
};

static unsigned convert_piece(void *context, size_t first, size_t end, const struct place *host)
{
    struct buffers *to = context;
    unsigned flags = 0;
    for (size_t i = first; i < end; i++) {
        struct value x;
        fpi_value_load(&x, host, (ptrdiff_t)(i - first), FORMAT_REAL, to->prec);
        x.kind = fpi_kind_of(x.number);
        flags |= to->convert(to, i, &x);
    }
    return flags;
}

static unsigned convert_nan(void *context, size_t first, size_t end)
{
    struct buffers *to = context;
    struct value nan;
    fpi_value_bind(&nan, &nan.bits, 1);
    for (size_t i = first; i < end; i++) to->convert(to, i, &nan);
    return 0;
}

static fpa_status_t export_all(struct buffers *to, fpa_srcptr x, bool has_exponents)
{
    FPI_TRY(fpi_check_array("x", x, FORMAT_REAL));
    FPI_TRY(fpi_check_mode(to->mode));
    FPI_TRY(fpi_check_buffer("v", to->values, fpi_count(x->array)));
    if (has_exponents) FPI_TRY(fpi_check_buffer("exp", to->exponents, fpi_count(x->array)));
    to->prec = x->array->storage->prec;
    FPI_TRY(fpi_download(x->array, convert_piece, to));
    if (to->bytes <= to->most_bytes) return FPA_OK;
    return FPI_FAIL(FPA_ENOMEM, "the integers need %zu bytes, but the host has %zu left", (size_t)to->bytes,
                    to->most_bytes);
}

static fpa_status_t export_or_blank(const char *call, struct buffers *to, fpa_srcptr x, bool has_exponents)
{
    const fpa_status_t status = export_all(to, x, has_exponents);
    const size_t count = fpi_blank_count(status, to->values, x, FORMAT_REAL);
    to->mode = FPA_RNDN;
    if (count > 0 && (to->exponents || !has_exponents)) fpi_parallel(count, 10, convert_nan, to);
    return fpi_report(call, status);
}

/* Rounds x once into a format with subnormal numbers. r has the format's precision. */
static void round_to_format(struct value *r, const struct value *x, int32_t emin, int32_t emax, fpa_rm_t mode)
{
    struct evaluation quiet = {.options = UNDERFLOW_TO_ZERO};
    const struct value range = {.bits = pack_range((struct exponent_range){emin, emax, true})};
    fpi_evaluate(&quiet, OP_SET, r, &x, mode);
    fpi_cpu_confine(&quiet, r, (const struct value *[]){r, &range}, mode);
}

static unsigned to_long_double(struct buffers *to, size_t i, const struct value *x)
{
    mp_limb_t limbs[2];
    struct value r;
    fpi_value_bind(&r, limbs, LDBL_MANT_DIG);
    if (to->exponents) {
        struct value exponent;
        fpi_value_bind(&exponent, &exponent.bits, 64);
        fpi_cpu_frexp(&(struct evaluation){0}, &exponent, &r, &x, to->mode);
        to->exponents[i] = mpfr_get_si(exponent.number, MPFR_RNDN);
    } else {
        round_to_format(&r, x, LDBL_MIN_EXP - LDBL_MANT_DIG + 1, LDBL_MAX_EXP, to->mode);
    }
    ((long double *)to->values)[i] = mpfr_get_ld(r.number, MPFR_RNDN);
    return 0;
}

static unsigned to_binary128(struct buffers *to, size_t i, const struct value *x)
{
    mp_limb_t limbs[2];
    struct value r;
    fpi_value_bind(&r, limbs, BINARY128_FRACTION_BITS + 1);
    round_to_format(&r, x, BINARY128_EMIN, BINARY128_EMAX, to->mode);
    const unsigned __int128 hidden = (unsigned __int128)1 << BINARY128_FRACTION_BITS;
    unsigned __int128 bits =
        r.kind == KIND_ZERO ? 0 : hidden * BINARY128_TOP_EXPONENT + (r.kind == KIND_NAN ? hidden / 2 : 0);
    if (r.kind == KIND_REGULAR) {
        const long over =
            mpfr_get_exp(r.number) - BINARY128_EMIN - BINARY128_FRACTION_BITS; /* the first normal binade */
        memcpy(&bits, limbs, sizeof bits);
        bits >>= 127 - BINARY128_FRACTION_BITS;
        bits = over < 0 ? bits >> -over : bits + hidden * (unsigned long)over;
    }
    bits |= (unsigned __int128)(r.kind != KIND_NAN && fpi_negative(&r)) << 127;
    memcpy((char *)to->values + i * sizeof bits, &bits, sizeof bits);
    return 0;
}

/* Whether an integer of that many bits may be made. Short ones cost about as much as the array does. */
static bool has_room(struct buffers *to, long bits)
{
    return bits <= FPA_PREC_MAX || atomic_fetch_add(&to->bytes, (size_t)bits / 4) + (size_t)bits / 4 <= to->most_bytes;
}

static unsigned range_error(const struct value *x)
{
    return mpfr_number_p(x->number) ? 0 : OUT_OF_RANGE;
}

static unsigned to_integer(struct buffers *to, size_t i, const struct value *x)
{
    mpz_ptr z = (mpz_ptr)to->values + i;
    mpz_set_ui(z, 0);
    if (to->exponents) {
        to->exponents[i] = x->kind == KIND_REGULAR ? mpfr_get_z_2exp(z, x->number) : EXPONENT_MIN;
    } else if (x->kind == KIND_REGULAR && has_room(to, mpfr_get_exp(x->number))) {
        mp_limb_t limbs[FPA_PREC_MAX / 64];
        struct value whole;
        fpi_value_bind(&whole, limbs, to->prec);
        const int ternary = fpi_round_to_integer(whole.number, x, to->mode);
        mpfr_get_z(z, whole.number, MPFR_RNDZ);
        return ternary ? INEXACT : 0;
    }
    return range_error(x);
}

static unsigned to_fraction(struct buffers *to, size_t i, const struct value *x)
{
    mpq_ptr q = (mpq_ptr)to->values + i;
    mpq_set_ui(q, 0, 1);
    if (x->kind == KIND_REGULAR && has_room(to, labs(mpfr_get_exp(x->number)))) mpfr_get_q(q, x->number);
    return range_error(x);
}

/* For ties-away, a bit far under both precisions makes every tie round away, and changes no other result. */
static unsigned to_mpf(struct buffers *to, size_t i, const struct value *x)
{
    mpf_ptr f = (mpf_ptr)to->values + i;
    mpf_set_ui(f, 0);
    if (to->mode != FPA_RNDNA || x->kind != KIND_REGULAR) {
        const int ternary = mpfr_get_f(f, x->number, to->mode == FPA_RNDNA ? MPFR_RNDN : (mpfr_rnd_t)to->mode);
        return x->kind == KIND_REGULAR && ternary ? INEXACT : range_error(x);
    }
    mpfr_t beyond;
    mpfr_init2(beyond, to->prec + (long)mpf_get_prec(f) + 256);
    mpfr_set(beyond, x->number, MPFR_RNDN);
    (fpi_negative(x) ? mpfr_nextbelow : mpfr_nextabove)(beyond);
    mpfr_get_f(f, beyond, MPFR_RNDN);
    mpfr_clear(beyond);
    return mpfr_cmp_f(x->number, f) ? INEXACT : 0;
}

fpa_status_t fpa_get_ld(long double *v, fpa_srcptr x, fpa_rm_t rnd)
{
    return export_or_blank(__func__, &(struct buffers){to_long_double, v, .mode = rnd}, x, false);
}

fpa_status_t fpa_get_ld_2exp(long double *v, long *exp, fpa_srcptr x, fpa_rm_t rnd)
{
    return export_or_blank(__func__, &(struct buffers){to_long_double, v, exp, .mode = rnd}, x, true);
}

fpa_status_t fpa_get_float128(FPA_FLOAT128 *v, fpa_srcptr x, fpa_rm_t rnd)
{
    return export_or_blank(__func__, &(struct buffers){to_binary128, v, .mode = rnd}, x, false);
}

fpa_status_t fpa_get_z(mpz_t *v, fpa_srcptr x, fpa_rm_t rnd)
{
    return export_or_blank(
        __func__, &(struct buffers){to_integer, v, .mode = rnd, .most_bytes = fpi_host_bytes_left(SIZE_MAX)}, x, false);
}

fpa_status_t fpa_get_z_2exp(mpz_t *v, long *exp, fpa_srcptr x)
{
    return export_or_blank(__func__, &(struct buffers){to_integer, v, exp, .mode = FPA_RNDN}, x, true);
}

fpa_status_t fpa_get_q(mpq_t *v, fpa_srcptr x)
{
    return export_or_blank(__func__, &(struct buffers){to_fraction, v, .most_bytes = fpi_host_bytes_left(SIZE_MAX)}, x,
                           false);
}

fpa_status_t fpa_get_f(mpf_t *v, fpa_srcptr x, fpa_rm_t rnd)
{
    return export_or_blank(__func__, &(struct buffers){to_mpf, v, .mode = rnd}, x, false);
}
