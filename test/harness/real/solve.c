#include "harness/real/solve.h"

#include <stdlib.h>

#include "harness/real/families.h"

void solve_copy(const mpfr_ptr *sources, mpfr_srcptr target)
{
    mpfr_set(sources[0], target, random_direction());
}

void solve_square(const mpfr_ptr *sources, mpfr_srcptr target)
{
    mpfr_sqrt(sources[0], target, random_direction());
}

void solve_root(const mpfr_ptr *sources, mpfr_srcptr target)
{
    mpfr_sqr(sources[0], target, random_direction());
}

/* The first addend is the target's head, or any number about as large. The second is the rest. */
void solve_sum(const mpfr_ptr *sources, mpfr_srcptr target)
{
    const mpfr_exp_t exponent = mpfr_get_exp(target);
    if (exponent <= DEFAULT_EMIN || random_below(3) == 0)
        random_significand(sources[0], larger(exponent + random_between(-1, 2), DEFAULT_EMIN + 1));
    else
        mpfr_set(sources[0], target, random_direction());
    if (mpfr_get_exp(sources[0]) > DEFAULT_EMAX) set_largest(sources[0], 1);
    mpfr_sub(sources[1], target, sources[0], random_direction());
}

/* Short factors leave the other operand room to hit the target exactly. */
static void random_factor(mpfr_ptr x, mpfr_exp_t exponent)
{
    mpz_t z;
    mpz_init(z);
    random_pattern(z, random_coin() ? random_between(1, 3) : random_boundary(mpfr_get_prec(x)));
    set_significand(x, z, exponent);
    mpz_clear(z);
}

void solve_product(const mpfr_ptr *sources, mpfr_srcptr target)
{
    random_factor(sources[1], mpfr_get_exp(target) / 2);
    mpfr_div(sources[0], target, sources[1], random_direction());
}

void solve_quotient(const mpfr_ptr *sources, mpfr_srcptr target)
{
    random_factor(sources[1], -mpfr_get_exp(target) / 2);
    mpfr_mul(sources[0], target, sources[1], random_direction());
}

/* The product is the target's head, or any number about as large, and the addend the rest; or the other way round. */
void solve_fused(const mpfr_ptr *sources, mpfr_srcptr target)
{
    mpfr_t rest;
    mpfr_init2(rest, mpfr_get_prec(target));
    if (random_below(3) == 0) {
        mpfr_set(sources[2], target, random_direction());
        mpfr_sub(rest, target, sources[2], MPFR_RNDN);
        solve_product(sources, mpfr_zero_p(rest) ? target : rest);
    } else {
        solve_product(sources, target);
        if (random_coin()) random_factor(sources[0], mpfr_get_exp(sources[0]) + random_between(-2, 2));
    }
    mpfr_clear(rest);
    set_addend_for(sources, target);
}

void solve_inverse_root(const mpfr_ptr *sources, mpfr_srcptr target)
{
    mpfr_pow_si(sources[0], target, -2, random_direction());
}

/* The first product is as for fma, and the second is the rest. */
void solve_two_products(const mpfr_ptr *sources, mpfr_srcptr target)
{
    solve_fused(sources, target);
    mpfr_t rest;
    mpfr_init2(rest, mpfr_get_prec(sources[2]) + mpfr_get_prec(sources[3]));
    set_addend_for((mpfr_ptr[]){sources[0], sources[1], rest}, target);
    if (mpfr_regular_p(rest) && random_coin())
        solve_product(sources + 2, rest);
    else
        mpfr_set_ui(sources[3], 1, MPFR_RNDN);
    mpfr_clear(rest);
}

void solve_pair(const mpfr_ptr *sources, mpfr_srcptr target)
{
    solve_copy(sources, target);
    solve_copy(sources + 1, target);
}

void solve_choice(const mpfr_ptr *sources, mpfr_srcptr target)
{
    random_significand(sources[0], 0);
    solve_pair(sources + 1, target);
}

/* The target with either sign. Unless it is at an end of the range, it is moved to where v's bits matter to it. */
static void init_target_for_sum(mpfr_ptr moved, mpfr_srcptr target, mpfr_srcptr x, mpfr_srcptr v)
{
    mpfr_init2(moved, mpfr_get_prec(target));
    mpfr_setsign(moved, target, random_coin(), MPFR_RNDN);
    if (!mpfr_regular_p(v) || labs(mpfr_get_exp(target)) > DEFAULT_EMAX / 2) return;
    const long reach = random_boundary(mpfr_get_prec(x) + 130);
    const long gaps[] = {random_between(-2, 2), reach, reach, -reach};
    mpfr_set_exp(moved, mpfr_get_exp(v) + gaps[random_below(LENGTH(gaps))]);
}

void solve_plus_number(const mpfr_ptr *sources, mpfr_srcptr target)
{
    mpfr_t moved;
    init_target_for_sum(moved, target, sources[0], sources[1]);
    mpfr_sub(sources[0], moved, sources[1], random_direction());
    mpfr_clear(moved);
}

void solve_minus_number(const mpfr_ptr *sources, mpfr_srcptr target)
{
    solve_plus_number(sources, target);
    mpfr_neg(sources[0], sources[0], MPFR_RNDN);
}

void solve_number_minus(const mpfr_ptr *sources, mpfr_srcptr target)
{
    solve_minus_number((mpfr_ptr[]){sources[1], sources[0]}, target);
}

void solve_times_number(const mpfr_ptr *sources, mpfr_srcptr target)
{
    mpfr_div(sources[0], target, sources[1], random_direction());
}

void solve_over_number(const mpfr_ptr *sources, mpfr_srcptr target)
{
    mpfr_mul(sources[0], target, sources[1], random_direction());
}

void solve_number_over(const mpfr_ptr *sources, mpfr_srcptr target)
{
    mpfr_div(sources[1], sources[0], target, random_direction());
}

/* No source is in range for a longer shift. */
static long bounded_shift(mpfr_srcptr n)
{
    return larger(smaller(mpfr_get_si(n, MPFR_RNDN), 4 * DEFAULT_EMAX), 4 * DEFAULT_EMIN);
}

void solve_shift_up(const mpfr_ptr *sources, mpfr_srcptr target)
{
    mpfr_div_2si(sources[0], target, bounded_shift(sources[1]), random_direction());
}

void solve_shift_down(const mpfr_ptr *sources, mpfr_srcptr target)
{
    mpfr_mul_2si(sources[0], target, bounded_shift(sources[1]), random_direction());
}
