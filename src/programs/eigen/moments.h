/* The moments of exp(-x^beta) on the positive axis: mu(k) = Gamma((k + 1) / beta) / beta. */
#ifndef FPA_EIGEN_MOMENTS_H
#define FPA_EIGEN_MOMENTS_H

#include <stdbool.h>

#include <fpa.h>

/* With these limits, every factor of the series and the recurrence fits in 64 bits. */
#define MOST_BETA_TERM 1000000000000UL
enum { MOST_MOMENTS = 2000000 };

/* In lowest terms. */
struct beta {
    unsigned long numerator, denominator;
};

/* Whether the first `count` stay under 2^(2^28), which leaves exponents enough for their products. */
bool moments_fit(struct beta beta, size_t count);

/* The first `count`, which must fit, each within a relative 2^(1 - prec). The caller frees them. */
mpfr_t *compute_moments(struct beta beta, size_t count, fpa_prec_t prec);

#endif
