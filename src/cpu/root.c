/* Asked for no remainder, GMP 6.2.1's mpn_sqrtrem mistakes some roots that are very near an integer, and mpfr_sqrt
 * passes the mistake on: rounding up at 512 bits, it calls the root of 1 + 2^-254 + 2^-509 exact. So a root is made
 * with guard bits, and made again with its remainder if those are near zero. */
#include "cpu/root.h"

#include <string.h>

#include "cpu/value.h"

enum { GUARD_BITS = 16, MOST_LIMBS = FPA_PREC_MAX / 64 + 1 };

/* Up to here MPFR asks GMP for at most 4 limbs, which it makes with their remainder anyway. */
enum { LAST_SAFE_PREC = 255 };

/* Fills `size` limbs with x's significand, halved if its exponent is odd. Returns whether any bits did not fit. */
static bool align(mp_limb_t *radicand, size_t size, mpfr_srcptr x)
{
    const size_t own = fpi_limbs(mpfr_get_prec(x));
    const size_t taken = own < size ? own : size;
    memset(radicand, 0, (size - taken) * sizeof *radicand);
    memcpy(radicand + size - taken, x->_mpfr_d + own - taken, taken * sizeof *radicand);
    const bool shifted_out = x->_mpfr_exp % 2 && mpn_rshift(radicand, radicand, (mp_size_t)size, 1);
    return shifted_out || (own > taken && !mpn_zero_p(x->_mpfr_d, (mp_size_t)(own - taken)));
}

int fpi_sqrt(mpfr_ptr r, mpfr_srcptr x, mpfr_rnd_t mode)
{
    if (mpfr_get_prec(r) <= LAST_SAFE_PREC || MPFR_SIGN(x) < 0) return mpfr_sqrt(r, x, mode);

    const size_t size = fpi_limbs(mpfr_get_prec(r) + GUARD_BITS);
    mp_limb_t radicand[2 * MOST_LIMBS];
    mp_limb_t root[MOST_LIMBS];
    const bool truncated = align(radicand, 2 * size, x);
    mpn_sqrtrem(root, NULL, radicand, (mp_size_t)(2 * size));
    const bool clear = ((root[0] + 4) & ((1U << (GUARD_BITS - 1)) - 1)) >= 8;
    if (clear || mpn_sqrtrem(root, radicand, radicand, (mp_size_t)(2 * size)) != 0 || truncated) root[0] |= 1;

    mpfr_t longer;
    mpfr_custom_init_set(longer, MPFR_REGULAR_KIND, (x->_mpfr_exp + 1) >> 1, (mpfr_prec_t)(64 * size), root);
    return mpfr_set(r, longer, mode);
}
