/* Exact sums on the host as scaled integers, which are added from the largest bits down and then rounded. */
#ifndef FPA_HOST_SCALED_H
#define FPA_HOST_SCALED_H

#include "host/evaluate.h"

/* integer * 2^scale */
struct scaled {
    mpz_ptr integer;
    int64_t scale;
};

/* MPFR's exponent of a nonzero x. */
static inline int64_t fpi_scaled_exponent(const struct scaled *x)
{
    return x->scale + (int64_t)mpz_sizeinbase(x->integer, 2);
}

/* Adds term * 2^scale. Unless the sum is zero, the two scales must be near enough for a shift. */
void fpi_add_scaled(struct scaled *sum, mpz_srcptr term, int64_t scale, mpz_ptr scratch);

/* Rounds `head`, of exponent e, to the nearest multiple of the *unit* 2^(e - prec - 2), a quarter ulp, and puts the
 * difference in `tail`.
 *
 * Every breakpoint of the rounding near the head, in its binade or the one below, is a multiple of the unit, and the
 * tail is at most half a unit. So if what is still to be added is under half a unit, only the sign of its sum with the
 * tail matters. */
void fpi_split_scaled(struct scaled *head, struct scaled *tail, fpa_prec_t prec);

/* Moves the head half a unit toward the tail's sign. It then rounds as the whole sum does, with the same ternary value.
 */
void fpi_join_scaled(struct scaled *head, const struct scaled *tail);

/* A finished sum. `terms` is its terms' set of term_bit, and the regular ones round as sum * 2^scale does. */
struct sum_outcome {
    uint32_t terms;
    mpz_srcptr sum;
    int64_t scale;
};

/* Rounds the outcome to `prec` bits, and stores it as element i of `place`. */
void fpi_store_sum(struct evaluation *e, const struct place *place, ptrdiff_t i, fpa_prec_t prec,
                   struct sum_outcome outcome, fpa_rm_t mode);

#endif
