#include "host/value.h"

#include <string.h>

/* x = +-magnitude * 2^scale */
static void load_integer(struct value *x, uint64_t magnitude, int scale, uint32_t negative)
{
    if (magnitude == 0) {
        fpi_value_set_special(x, KIND_ZERO, negative);
        return;
    }
    const int zeros = __builtin_clzll(magnitude);
    x->bits = magnitude << zeros;
    fpi_value_set_regular(x, 64 - zeros + scale, negative);
}

/* Decodes the bits by hand, since the caller's FPU may be set to flush subnormal numbers to zero. */
static void load_ieee(struct value *x, uint64_t bits, int exponent_bits, int fraction_bits)
{
    const int all_ones = (1 << exponent_bits) - 1;
    const uint32_t negative = (bits >> (exponent_bits + fraction_bits)) & 1;
    const int biased = (int)(bits >> fraction_bits) & all_ones;
    const uint64_t hidden = (uint64_t)1 << fraction_bits;
    const uint64_t fraction = bits & (hidden - 1);
    if (biased == all_ones)
        fpi_value_set_special(x, fraction ? KIND_NAN : KIND_INF, negative);
    else
        load_integer(x, biased ? hidden | fraction : fraction, (biased ? biased : 1) - all_ones / 2 - fraction_bits,
                     negative);
}

static void load_machine_number(struct value *x, const struct place *place, ptrdiff_t i, enum format format)
{
    uint64_t bits = place->values ? 0 : place->constant;
    const size_t size = fpi_value_size(format, 0);
    if (place->values) memcpy(&bits, (const char *)place->values + i * (ptrdiff_t)size, size);

    fpi_value_bind(x, &x->bits, 64);
    x->bits = bits;
    x->limbs = &x->bits;
    x->width = 64;
    if (format == FORMAT_WORD || format == FORMAT_NATURAL) return;
    const uint32_t negative = format == FORMAT_INT64 && (int64_t)bits < 0;
    if (format == FORMAT_DOUBLE)
        load_ieee(x, bits, 11, 52);
    else if (format == FORMAT_FLOAT)
        load_ieee(x, bits, 8, 23);
    else
        load_integer(x, negative ? -bits : bits, 0, negative);
}

void fpi_value_load(struct value *x, const struct place *place, ptrdiff_t i, enum format format, fpa_prec_t prec)
{
    if (fpi_formats[format].is_integral) {
        x->limbs = fpi_integer_at(place, i);
        x->width = prec;
        x->kind = KIND_REGULAR;
        return;
    }
    if (fpi_is_machine_format(format)) {
        load_machine_number(x, place, i, format);
        return;
    }
    x->number->_mpfr_prec = prec;
    fpi_value_load_float(x, place, i);
}

void fpi_value_store(const struct value *x, const struct place *place, ptrdiff_t i, enum format format)
{
    if (fpi_formats[format].is_integral) return;
    if (fpi_is_machine_format(format)) {
        const size_t size = fpi_value_size(format, 0);
        memcpy((char *)place->values + i * (ptrdiff_t)size, &x->bits, size);
        return;
    }
    const size_t count = fpi_limbs(mpfr_get_prec(x->number));
    mp_limb_t *limbs = fpi_limbs_at(place, i, mpfr_get_prec(x->number));
    if (count % 2) limbs[-1] = 0;
    if (x->kind == KIND_REGULAR) {
        if (limbs != x->number->_mpfr_d) memcpy(limbs, x->number->_mpfr_d, count * sizeof *limbs);
        place->headers[i] = fpi_header(x->number->_mpfr_exp, fpi_negative(x));
    } else {
        memset(limbs, 0, count * sizeof *limbs);
        limbs[count - 1] = (mp_limb_t)STORED_KIND(x->kind) << 32;
        place->headers[i] = fpi_header(EXPONENT_SPECIAL, x->kind != KIND_NAN && fpi_negative(x));
    }
    if (place->ternary) place->ternary[i] = (int8_t)x->ternary;
}

bool fpi_store_integer(mp_limb_t *limbs, fpa_prec_t width, mpz_srcptr v)
{
    const size_t count = fpi_limbs(width);
    const size_t given = mpz_size(v) < count ? mpz_size(v) : count;
    const bool changed = mpz_sgn(v) < 0 || (mpz_size(v) >= count && mpz_sizeinbase(v, 2) > (size_t)width);
    memmove(limbs, mpz_limbs_read(v), given * sizeof *limbs);
    memset(limbs + given, 0, (fpi_integer_limbs(width) - given) * sizeof *limbs);
    if (mpz_sgn(v) < 0) mpn_neg(limbs, limbs, (mp_size_t)count);
    if (width % 64) limbs[count - 1] &= ((mp_limb_t)1 << width % 64) - 1;
    return changed;
}

void fpi_value_wrap(struct value *x, mpfr_srcptr number)
{
    *x->number = *number;
    x->kind = fpi_kind_of(number);
    x->ternary = 0;
}
