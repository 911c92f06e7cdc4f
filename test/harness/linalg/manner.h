/* What trials of reductions and of products share: the manner of the call, and the check of its result. */
#ifndef FPA_TEST_MANNER_H
#define FPA_TEST_MANNER_H

#include "harness/linalg/placed.h"
#include "harness/linalg/totals.h"

/* How a call is made. All zero is a plain call that rounds to nearest. */
struct manner {
    fpa_rm_t mode;
    unsigned options;
    enum placement result, a, b;
    bool without_ternary;
};

/* With random views and options, and now and then no ternary values. */
struct manner random_manner(fpa_rm_t mode);

/* These go before and after the call. The second returns the rare branches that it took. */
void begin_call(const struct placed *result, struct manner manner);
unsigned end_call(unsigned *flags);

/* Compares bits, ternary values and flags. If any differ, it says so on stderr and gives an element at fault. */
bool matches_totals(const struct placed *result, const struct total *totals, struct manner manner, unsigned flags,
                    size_t *wrong);

#endif
