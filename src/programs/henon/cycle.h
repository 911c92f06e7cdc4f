/* Whether an orbit that nearly repeats is beside a sink, decided on the host by Newton's method. It is no proof. */
#ifndef FPA_HENON_CYCLE_H
#define FPA_HENON_CYCLE_H

#include <fpa.h>

/* Under this, rounding errors are too near the size of the cycles themselves. */
enum { LEAST_SINK_PREC = 16 };

/* An orbit nearly repeats when |dx| + |dy| is under 2 to this power, well over its rounding errors. */
static inline int return_exponent(mpfr_prec_t prec)
{
    return prec < 48 ? -(int)(prec / 2) : -24;
}

struct sink {
    uint64_t period; /* the least one, or 0 if there is no sink */
    /* The largest modulus of an eigenvalue of the period's Jacobian: under 1. It is text, since it can be under the
     * range of exponents. */
    char multiplier[32];
};

/* If there is a sink, (x, y) moves onto it. */
struct sink find_sink(mpfr_ptr x, mpfr_ptr y, mpfr_srcptr a, mpfr_srcptr b, uint64_t longest_period);

#endif
