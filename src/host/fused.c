/* The product and the addend are added exactly, as integers in a *window* of limbs, and MPFR rounds the sum. */
#include "host/fused.h"

enum { MOST_LIMBS = 16, MARGIN = MOST_LIMBS + 4 };

int fpi_fma(mpfr_ptr r, mpfr_srcptr a, mpfr_srcptr b, mpfr_srcptr c, bool subtracts, mpfr_rnd_t mode)
{
    const mp_size_t a_size = (mp_size_t)fpi_limbs(mpfr_get_prec(a)), b_size = (mp_size_t)fpi_limbs(mpfr_get_prec(b));
    const mp_size_t c_size = (mp_size_t)fpi_limbs(mpfr_get_prec(c)), size = a_size + b_size;

    /* The product's lowest bit is 2^scale, and the addend's is `distance` bits over that. */
    const mpfr_exp_t scale = a->_mpfr_exp + b->_mpfr_exp - 64 * size, distance = c->_mpfr_exp - 64 * c_size - scale;
    const mp_size_t c_low = distance >> 6, c_high = c_low + c_size + 1;
    if (size > 2 * MOST_LIMBS || c_low < -MARGIN || c_high > size + MARGIN)
        return (subtracts ? mpfr_fms : mpfr_fma)(r, a, b, c, mode);

    mp_limb_t window[2 * MOST_LIMBS + 2 * MARGIN + 1];
    mp_limb_t *product = window + MARGIN;
    const mp_size_t low = c_low < 0 ? c_low : 0, high = (c_high > size ? c_high : size) + 1;
    for (mp_size_t i = low; i < 0; i++) ((volatile mp_limb_t *)product)[i] = 0;
    for (mp_size_t i = size; i < high; i++) ((volatile mp_limb_t *)product)[i] = 0;
    if (a_size == b_size)
        mpn_mul_n(product, a->_mpfr_d, b->_mpfr_d, a_size);
    else if (a_size > b_size)
        mpn_mul(product, a->_mpfr_d, a_size, b->_mpfr_d, b_size);
    else
        mpn_mul(product, b->_mpfr_d, b_size, a->_mpfr_d, a_size);

    /* A product with a power of two shifts and adds in one pass. */
    bool negative = MPFR_SIGN(a) != MPFR_SIGN(b);
    const mp_limb_t power = (mp_limb_t)1 << (distance & 63);
    mp_limb_t *above = product + c_low + c_size;
    if (negative == ((MPFR_SIGN(c) < 0) != subtracts)) {
        mp_limb_t carry = mpn_addmul_1(product + c_low, c->_mpfr_d, c_size, power);
        for (; carry; above++) carry = __builtin_add_overflow(*above, carry, above);
    } else {
        mp_limb_t borrow = mpn_submul_1(product + c_low, c->_mpfr_d, c_size, power);
        for (; borrow && above < product + high; above++) borrow = __builtin_sub_overflow(*above, borrow, above);
        if (borrow) mpn_neg(product + low, product + low, high - low);
        negative ^= borrow != 0;
    }

    mp_size_t used = high - low;
    while (used > 0 && product[low + used - 1] == 0) used--;
    if (used == 0) {
        mpfr_set_zero(r, mode == MPFR_RNDD ? -1 : 1);
        return 0;
    }
    const mpz_t sum = MPZ_ROINIT_N(product + low, (int)(negative ? -used : used));
    return mpfr_set_z_2exp(r, sum, scale + 64 * low, mode);
}
