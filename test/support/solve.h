/* The `solve` and `vary` functions of the operations. */
#ifndef FPA_TEST_SOLVE_H
#define FPA_TEST_SOLVE_H

#include <mpfr.h>

void solve_copy(const mpfr_ptr *sources, mpfr_srcptr target);
void solve_square(const mpfr_ptr *sources, mpfr_srcptr target);
void solve_root(const mpfr_ptr *sources, mpfr_srcptr target);
void solve_sum(const mpfr_ptr *sources, mpfr_srcptr target);
void solve_product(const mpfr_ptr *sources, mpfr_srcptr target);
void solve_quotient(const mpfr_ptr *sources, mpfr_srcptr target);
void solve_fused(const mpfr_ptr *sources, mpfr_srcptr target);
void solve_inverse_root(const mpfr_ptr *sources, mpfr_srcptr target);
void solve_two_products(const mpfr_ptr *sources, mpfr_srcptr target);
void solve_pair(const mpfr_ptr *sources, mpfr_srcptr target);
void solve_choice(const mpfr_ptr *sources, mpfr_srcptr target);

/* These keep the machine number, and set the other source. */
void solve_plus_number(const mpfr_ptr *sources, mpfr_srcptr target);
void solve_minus_number(const mpfr_ptr *sources, mpfr_srcptr target);
void solve_number_minus(const mpfr_ptr *sources, mpfr_srcptr target);
void solve_times_number(const mpfr_ptr *sources, mpfr_srcptr target);
void solve_over_number(const mpfr_ptr *sources, mpfr_srcptr target);
void solve_number_over(const mpfr_ptr *sources, mpfr_srcptr target);
void solve_shift_up(const mpfr_ptr *sources, mpfr_srcptr target);
void solve_shift_down(const mpfr_ptr *sources, mpfr_srcptr target);

void vary_copy(const mpfr_ptr *sources, long shift);
void vary_root(const mpfr_ptr *sources, long shift);
void vary_sum(const mpfr_ptr *sources, long shift);
void vary_difference(const mpfr_ptr *sources, long shift);
void vary_quotient(const mpfr_ptr *sources, long shift);
void vary_product(const mpfr_ptr *sources, long shift);
void vary_fused_sum(const mpfr_ptr *sources, long shift);
void vary_fused_difference(const mpfr_ptr *sources, long shift);
void vary_two_products(const mpfr_ptr *sources, long shift);
void vary_opposed_products(const mpfr_ptr *sources, long shift);
void vary_sign(const mpfr_ptr *sources, long shift);
void vary_pair(const mpfr_ptr *sources, long shift);
void vary_choice(const mpfr_ptr *sources, long shift);
void vary_second_sign(const mpfr_ptr *sources, long shift);
void vary_nothing(const mpfr_ptr *sources, long shift);

#endif
