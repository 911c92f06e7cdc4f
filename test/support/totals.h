/* The oracle for sums of any terms: exact products, mpfr_sum, and rules of its own for special values. */
#ifndef FPA_TEST_TOTALS_H
#define FPA_TEST_TOTALS_H

#include "support/matrices.h"
#include "support/oracle.h"

/* All that the result needs, in any mode. */
struct total {
    mpfr_t value;   /* special, or with bits to spare, the last of them sticky */
    bool cancelled; /* it is a zero that takes its sign from the mode */
    bool tiny_above, tiny_below;
};

struct total *new_totals(size_t count, fpa_prec_t prec);
void free_totals(struct total *totals, size_t count);

/* `product` has the bits of both factors. */
void set_exact_product(mpfr_ptr product, mpfr_srcptr a, mpfr_srcptr b);

void add_up(struct total *total, mpfr_t *terms, size_t count);
void predict_total(struct outcome *outcome, const struct total *total);

/* How a call is made. All zero is a plain call that rounds to nearest. */
struct manner {
    fpa_rm_t mode;
    unsigned options;
    enum placement result, a, b;
    bool without_ternary;
};

/* With random views, and now and then MPFR's underflow or no ternary values. */
struct manner random_manner(fpa_rm_t mode);

/* These go before and after the call. The second returns the rare branches that it took. */
void begin_call(const struct placed *result, struct manner manner);
unsigned end_call(unsigned *flags);

/* Compares bits, ternary values and flags. If any differ, it says so on stderr and gives an element at fault. */
bool matches_totals(const struct placed *result, const struct total *totals, struct manner manner, unsigned flags,
                    size_t *wrong);

#endif
