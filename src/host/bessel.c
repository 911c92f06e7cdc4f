/* Bessel functions of any order, where MPFR's own would take far more time or memory than the job needs. */
#include <limits.h>
#include <math.h>
#include <stdlib.h>

#include "host/routines.h"

typedef int (*of_low_order)(mpfr_ptr, mpfr_srcptr, mpfr_rnd_t);

/* Unless the order's square is small beside x, MPFR sums a power series with some |x| terms of 1.44 |x| bits. */
static bool needs_recurrence(unsigned long order, mpfr_srcptr x)
{
    if (!mpfr_regular_p(x) || mpfr_get_exp(x) <= 13 || mpfr_cmpabs_ui(x, order) < 0) return false;
    return (double)order * (double)order > fabs(mpfr_get_d(x, MPFR_RNDZ));
}

/* f(order, x), for 2 <= order <= |x|, by f(k + 1) = 2 k f(k) / x - f(k - 1). Up to there J and Y are under 1, and their
 * Wronskian is 2 / (pi x). So a step's error of 4 ulps of 1 reaches the result times less than 4 |x|. */
static int by_recurrence(mpfr_ptr r, unsigned long order, mpfr_srcptr x, of_low_order zeroth, of_low_order first,
                         mpfr_rnd_t mode)
{
    const long lost = 69 - __builtin_clzl(order) + mpfr_get_exp(x);
    mpfr_t lower, upper, term, inverse;
    mpfr_inits2(1, lower, upper, term, inverse, NULL);
    for (long prec = mpfr_get_prec(r) + 2 * lost + 32;; prec += prec / 2) {
        mpfr_ptr all[] = {lower, upper, term, inverse};
        for (int k = 0; k < 4; k++) mpfr_set_prec(all[k], prec);
        zeroth(lower, x, MPFR_RNDN);
        first(upper, x, MPFR_RNDN);
        mpfr_ui_div(inverse, 2, x, MPFR_RNDN);
        for (unsigned long k = 1; k < order; k++) {
            mpfr_mul_ui(term, inverse, k, MPFR_RNDN);
            mpfr_fms(lower, term, upper, lower, MPFR_RNDN);
            mpfr_swap(lower, upper);
        }
        if (mpfr_regular_p(upper) &&
            mpfr_can_round(upper, prec - lost + mpfr_get_exp(upper), MPFR_RNDN, MPFR_RNDZ, mpfr_get_prec(r) + 1))
            break;
    }
    const int ternary = mpfr_set(r, upper, mode);
    mpfr_clears(lower, upper, term, inverse, NULL);
    return ternary;
}

static unsigned long size_of(long n)
{
    return n < 0 ? -(unsigned long)n : (unsigned long)n;
}

/* mpfr_jn of MPFR 4.2.0 sums its power series for a negative order, however large x is. J(-n, x) is J(n, -x).
 * In the widest range it would also work out a result that underflows, with as many bits as x's exponent says. */
int fpi_jn(mpfr_ptr r, long n, mpfr_srcptr x, mpfr_rnd_t mode)
{
    if (mpfr_regular_p(x) && fabs((double)n) * (double)(mpfr_get_exp(x) - 1) < EXPONENT_MIN - 4.0) {
        const int sign = n % 2 && (n < 0) != (MPFR_SIGN(x) < 0) ? -1 : 1;
        mpfr_set_zero(r, sign);
        return -sign;
    }
    __mpfr_struct turned = *x;
    if (n < 0) turned._mpfr_sign = -turned._mpfr_sign;
    if (needs_recurrence(size_of(n), x)) return by_recurrence(r, size_of(n), &turned, mpfr_j0, mpfr_j1, mode);
    return mpfr_jn(r, n == LONG_MIN ? n : labs(n), &turned, mode);
}

static int negated_y0(mpfr_ptr r, mpfr_srcptr x, mpfr_rnd_t mode)
{
    mpfr_y0(r, x, mode);
    return mpfr_neg(r, r, mode);
}

static int negated_y1(mpfr_ptr r, mpfr_srcptr x, mpfr_rnd_t mode)
{
    mpfr_y1(r, x, mode);
    return mpfr_neg(r, r, mode);
}

int fpi_yn(mpfr_ptr r, long n, mpfr_srcptr x, mpfr_rnd_t mode)
{
    if (MPFR_SIGN(x) < 0 || !needs_recurrence(size_of(n), x)) return mpfr_yn(r, n, x, mode);
    const bool negates = n < 0 && n % 2;
    return by_recurrence(r, size_of(n), x, negates ? negated_y0 : mpfr_y0, negates ? negated_y1 : mpfr_y1, mode);
}
