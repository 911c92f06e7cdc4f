/* Arithmetic and comparisons with one number that may be longer than a word: an mpz_t, an mpq_t, an mpf_t, a long
 * double or a scaled integer. It becomes an array of one element, on which the usual operations run. */
#include <stdlib.h>

#include "api/call.h"
#include "api/real/makers.h"
#include "core/thread.h"

fpa_status_t fpi_init_integer(fpa_ptr x, const char *name, mpz_srcptr z, int sign)
{
    const size_t bits = mpz_sizeinbase(z, 2);
    if (bits > FPA_PREC_MAX) return FPI_FAIL(FPA_ELIMIT, "%s has %zu bits; the limit is %d", name, bits, FPA_PREC_MAX);
    mpz_t view;
    mpz_roinit_n(view, mpz_limbs_read(z), (mp_size_t)mpz_size(z) * mpz_sgn(z) * sign);
    FPI_TRY(fpi_new_array(&x->array, FORMAT_REAL, (fpa_prec_t)bits, fpi_row(1)));
    return fpi_store_made(fpi_store_at_once, x->array, fpi_make_z, view, FPA_RNDN);
}

/* `place` is z's among the two sources. */
static fpa_status_t with_integer(const char *call, enum opcode code, fpa_ptr r, fpa_srcptr x, mpz_srcptr z, int place,
                                 fpa_rm_t mode)
{
    fpa_t number = {{NULL}};
    fpa_status_t status = fpi_check_buffer("z", z, 1);
    if (status == FPA_OK) status = fpi_check_result(r, FORMAT_REAL, mode);
    if (status == FPA_OK) status = fpi_init_integer(number, "z", z, 1);
    if (status == FPA_OK) {
        struct argument sources[] = {ARRAY(x), ARRAY(x)};
        if (mpz_sgn(z) == 0 && (code == OP_ADD || code == OP_SUB))
            code = place == 0 ? OP_NEG : OP_SET;
        else
            sources[place] = ARRAY(number);
        status = fpi_call_to_array(code, r, FORMAT_REAL, sources, mode);
    }
    fpa_clear(number);
    return fpi_report_write(call, status, r);
}

fpa_status_t fpa_add_z(fpa_ptr r, fpa_srcptr x, mpz_srcptr z, fpa_rm_t rnd)
{
    return with_integer(__func__, OP_ADD, r, x, z, 1, rnd);
}

fpa_status_t fpa_sub_z(fpa_ptr r, fpa_srcptr x, mpz_srcptr z, fpa_rm_t rnd)
{
    return with_integer(__func__, OP_SUB, r, x, z, 1, rnd);
}

fpa_status_t fpa_mul_z(fpa_ptr r, fpa_srcptr x, mpz_srcptr z, fpa_rm_t rnd)
{
    return with_integer(__func__, OP_MUL, r, x, z, 1, rnd);
}

fpa_status_t fpa_div_z(fpa_ptr r, fpa_srcptr x, mpz_srcptr z, fpa_rm_t rnd)
{
    return with_integer(__func__, OP_DIV, r, x, z, 1, rnd);
}

fpa_status_t fpa_pow_z(fpa_ptr r, fpa_srcptr x, mpz_srcptr z, fpa_rm_t rnd)
{
    return with_integer(__func__, OP_POW, r, x, z, 1, rnd);
}

fpa_status_t fpa_z_sub(fpa_ptr r, mpz_srcptr z, fpa_srcptr x, fpa_rm_t rnd)
{
    return with_integer(__func__, OP_SUB, r, x, z, 0, rnd);
}

/* `code` is that of the operation on floats. */
static fpa_status_t with_fraction(const char *call, enum opcode code, fpa_ptr r, fpa_srcptr x, mpq_srcptr q,
                                  fpa_rm_t mode)
{
    fpa_status_t status = fpi_check_fraction("q", q);
    if (status == FPA_OK && mpq_sgn(q) == 0) return with_integer(call, code, r, x, mpq_numref(q), 1, mode);

    fpa_t above = {{NULL}}, below = {{NULL}};
    const int flipped = status == FPA_OK && code == OP_DIV ? mpq_sgn(q) : 1;
    if (status == FPA_OK) status = fpi_check_result(r, FORMAT_REAL, mode);
    if (status == FPA_OK)
        status = fpi_init_integer(code == OP_DIV ? below : above, "q's numerator", mpq_numref(q),
                                  code == OP_SUB ? -1 : flipped);
    if (status == FPA_OK)
        status = fpi_init_integer(code == OP_DIV ? above : below, "q's denominator", mpq_denref(q), flipped);
    if (status == FPA_OK)
        status = fpi_call_to_array(code == OP_MUL || code == OP_DIV ? OP_MUL_Q : OP_ADD_Q, r, FORMAT_REAL,
                                   SOURCES(ARRAY(x), ARRAY(above), ARRAY(below)), mode);
    fpa_clear(above);
    fpa_clear(below);
    return fpi_report_write(call, status, r);
}

fpa_status_t fpa_add_q(fpa_ptr r, fpa_srcptr x, mpq_srcptr q, fpa_rm_t rnd)
{
    return with_fraction(__func__, OP_ADD, r, x, q, rnd);
}

fpa_status_t fpa_sub_q(fpa_ptr r, fpa_srcptr x, mpq_srcptr q, fpa_rm_t rnd)
{
    return with_fraction(__func__, OP_SUB, r, x, q, rnd);
}

fpa_status_t fpa_mul_q(fpa_ptr r, fpa_srcptr x, mpq_srcptr q, fpa_rm_t rnd)
{
    return with_fraction(__func__, OP_MUL, r, x, q, rnd);
}

fpa_status_t fpa_div_q(fpa_ptr r, fpa_srcptr x, mpq_srcptr q, fpa_rm_t rnd)
{
    return with_fraction(__func__, OP_DIV, r, x, q, rnd);
}

/* ---- Comparisons ---- */

/* Compares x with the number, rounded to x's precision in one direction. Gives whether that was exact. */
static fpa_status_t compare_with_bound(int32_t *out, fpa_srcptr x, fpi_maker make, const void *number, fpa_rm_t mode,
                                       bool *is_exact)
{
    fpa_t bound;
    FPI_TRY(fpi_init(bound, fpi_row(1), x->array->storage->prec));
    const unsigned flags = fpi_thread.flags, options = fpi_thread.options;
    fpi_thread.flags = 0;
    fpi_thread.options = FPA_OPT_MPFR_UNDERFLOW;
    fpa_status_t status = fpi_store_made(fpi_fill, bound->array, make, number, mode);
    *is_exact = !(fpi_thread.flags & FPA_FLAG_INEXACT);
    fpi_thread.flags = flags;
    fpi_thread.options = options;
    if (status == FPA_OK)
        status = fpi_call_to_buffer(OP_CMP, "out", out, FORMAT_INT32, SOURCES(ARRAY(x), ARRAY(bound)), FPA_RNDN);
    fpa_clear(bound);
    return status;
}

/* No element lies between the two neighbours of a number that x's precision does not hold, but an infinitesimal. That
 * is nearer to zero than the number is. */
static fpa_status_t compare(int32_t *out, fpa_srcptr x, fpi_maker make, const void *number, bool is_negative)
{
    FPI_TRY(fpi_check_array("x", x, FORMAT_REAL));
    bool is_exact = false;
    FPI_TRY(compare_with_bound(out, x, make, number, FPA_RNDD, &is_exact));
    const size_t count = fpi_count(x->array);
    if (is_exact || count == 0) return FPA_OK;

    int32_t *upper = calloc(count, sizeof *upper);
    if (!upper) return FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
    const fpa_status_t status = compare_with_bound(upper, x, make, number, FPA_RNDU, &is_exact);
    for (size_t i = 0; i < count; i++) {
        const int32_t sum = out[i] + upper[i];
        out[i] = sum != 0 ? (sum > 0) - (sum < 0) : is_negative ? out[i] : upper[i];
    }
    free(upper);
    return status;
}

static fpa_status_t report(const char *call, fpa_status_t status, int32_t *out, fpa_srcptr x)
{
    fpi_blank(out, FORMAT_INT32, fpi_blank_count(status, out, x, FORMAT_REAL));
    return fpi_report(call, status);
}

fpa_status_t fpa_cmp_z(int32_t *out, fpa_srcptr x, mpz_srcptr v)
{
    const fpa_status_t status = fpi_check_buffer("v", v, 1);
    return report(__func__, status == FPA_OK ? compare(out, x, fpi_make_z, v, mpz_sgn(v) < 0) : status, out, x);
}

fpa_status_t fpa_cmp_q(int32_t *out, fpa_srcptr x, mpq_srcptr v)
{
    const fpa_status_t status = fpi_check_fraction("v", v);
    return report(__func__, status == FPA_OK ? compare(out, x, fpi_make_q, v, mpq_sgn(v) < 0) : status, out, x);
}

fpa_status_t fpa_cmp_f(int32_t *out, fpa_srcptr x, mpf_srcptr v)
{
    const fpa_status_t status = fpi_check_buffer("v", v, 1);
    return report(__func__, status == FPA_OK ? compare(out, x, fpi_make_f, v, mpf_sgn(v) < 0) : status, out, x);
}

fpa_status_t fpa_cmp_ld(int32_t *out, fpa_srcptr x, long double v)
{
    return report(__func__, compare(out, x, fpi_make_ld, &v, v < 0), out, x);
}

fpa_status_t fpa_cmp_ui_2exp(int32_t *out, fpa_srcptr x, uint64_t v, long e)
{
    return report(__func__, compare(out, x, fpi_make_ui_2exp, &(struct scaled_numbers){&v, &e}, false), out, x);
}

fpa_status_t fpa_cmp_si_2exp(int32_t *out, fpa_srcptr x, int64_t v, long e)
{
    return report(__func__, compare(out, x, fpi_make_si_2exp, &(struct scaled_numbers){&v, &e}, v < 0), out, x);
}
