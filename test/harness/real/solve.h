/* The `solve` functions of struct operation. */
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

#endif
