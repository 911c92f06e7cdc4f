#include "harness/linalg/totals.h"

#include <stdlib.h>

/* The round bit, a bit that a total just under the smallest number would need, and the sticky bit. */
enum { SPARE_BITS = 3 };

#define ZERO_OF_TINY_EXPONENT (2 * TINY_EXPONENT)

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
    REQUIRE(ternary == 0, "the oracle rounded a product");
    if (!is_tiny(a) && !is_tiny(b)) return;
    if (mpfr_inf_p(product))
        mpfr_set_nan(product);
    else if (mpfr_regular_p(product))
        set_tiny(product, sign_bit(product));
    else if (mpfr_zero_p(product))
        mpfr_set_si_2exp(product, sign_bit(product), ZERO_OF_TINY_EXPONENT - 1, MPFR_RNDN);
}

/* mpfr_sum has the rules for NaN, Inf and zeros. It gets tiny terms as zeros. */
void add_up(struct total *total, mpfr_t *terms, size_t count)
{
    mpfr_ptr *plain = allocate(count, sizeof(mpfr_ptr));
    MPFR_DECL_INIT(tiny, 1);
    bool signs[2] = {false, false};
    total->tiny_above = total->tiny_below = total->marked = false;
    for (size_t i = 0; i < count; i++) {
        const bool negative = sign_bit(terms[i]) < 0;
        const bool marked = mpfr_regular_p(terms[i]) && mpfr_get_exp(terms[i]) <= TINY_EXPONENT;
        signs[negative] = true;
        total->marked |= marked;
        if (is_tiny(terms[i])) *(negative ? &total->tiny_below : &total->tiny_above) = true;
        set_tiny(tiny, sign_bit(terms[i]));
        plain[i] = marked ? (mpfr_ptr)as_operand(tiny, 0) : terms[i];
    }
    const bool inexact = mpfr_sum(total->value, plain, count, MPFR_RNDZ) != 0;
    free(plain);
    if (inexact && mpfr_min_prec(total->value) < mpfr_get_prec(total->value))
        (sign_bit(total->value) > 0 ? mpfr_nextabove : mpfr_nextbelow)(total->value);
    total->cancelled = mpfr_zero_p(total->value) && signs[0] && signs[1];
}

bool predict_total(struct outcome *outcome, const struct total *total)
{
    const bool infinitesimal = outcome->options & FPA_OPT_INFINITESIMAL;
    const bool leans = infinitesimal && (total->tiny_above || total->tiny_below);
    if (!is_ordinary(total->value)) {
        MPFR_DECL_INIT(special, 1);
        mpfr_set(special, total->value, MPFR_RNDN);
        if (total->cancelled) mpfr_set_zero(special, outcome->mode == FPA_RNDD ? -1 : 1);
        if (mpfr_zero_p(special) && leans) set_tiny(special, total->tiny_above ? 1 : -1);
        if (is_tiny(special) && leans && total->tiny_above && total->tiny_below) mpfr_set_nan(special);
        predict(outcome, find_operation("set"), (mpfr_srcptr[]){special});
        mark_zero(outcome, total->marked && !infinitesimal);
        return false;
    }
    predict_import(outcome, total->value);
    if (outcome->ternary != 0 || !leans) return false;
    outcome->flags |= FPA_FLAG_INEXACT;
    outcome->ternary = total->tiny_above ? -1 : 1;
    return total->tiny_above && total->tiny_below;
}
