/* Turning a vector into digits that are proved. */
#ifndef FPA_EIGEN_CONFIRM_H
#define FPA_EIGEN_CONFIRM_H

#include "solver.h"

/* No precision tells on which side of a tie an eigenvalue of exactly 2.5 is. So one that is within a relative
 * 2^-(digit_bits + TIE_BITS) of a tie may get one digit more, which is then far from any. */
enum { TIE_BITS = 24 };

long digit_bits(size_t digits);

/* The least eigenvalue rounded to nearest, as text such as "1.25e-3", which the caller frees. Null if the vector or
 * the precision is too poor to prove it. Either way, `bound` becomes the upper bound that the vector gives. */
char *confirm_digits(struct solver *solver, size_t digits, mpfr_ptr bound);

#endif
