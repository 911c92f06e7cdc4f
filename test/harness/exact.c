#include "harness/exact.h"

#include <stdbool.h>

int exact_root(mpfr_ptr r, mpfr_srcptr x, mpfr_rnd_t mode)
{
    if (!mpfr_regular_p(x) || mpfr_sgn(x) < 0) return mpfr_sqrt(r, x, mode);
    mpz_t root;
    mpz_t remainder;
    mpz_inits(root, remainder, NULL);
    const mpfr_exp_t scale = mpfr_get_z_2exp(root, x);
    const long shift = 2 * mpfr_get_prec(r) + 6 + (scale % 2 != 0);
    mpz_mul_2exp(root, root, (mp_bitcnt_t)shift);
    mpz_sqrtrem(root, remainder, root);
    if (mpz_sgn(remainder) != 0) mpz_setbit(root, 0);
    const int ternary = mpfr_set_z_2exp(r, root, (scale - shift) / 2, mode);
    mpz_clears(root, remainder, NULL);
    return ternary;
}

int exact_inverse_root(mpfr_ptr r, mpfr_srcptr x, mpfr_rnd_t mode)
{
    if (!mpfr_regular_p(x) || mpfr_sgn(x) < 0) return mpfr_rec_sqrt(r, x, mode);
    mpz_t root;
    mpz_t remainder;
    mpz_inits(root, remainder, NULL);
    const mpfr_exp_t scale = mpfr_get_z_2exp(remainder, x);
    long shift = 2 * mpfr_get_prec(r) + 6 + mpfr_get_prec(x);
    shift += (shift + scale) % 2 != 0;
    mpz_setbit(root, (mp_bitcnt_t)shift);
    mpz_fdiv_qr(root, remainder, root, remainder);
    const bool divides = mpz_sgn(remainder) == 0;
    mpz_sqrtrem(root, remainder, root);
    if (!divides || mpz_sgn(remainder) != 0) mpz_setbit(root, 0);
    const int ternary = mpfr_set_z_2exp(r, root, -(scale + shift) / 2, mode);
    mpz_clears(root, remainder, NULL);
    return ternary;
}

int exact_quotient(mpfr_ptr r, mpfr_srcptr a, mpfr_srcptr b, mpfr_rnd_t mode)
{
    if (!mpfr_regular_p(a) || !mpfr_regular_p(b)) return mpfr_div(r, a, b, mode);
    mpz_t quotient;
    mpz_t remainder;
    mpz_inits(quotient, remainder, NULL);
    const long lacking = mpfr_get_prec(r) + 3 + mpfr_get_prec(b) - mpfr_get_prec(a);
    const long shift = lacking > 0 ? lacking : 0;
    const mpfr_exp_t scale = mpfr_get_z_2exp(quotient, a) - mpfr_get_z_2exp(remainder, b) - shift;
    mpz_mul_2exp(quotient, quotient, (mp_bitcnt_t)shift);
    mpz_tdiv_qr(quotient, remainder, quotient, remainder);
    if (mpz_sgn(remainder) != 0 && mpz_even_p(quotient))
        (mpz_sgn(quotient) < 0 ? mpz_sub_ui : mpz_add_ui)(quotient, quotient, 1);
    const int ternary = mpfr_set_z_2exp(r, quotient, scale, mode);
    mpz_clears(quotient, remainder, NULL);
    return ternary;
}
