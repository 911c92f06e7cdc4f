/* The `vary` functions of struct operation. */
#ifndef FPA_TEST_VARY_H
#define FPA_TEST_VARY_H

#include <mpfr.h>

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
