/* One element on the host, as an MPFR number over limbs that it does not own. */
#ifndef FPA_HOST_VALUE_H
#define FPA_HOST_VALUE_H

#include "abi/special.h"
#include "core/array.h"

_Static_assert(GMP_NUMB_BITS == 64 && __BYTE_ORDER__ == __ORDER_LITTLE_ENDIAN__,
               "the stored format is MPFR's only with 64-bit, little-endian limbs");

struct value {
    mpfr_t number; /* a zero if the kind is tiny */
    uint32_t kind;
    int ternary;   /* -1, 0 or 1 */
    uint64_t bits; /* a machine number: the limb of a source, or a result as it is stored */

    /* An integer or a modulus has only these. A result that is not wanted has a width of 0. */
    mp_limb_t *limbs;
    fpa_prec_t width;
};

static inline size_t fpi_limbs(fpa_prec_t prec)
{
    return ((size_t)prec + 63) / 64;
}

static inline uint32_t fpi_negative(const struct value *x)
{
    return MPFR_SIGN(x->number) < 0;
}

static inline uint32_t fpi_kind_of(mpfr_srcptr x)
{
    return mpfr_regular_p(x) ? KIND_REGULAR : mpfr_zero_p(x) ? KIND_ZERO : mpfr_inf_p(x) ? KIND_INF : KIND_NAN;
}

/* The limbs of element i, as MPFR wants them: without the padding under an odd number of them. */
static inline mp_limb_t *fpi_limbs_at(const struct place *place, ptrdiff_t i, fpa_prec_t prec)
{
    return (mp_limb_t *)place->values + (i + 1) * 2 * (ptrdiff_t)place->quads - fpi_limbs(prec);
}

static inline uint32_t fpi_header(mpfr_exp_t exponent, uint32_t negative)
{
    return (uint32_t)exponent << 1 | negative;
}

/* All the limbs of an integer, with its padding. */
static inline size_t fpi_integer_limbs(fpa_prec_t width)
{
    return ((size_t)width + 127) / 128 * 2;
}

/* The limbs of integer element i. */
static inline mp_limb_t *fpi_integer_at(const struct place *place, ptrdiff_t i)
{
    return (mp_limb_t *)place->values + i * 2 * (ptrdiff_t)place->quads;
}

/* Makes z a read-only view of an integer's limbs. */
static inline mpz_srcptr fpi_view_integer(mpz_ptr z, const mp_limb_t *limbs, fpa_prec_t width)
{
    return mpz_roinit_n(z, limbs, (mp_size_t)fpi_limbs(width));
}

/* Stores v mod 2^width, with its padding. Returns whether that differs from v. */
bool fpi_store_integer(mp_limb_t *limbs, fpa_prec_t width, mpz_srcptr v);

/* Makes x a NaN of `prec` bits whose significand is `limbs`. */
static inline void fpi_value_bind(struct value *x, mp_limb_t *limbs, fpa_prec_t prec)
{
    mpfr_custom_init_set(x->number, MPFR_NAN_KIND, 0, prec, limbs);
    x->kind = KIND_NAN;
    x->ternary = 0;
}

/* These two leave x's limbs alone. */
static inline void fpi_value_set_special(struct value *x, uint32_t kind, uint32_t negative)
{
    x->number->_mpfr_sign = negative ? -1 : 1;
    x->number->_mpfr_exp = kind == KIND_NAN ? __MPFR_EXP_NAN : kind == KIND_INF ? __MPFR_EXP_INF : __MPFR_EXP_ZERO;
    x->kind = kind;
}

static inline void fpi_value_set_regular(struct value *x, mpfr_exp_t exponent, uint32_t negative)
{
    x->number->_mpfr_sign = negative ? -1 : 1;
    x->number->_mpfr_exp = exponent;
    x->kind = KIND_REGULAR;
}

/* Makes x, which has the place's precision, a view of float i. */
static inline void fpi_value_load_float(struct value *x, const struct place *place, ptrdiff_t i)
{
    const size_t count = fpi_limbs(mpfr_get_prec(x->number));
    const uint32_t header = place->headers[i];
    mp_limb_t *limbs = x->number->_mpfr_d = fpi_limbs_at(place, i, mpfr_get_prec(x->number));
    x->ternary = place->ternary ? (int)place->ternary[i] : 0;
    if ((int32_t)header >> 1 == EXPONENT_SPECIAL)
        fpi_value_set_special(x, STORED_KIND(limbs[count - 1] >> 32), header & 1);
    else
        fpi_value_set_regular(x, (int32_t)header >> 1, header & 1);
}

/* Makes x a view of element i, in place. Only a machine number is copied. */
void fpi_value_load(struct value *x, const struct place *place, ptrdiff_t i, enum format format, fpa_prec_t prec);

/* Stores x as element i. Its limbs are copied unless they are the element's own. An integer is already in place. */
void fpi_value_store(const struct value *x, const struct place *place, ptrdiff_t i, enum format format);

/* Makes x a read-only view of a caller's MPFR number. */
void fpi_value_wrap(struct value *x, mpfr_srcptr number);

#endif
