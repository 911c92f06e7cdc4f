/* Import and export of mpfr_t values. They are rounded on the host, as they are packed and unpacked. */
#include <stdalign.h>

#include "api/call.h"
#include "api/fill.h"
#include "api/report.h"
#include "core/thread.h"
#include "host/evaluate.h"

/* Each value's limbs are a separate allocation, so they are asked for this many values ahead. */
enum { PREFETCH_DISTANCE = 8 };

/* The stride of an array of mpfr_t. */
enum { DENSE = sizeof(mpfr_t) };

struct exchange {
    char *first;
    ptrdiff_t stride; /* bytes */
    fpa_prec_t prec;  /* the array's */
    fpa_rm_t mode;
    unsigned options;
    mpfr_exp_t emin, emax; /* the caller's */
};

static struct exchange exchange_with(mpfr_srcptr first, ptrdiff_t stride, const struct fpa_array *x, fpa_rm_t mode)
{
    return (struct exchange){(char *)first,      stride,          x->storage->prec, mode,
                             fpi_thread.options, mpfr_get_emin(), mpfr_get_emax()};
}

static mpfr_ptr number_at(const struct exchange *exchange, size_t i)
{
    return (mpfr_ptr)(exchange->first + (ptrdiff_t)i * exchange->stride);
}

static unsigned pack(void *context, size_t first, size_t end, const struct place *host)
{
    const struct exchange *exchange = context;
    struct evaluation e = {.options = exchange->options};
    for (size_t i = first; i < end; i++) {
        if (i + PREFETCH_DISTANCE < end) __builtin_prefetch(number_at(exchange, i + PREFETCH_DISTANCE)->_mpfr_d);
        const ptrdiff_t at = (ptrdiff_t)(i - first);
        mpfr_srcptr number = number_at(exchange, i);
        struct value x;
        fpi_value_wrap(&x, number);
        if (number->_mpfr_prec == exchange->prec && number->_mpfr_exp >= EXPONENT_MIN &&
            number->_mpfr_exp <= EXPONENT_MAX) {
            fpi_value_store(&x, host, at, FORMAT_REAL);
            continue;
        }
        struct value r;
        fpi_value_bind(&r, fpi_limbs_at(host, at, exchange->prec), exchange->prec);
        fpi_evaluate(&e, OP_SET, &r, (const struct value *[]){&x}, exchange->mode);
        fpi_value_store(&r, host, at, FORMAT_REAL);
    }
    return e.flags;
}

/* mpfr_set, with ties away too: that differs from ties to even only where x has just one bit too many. */
static int set_in_any_mode(mpfr_ptr v, mpfr_srcptr x, fpa_rm_t mode)
{
    if (mode != FPA_RNDNA) return mpfr_set(v, x, (mpfr_rnd_t)mode);
    return mpfr_set(v, x, mpfr_min_prec(x) == mpfr_get_prec(v) + 1 ? MPFR_RNDA : MPFR_RNDN);
}

/* Brings a regular v into the caller's exponent range, and returns the flags. */
static unsigned enter_range(mpfr_ptr v, int ternary, const struct exchange *exchange)
{
    const mpfr_exp_t exponent = v->_mpfr_exp;
    if (exponent >= exchange->emin && exponent <= exchange->emax) return ternary ? INEXACT : 0;

    /* Exactly half the smallest number goes away from zero if MPFR takes it to have been rounded down. */
    if (exchange->mode == FPA_RNDNA && ternary == 0) ternary = -MPFR_SIGN(v);
    mpfr_set_emin(exchange->emin);
    mpfr_set_emax(exchange->emax);
    mpfr_check_range(v, ternary, exchange->mode == FPA_RNDNA ? MPFR_RNDN : (mpfr_rnd_t)exchange->mode);
    mpfr_set_emin(mpfr_get_emin_min());
    mpfr_set_emax(mpfr_get_emax_max());
    return (exponent < exchange->emin ? UNDERFLOWED : OVERFLOWED) | INEXACT;
}

static unsigned unpack(void *context, size_t first, size_t end, const struct place *host)
{
    const struct exchange *exchange = context;
    unsigned flags = 0;
    for (size_t i = first; i < end; i++) {
        if (i + PREFETCH_DISTANCE < end) __builtin_prefetch(number_at(exchange, i + PREFETCH_DISTANCE)->_mpfr_d, 1);
        mpfr_ptr v = number_at(exchange, i);
        struct value x;
        fpi_value_load(&x, host, (ptrdiff_t)(i - first), FORMAT_REAL, exchange->prec);
        const int ternary = set_in_any_mode(v, x.number, exchange->mode);
        if (x.kind == KIND_REGULAR) flags |= enter_range(v, ternary, exchange);
        if (x.kind == KIND_NAN) flags |= MADE_NAN;
    }
    return flags;
}

/* Null if `count` values can lie so; otherwise what is wrong with the stride. A source may repeat one value. */
static const char *stride_fault(ptrdiff_t stride, size_t count, bool written)
{
    ptrdiff_t span = 0;
    if (count < 2 || (stride == 0 && !written)) return NULL;
    if (stride > -DENSE && stride < DENSE) return "which makes the values overlap";
    if (stride % (ptrdiff_t)alignof(mpfr_t)) return "which misaligns the values";
    return __builtin_mul_overflow(stride, count - 1, &span) ? "which leaves the address space" : NULL;
}

static fpa_status_t check_stride(ptrdiff_t stride, size_t count, bool written)
{
    const char *fault = stride_fault(stride, count, written);
    return fault
               ? FPI_FAIL(FPA_EINVAL, "stride is %td, %s; it counts bytes, and an mpfr_t has %d", stride, fault, DENSE)
               : FPA_OK;
}

static fpa_status_t set_all(fpa_ptr r, mpfr_srcptr v, ptrdiff_t stride, fpa_rm_t mode)
{
    FPI_TRY(fpi_check_import(r, FORMAT_REAL, v, mode));
    FPI_TRY(check_stride(stride, fpi_count(r->array), false));
    struct exchange exchange = exchange_with(v, stride, r->array, mode);
    return fpi_import(r->array, pack, &exchange, mode);
}

fpa_status_t fpa_set_mpfr(fpa_ptr r, mpfr_t *v, fpa_rm_t rnd)
{
    return fpi_report_write(__func__, set_all(r, (mpfr_srcptr)v, DENSE, rnd), r);
}

fpa_status_t fpa_set_mpfr_strided(fpa_ptr r, mpfr_srcptr v, ptrdiff_t stride, fpa_rm_t rnd)
{
    return fpi_report_write(__func__, set_all(r, v, stride, rnd), r);
}

static fpa_status_t get_all(mpfr_ptr v, ptrdiff_t stride, fpa_srcptr x, fpa_rm_t mode)
{
    FPI_TRY(fpi_check_array("x", x, FORMAT_REAL));
    FPI_TRY(fpi_check_mode(mode));
    FPI_TRY(fpi_check_buffer("v", v, fpi_count(x->array)));
    FPI_TRY(check_stride(stride, fpi_count(x->array), true));
    struct exchange exchange = exchange_with(v, stride, x->array, mode);
    return fpi_download(x->array, unpack, &exchange);
}

/* A bad stride does not say where the values are, so it leaves them alone. */
static void blank(mpfr_ptr v, ptrdiff_t stride, size_t count)
{
    if (stride_fault(stride, count, true)) return;
    const struct exchange exchange = {.first = (char *)v, .stride = stride};
    const mpfr_flags_t callers = mpfr_flags_save();
    for (size_t i = 0; i < count; i++) mpfr_set_nan(number_at(&exchange, i));
    mpfr_flags_restore(callers, MPFR_FLAGS_ALL);
}

static fpa_status_t get_or_blank(mpfr_ptr v, ptrdiff_t stride, fpa_srcptr x, fpa_rm_t mode)
{
    const fpa_status_t status = get_all(v, stride, x, mode);
    if (status != FPA_OK) blank(v, stride, fpi_blank_count(status, v, x, FORMAT_REAL));
    return status;
}

fpa_status_t fpa_get_mpfr(mpfr_t *v, fpa_srcptr x, fpa_rm_t rnd)
{
    return fpi_report(__func__, get_or_blank((mpfr_ptr)v, DENSE, x, rnd));
}

fpa_status_t fpa_get_mpfr_strided(mpfr_ptr v, ptrdiff_t stride, fpa_srcptr x, fpa_rm_t rnd)
{
    return fpi_report(__func__, get_or_blank(v, stride, x, rnd));
}

static fpa_status_t set_one(fpa_ptr r, size_t i, mpfr_srcptr v, fpa_rm_t mode)
{
    FPI_TRY(fpi_check_not_recording());
    FPI_TRY(fpi_check_result(r, FORMAT_REAL, mode));
    FPI_TRY(fpi_check_index(i, "r", r->array));
    struct fpa_array element = fpi_array_piece(r->array, i, 1);
    return set_all(&(struct fpa_handle){&element}, v, DENSE, mode);
}

fpa_status_t fpa_set_at(fpa_ptr r, size_t i, mpfr_srcptr v, fpa_rm_t rnd)
{
    return fpi_report_partial_write(__func__, set_one(r, i, v, rnd), r, 1);
}

static fpa_status_t get_one(mpfr_ptr v, fpa_srcptr x, size_t i, fpa_rm_t mode)
{
    FPI_TRY(fpi_check_array("x", x, FORMAT_REAL));
    FPI_TRY(fpi_check_index(i, "x", x->array));
    struct fpa_array element = fpi_array_piece(x->array, i, 1);
    return get_all(v, DENSE, &(struct fpa_handle){&element}, mode);
}

fpa_status_t fpa_get_at(mpfr_ptr v, fpa_srcptr x, size_t i, fpa_rm_t rnd)
{
    const fpa_status_t status = get_one(v, x, i, rnd);
    if (fpi_blank_count(status, v, x, FORMAT_REAL) > 0) blank(v, DENSE, 1);
    return fpi_report(__func__, status);
}

static fpa_status_t fill(fpa_ptr r, mpfr_srcptr v, fpa_rm_t mode)
{
    FPI_TRY(fpi_check_result(r, FORMAT_REAL, mode));
    FPI_TRY(fpi_check_buffer("v", v, 1));
    struct exchange exchange = exchange_with(v, DENSE, r->array, mode);
    return fpi_fill(r->array, pack, &exchange, mode);
}

fpa_status_t fpa_fill_mpfr(fpa_ptr r, mpfr_srcptr v, fpa_rm_t rnd)
{
    return fpi_report_write(__func__, fill(r, v, rnd), r);
}
