#include "support/totals.h"

#include <stdlib.h>

#include "gpu/gpu.h"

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

/* Returns whether only tiny terms of both signs make it inexact, which leaves the ternary value's sign open. */
static bool round_total(struct outcome *outcome, const struct total *total)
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

void predict_total(struct outcome *outcome, const struct total *total)
{
    (void)round_total(outcome, total);
}

struct manner random_manner(fpa_rm_t mode)
{
    struct manner manner = {.mode = mode};
    manner.options = random_below(4) ? 0 : FPA_OPT_MPFR_UNDERFLOW;
    manner.result = random_placement();
    manner.a = random_placement();
    manner.b = random_placement();
    manner.without_ternary = random_below(8) == 0;
    return manner;
}

void begin_call(const struct placed *result, struct manner manner)
{
    if (!manner.without_ternary) CALL(fpa_keep_ternary((fpa_ptr)result->owner));
    CALL(fpa_set_options(manner.options));
    CALL(fpa_clear_flags());
}

unsigned end_call(unsigned *flags)
{
    unsigned rare = 0;
    if (on_gpu()) CALL(fpi_gpu_rare_branches(&rare));
    *flags = take_flags();
    CALL(fpa_set_options(0));
    return rare;
}

bool matches_totals(const struct placed *result, const struct total *totals, struct manner manner, unsigned flags,
                    size_t *wrong)
{
    const struct matrix got = read_placed(result);
    int8_t *ternaries = manner.without_ternary ? NULL : read_ternaries(result);
    mpfr_t value;
    mpfr_init2(value, got.prec);
    unsigned expected_flags = 0;
    bool matches = true;
    *wrong = 0;
    for (size_t i = 0; matches && i < count_of(got); i++) {
        struct outcome expected = {.value = value, .mode = manner.mode, .options = manner.options};
        const bool either_side = round_total(&expected, &totals[i]);
        const int ternary = ternaries ? ternaries[i] : expected.ternary;
        expected_flags |= expected.flags;
        matches = same_value(got.values[i], value) && (either_side ? abs(ternary) == 1 : ternary == expected.ternary);
        if (!matches || expected.flags & ~flags) *wrong = i;
        if (!matches)
            (void)mpfr_fprintf(stderr, "  expected %Ra, ternary %d\n  got      %Ra, ternary %d\n", value,
                               expected.ternary, got.values[i], ternary);
    }
    if (matches && flags != expected_flags) {
        (void)fprintf(stderr, "  expected flags %#x over all elements, got %#x\n", expected_flags, flags);
        matches = false;
    }
    if (!matches)
        (void)fprintf(stderr, "  %ld bits, %s, options %u; placements: result %d, a %d, b %d\n", got.prec,
                      mode_name(manner.mode), manner.options, manner.result, manner.a, manner.b);
    mpfr_clear(value);
    free(ternaries);
    free_matrix(got);
    return matches;
}
