/* The oracle for sums of any terms: exact products, mpfr_sum, and rules of its own for special values. */
#ifndef FPA_TEST_TOTALS_H
#define FPA_TEST_TOTALS_H

#include "harness/linalg/matrices.h"
#include "harness/real/oracle.h"

/* All that the result needs, in any mode. */
struct total {
    mpfr_t value;   /* special, or with bits to spare, the last of them sticky; tiny terms count as zeros in a sum */
    bool cancelled; /* it is a zero that takes its sign from the mode */
    bool tiny_above, tiny_below;
    bool marked; /* a term or a factor is tiny */
};

struct total *new_totals(size_t count, fpa_prec_t prec);
void free_totals(struct total *totals, size_t count);

/* `product` has the bits of both factors. Tiny times zero gets a value of its own, which only add_up understands. */
void set_exact_product(mpfr_ptr product, mpfr_srcptr a, mpfr_srcptr b);

void add_up(struct total *total, mpfr_t *terms, size_t count);

/* Returns whether only tiny terms of both signs make it inexact, which leaves the ternary value's sign open. */
bool predict_total(struct outcome *outcome, const struct total *total);

#endif
