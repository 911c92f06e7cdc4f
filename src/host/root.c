/* Works around a bug in GMP 6.2.1. Asked for no remainder, mpn_sqrtrem mistakes some roots that are very near an
 * integer, and mpfr_sqrt passes that on: rounding up at 512 bits, it calls the root of 1 + 2^-254 + 2^-509 exact. So
 * the root is computed with guard bits, and again with its remainder if those are near zero. */
#include "host/root.h"

#include <string.h>

#include "host/value.h"

enum { EXTRA_BITS = 16, MOST_LIMBS = FPA_PREC_MAX / 64 + 1 };

/* Up to here MPFR asks GMP for at most 4 limbs, which it makes with their remainder anyway. */
enum { LAST_SAFE_PREC = 255 };

/* Up to this precision the retries of mpfr_rec_sqrt are few and small enough for the stack. */
enum { LAST_SHALLOW_PREC = 2048 };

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

    const size_t size = fpi_limbs(mpfr_get_prec(r) + EXTRA_BITS);
    mp_limb_t radicand[2 * MOST_LIMBS];
    mp_limb_t root[MOST_LIMBS];
    const bool truncated = align(radicand, 2 * size, x);
    mpn_sqrtrem(root, NULL, radicand, (mp_size_t)(2 * size));
    const bool clear = ((root[0] + 4) & ((1U << (EXTRA_BITS - 1)) - 1)) >= 8;
    if (clear || mpn_sqrtrem(root, radicand, radicand, (mp_size_t)(2 * size)) != 0 || truncated) root[0] |= 1;

    mpfr_t longer;
    mpfr_custom_init_set(longer, MPFR_REGULAR_KIND, (x->_mpfr_exp + 1) >> 1, (mpfr_prec_t)(64 * size), root);
    return mpfr_set(r, longer, mode);
}

/* mpfr_rec_sqrt takes more stack for each retry, and overflows it on the neighbours of 1 at 65536 bits. Since
 * floor(sqrt(y)) = floor(sqrt(floor(y))), one integer division and one integer root do instead. */
int fpi_rec_sqrt(mpfr_ptr r, mpfr_srcptr x, mpfr_rnd_t mode)
{
    if (mpfr_get_prec(r) <= LAST_SHALLOW_PREC && mpfr_get_prec(x) <= LAST_SHALLOW_PREC)
        return mpfr_rec_sqrt(r, x, mode);

    /* With x as m 4^k, for m in [1/4, 1), the quotient is 2^(128 size - 4) / m, which has 2 size limbs. */
    const size_t size = fpi_limbs(mpfr_get_prec(r) + EXTRA_BITS);
    const size_t own = fpi_limbs(mpfr_get_prec(x));
    const int odd = x->_mpfr_exp % 2 != 0;
    mp_limb_t dividend[3 * MOST_LIMBS];
    mp_limb_t quotient[2 * MOST_LIMBS + 1];
    mp_limb_t root[MOST_LIMBS];
    memset(dividend, 0, (2 * size + own) * sizeof *dividend);
    dividend[2 * size + own - 1] = (mp_limb_t)1 << (60 + odd);
    mpn_tdiv_qr(quotient, dividend, 0, dividend, (mp_size_t)(2 * size + own), x->_mpfr_d, (mp_size_t)own);
    if (mpn_sqrtrem(root, quotient, quotient, (mp_size_t)(2 * size)) != 0 || !mpn_zero_p(dividend, (mp_size_t)own))
        root[0] |= 1;

    mpz_t integer;
    return mpfr_set_z_2exp(r, mpz_roinit_n(integer, root, (mp_size_t)size),
                           2 - 64 * (mpfr_exp_t)size - (x->_mpfr_exp + odd) / 2, mode);
}
