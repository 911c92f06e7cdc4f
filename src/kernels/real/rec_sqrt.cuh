// 1 / sqrt(x), from a root and a quotient with 40 guard bits, and an exact test for results near a *breakpoint*: a
// value at which the rounding changes. See docs/internals/algorithms.md, "The reciprocal root".
#pragma once

#include "real/div.cuh"
#include "real/sqrt.cuh"

namespace fpa::real {

// For an m^2 x that is very near a power of two: whether it is under that power. The top limb of the exact product then
// ends in ones, and otherwise in zeros, so its last bit tells. The three products m m, low(m m) x and high(m m) x share
// one rolled loop, to keep the code small.
template <class W>
FPA_DEVICE bool falls_short(const Slice<W> &m, const Slice<W> &x)
{
    Product<W> square;
    Slice<W> carried; // from the square's low half
    Slice<W> factors[2] = {m, m};
    FPA_ROLLED
    for (int step = 0;; step++) {
        Product<W> p = slice::multiply_by_rows(factors[0], factors[1]);
        if (step == 2) {
            slice::add_word(p.high, slice::add(p.low, carried));
            return (GroupOf<W>::from_top(p.high.top()) & 1) != 0;
        }
        if (step == 0) square = p;
        carried = p.high;
        factors[0] = slice::select(step == 0, square.low, square.high);
        factors[1] = x;
    }
}

// The working width has 40 bits more than either precision. A root and a quotient, both truncated to it, are within 3
// ulps of the exact value. That decides the rounding unless a breakpoint m is within 8 ulps, and then m^2 x shows on
// which side of m the value lies. The value is itself a breakpoint only if x is a power of 4.
template <class W>
FPA_DEVICE Real<W> rec_sqrt(Environment &env, const Real<W> &x, Rounding to)
{
    using G = GroupOf<W>;
    Environment inner = inner_environment();
    constexpr Rounding TRUNCATED = {W::BITS, TOWARD_ZERO};
    Real<W> positive = x;
    positive.kind = KIND_REGULAR;
    positive.negative = 0;
    Real<W> one = {{}, 1, 0, KIND_REGULAR, 0};
    if (G::is_top()) one.significand.top() = TOP_BIT;
    Real<W> r = div(inner, one, sqrt(inner, positive, TRUNCATED), TRUNCATED);
    r.kind = quotient_kinds[KIND_REGULAR][root_kinds[x.negative][x.kind]];
    r.ternary = 0;

    const bool exact = is_power_of_two(x.significand) && x.exponent % 2 != 0;
    // After adding 8, a breakpoint within 8 ulps shows as zeros from under the round bit down to bit 4.
    slice::add_word(r.significand, exact ? 0 : 8);
    Slice<W> breakpoint = r.significand;
    fill_low_bits(breakpoint, W::BITS - to.prec - 1, 0);
    Slice<W> beyond = r.significand;
    FPA_UNROLL
    for (int i = 0; i < W::LIMBS; i++) beyond.limb[i] ^= breakpoint.limb[i];
    if (G::is_bottom()) beyond.limb[0] &= ~15U;

    const bool doubtful = slice::is_zero(beyond) && !exact && r.kind == KIND_REGULAR;
    if (G::somewhere(doubtful)) {
        const bool under = !falls_short(breakpoint, x.significand) && doubtful;
        env.rare |= doubtful ? RARE_EXACT_REC_SQRT : 0;
        slice::flip(r.significand, ONES);
        slice::add_word(r.significand, under ? 16 : 0);
        slice::flip(r.significand, ONES);
    }
    return round<W>(env, {r, !exact}, to);
}

} // namespace fpa::real
