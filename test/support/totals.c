#include "support/totals.h"

#include <stdlib.h>

/* The round bit, a bit that a total just under the smallest number would need, and the sticky bit. */
enum { SPARE_BITS = 3 };

struct total *new_totals(size_t count, fpa_prec_t prec)
{
    struct total *totals = allocate(count, sizeof *totals);
    for (size_t i = 0; i < count; i++) mpfr_init2(totals[i].value, prec + SPARE_BITS);
    return totals;
}

void free_totals(struct total *totals, size_t count)
{
    for (size_t i = 0; i < count; i++) mpfr_clear(totals[i].value);
    free(totals);
}

void set_exact_product(mpfr_ptr product, mpfr_srcptr a, mpfr_srcptr b)
{
    const int ternary = mpfr_mul(product, a, b, MPFR_RNDN);
    EXPECT(ternary == 0, "the oracle rounded a product");
    if (!is_tiny(a) && !is_tiny(b)) return;
    if (mpfr_inf_p(product))
        mpfr_set_nan(product);
    else if (mpfr_regular_p(product))
        set_tiny(product, sign_bit(product));
}

/* mpfr_sum has the rules for NaN, Inf and zeros. Tiny terms are kept from it. */
void add_up(struct total *total, mpfr_t *terms, size_t count)
{
    mpfr_ptr *plain = allocate(count, sizeof(mpfr_ptr));
    size_t plain_count = 0;
    bool signs[2] = {false, false};
    total->tiny_above = total->tiny_below = false;
    for (size_t i = 0; i < count; i++) {
        const bool negative = sign_bit(terms[i]) < 0;
        signs[negative] = true;
        if (is_tiny(terms[i]))
            *(negative ? &total->tiny_below : &total->tiny_above) = true;
        else
            plain[plain_count++] = terms[i];
    }
    const bool inexact = mpfr_sum(total->value, plain, plain_count, MPFR_RNDZ) != 0;
    free(plain);
    if (inexact && mpfr_min_prec(total->value) < mpfr_get_prec(total->value))
        (sign_bit(total->value) > 0 ? mpfr_nextabove : mpfr_nextbelow)(total->value);

    if (mpfr_zero_p(total->value) && total->tiny_above && total->tiny_below)
        mpfr_set_nan(total->value);
    else if (mpfr_zero_p(total->value) && (total->tiny_above || total->tiny_below))
        set_tiny(total->value, total->tiny_above ? 1 : -1);
    total->cancelled = mpfr_zero_p(total->value) && signs[0] && signs[1];
}

bool predict_total(struct outcome *outcome, const struct total *total)
{
    if (!is_ordinary(total->value)) {
        predict(outcome, find_operation("set"), (mpfr_srcptr[]){total->value});
        if (total->cancelled) mpfr_set_zero(outcome->value, outcome->mode == FPA_RNDD ? -1 : 1);
        return false;
    }
    predict_import(outcome, total->value);
    if (outcome->ternary != 0 || !(total->tiny_above || total->tiny_below)) return false;
    outcome->flags |= FPA_FLAG_INEXACT;
    outcome->ternary = total->tiny_above ? -1 : 1;
    return total->tiny_above && total->tiny_below;
}
