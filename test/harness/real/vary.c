#include "harness/real/vary.h"

#include "harness/random.h"

static void scale(mpfr_ptr x, bool negate, long shift)
{
    mpfr_mul_2si(x, x, shift, MPFR_RNDN);
    if (negate) mpfr_neg(x, x, MPFR_RNDN);
}

static void maybe_swap(const mpfr_ptr *sources)
{
    if (mpfr_get_prec(sources[0]) == mpfr_get_prec(sources[1]) && random_coin()) mpfr_swap(sources[0], sources[1]);
}

void vary_copy(const mpfr_ptr *sources, long shift)
{
    scale(sources[0], random_coin(), shift);
}

void vary_root(const mpfr_ptr *sources, long shift)
{
    scale(sources[0], random_below(32) == 0, 2 * shift);
}

void vary_sum(const mpfr_ptr *sources, long shift)
{
    const bool negate = random_coin();
    scale(sources[0], negate, shift);
    scale(sources[1], negate, shift);
    maybe_swap(sources);
}

/* Families build sums, so a difference negates the second source. */
void vary_difference(const mpfr_ptr *sources, long shift)
{
    vary_sum(sources, shift);
    scale(sources[1], true, 0);
}

void vary_quotient(const mpfr_ptr *sources, long shift)
{
    scale(sources[0], random_coin(), 2 * shift);
    scale(sources[1], random_coin(), shift);
}

void vary_product(const mpfr_ptr *sources, long shift)
{
    scale(sources[0], random_coin(), 2 * shift);
    scale(sources[1], random_coin(), -shift);
    maybe_swap(sources);
}

void vary_fused_sum(const mpfr_ptr *sources, long shift)
{
    const bool negate_first = random_coin();
    const bool negate_second = random_coin();
    scale(sources[0], negate_first, 2 * shift);
    scale(sources[1], negate_second, -shift);
    scale(sources[2], negate_first != negate_second, shift);
    maybe_swap(sources);
}

void vary_fused_difference(const mpfr_ptr *sources, long shift)
{
    vary_fused_sum(sources, shift);
    scale(sources[2], true, 0);
}

void vary_two_products(const mpfr_ptr *sources, long shift)
{
    vary_fused_sum(sources, shift);
    const bool negate = random_coin();
    scale(sources[2], negate, shift);
    scale(sources[3], negate, -shift);
    maybe_swap(sources + 2);
    for (int i = 0; i < 2; i++)
        if (mpfr_get_prec(sources[i]) != mpfr_get_prec(sources[i + 2])) return;
    if (random_coin())
        for (int i = 0; i < 2; i++) mpfr_swap(sources[i], sources[i + 2]);
}

void vary_opposed_products(const mpfr_ptr *sources, long shift)
{
    vary_two_products(sources, shift);
    scale(sources[3], true, 0);
}

void vary_sign(const mpfr_ptr *sources, long shift)
{
    (void)shift;
    scale(sources[0], random_coin(), 0);
}

void vary_pair(const mpfr_ptr *sources, long shift)
{
    (random_coin() ? vary_sum : vary_difference)(sources, shift);
}

void vary_choice(const mpfr_ptr *sources, long shift)
{
    if (random_coin()) mpfr_set_zero(sources[0], 1);
    vary_copy(sources, shift);
    vary_pair(sources + 1, shift);
}

void vary_second_sign(const mpfr_ptr *sources, long shift)
{
    vary_sign(sources + 1, shift);
}

void vary_nothing(const mpfr_ptr *sources, long shift)
{
    (void)sources;
    (void)shift;
}
