/* What the library must give: MPFR's result in its default exponent range, plus ties-away, tiny and the options.
 * It shares no code with the library. */
#ifndef FPA_TEST_ORACLE_H
#define FPA_TEST_ORACLE_H

#include "harness/real/operations.h"

struct outcome {
    /* The caller sets these, and gives `value` the result's precision. */
    mpfr_ptr value;
    fpa_rm_t mode;
    unsigned options;

    int ternary; /* -1, 0 or 1 */
    unsigned flags;
};

void predict(struct outcome *outcome, const struct operation *operation, const mpfr_srcptr *sources);

/* Makes a zero result tiny, if it is `marked` and the options allow marks. */
void mark_zero(struct outcome *outcome, bool marked);

/* Of importing x, which may have any exponent. */
void predict_import(struct outcome *outcome, mpfr_srcptr x);

/* Of exporting x to an mpfr_t, for a caller with the range [emin, emax]. */
void predict_export(struct outcome *outcome, mpfr_srcptr x, mpfr_exp_t emin, mpfr_exp_t emax);

/* The rules for operation.with_tiny. */
void tiny_stays(struct outcome *outcome, const mpfr_srcptr *sources);
void tiny_root(struct outcome *outcome, const mpfr_srcptr *sources);
void tiny_sum(struct outcome *outcome, const mpfr_srcptr *sources);
void tiny_difference(struct outcome *outcome, const mpfr_srcptr *sources);
void tiny_product(struct outcome *outcome, const mpfr_srcptr *sources);
void tiny_fused_sum(struct outcome *outcome, const mpfr_srcptr *sources);
void tiny_fused_difference(struct outcome *outcome, const mpfr_srcptr *sources);
void tiny_quotient(struct outcome *outcome, const mpfr_srcptr *sources);
void tiny_inverse_root(struct outcome *outcome, const mpfr_srcptr *sources);
void tiny_step(struct outcome *outcome, const mpfr_srcptr *sources);
void tiny_sum_of_products(struct outcome *outcome, const mpfr_srcptr *sources);
void tiny_difference_of_products(struct outcome *outcome, const mpfr_srcptr *sources);

#endif
