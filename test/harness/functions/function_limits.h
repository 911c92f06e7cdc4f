/* The rules for operation.with_tiny of the elementary functions: the limit from that side of zero. */
#ifndef FPA_TEST_FUNCTION_LIMITS_H
#define FPA_TEST_FUNCTION_LIMITS_H

#include "harness/real/oracle.h"

/* By what the function does at zero. One that passes through zero has tiny_stays. */
void tiny_rising(struct outcome *outcome, const mpfr_srcptr *sources);
void tiny_falling(struct outcome *outcome, const mpfr_srcptr *sources);
void tiny_maximum(struct outcome *outcome, const mpfr_srcptr *sources);
void tiny_minimum(struct outcome *outcome, const mpfr_srcptr *sources);
void tiny_pole(struct outcome *outcome, const mpfr_srcptr *sources);
void tiny_logarithm(struct outcome *outcome, const mpfr_srcptr *sources);

void tiny_power(struct outcome *outcome, const mpfr_srcptr *sources);
void tiny_angle(struct outcome *outcome, const mpfr_srcptr *sources);
void tiny_hypotenuse(struct outcome *outcome, const mpfr_srcptr *sources);

/* The cosine, with the flags of the sine. */
void tiny_cosine_of_pair(struct outcome *outcome, const mpfr_srcptr *sources);
void tiny_cosh_of_pair(struct outcome *outcome, const mpfr_srcptr *sources);

#endif
