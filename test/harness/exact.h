/* References from integer arithmetic, for the calls that MPFR sometimes gets wrong. */
#ifndef FPA_TEST_EXACT_H
#define FPA_TEST_EXACT_H

#include <mpfr.h>

/* What mpfr_sqrt is defined to give, from an integer root and its remainder. With GMP 6.2.1, mpfr_sqrt itself
 * misrounds some roots that are very near a breakpoint. */
int exact_root(mpfr_ptr r, mpfr_srcptr x, mpfr_rnd_t mode);

/* The same for mpfr_rec_sqrt. */
int exact_inverse_root(mpfr_ptr r, mpfr_srcptr x, mpfr_rnd_t mode);

/* And for mpfr_div, which calls some inexact quotients exact. */
int exact_quotient(mpfr_ptr r, mpfr_srcptr a, mpfr_srcptr b, mpfr_rnd_t mode);

#endif
