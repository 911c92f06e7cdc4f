// Rounding to machine numbers.
#pragma once

#include "real.cuh"

namespace real {

// The integer nearest, in the mode's sense, to x's significand scaled to `bits` bits, for bits <= 64.
// A carry out of 64 bits leaves 0.
template <class W>
FPA_DEVICE uint64_t leading_integer(const Real<W> &x, int bits, int mode, uint32_t &tail)
{
    using G = GroupOf<W>;
    const uint64_t top = join(G::from_top(x.significand.top()), G::from_top(x.significand.limb[W::LIMBS - 2]));
    tail = cut(x.significand, 0, W::BITS - greater(bits, 0)).tail;
    if (bits < 0) tail = 1;
    const uint64_t kept = bits > 0 ? top >> (64 - bits) : 0;
    return kept + ((uint64_t(tail) + rounding_bias(mode, x.negative, uint32_t(kept))) >> 32);
}

// The bits of an IEEE number with a significand of `Prec` bits.
template <int Prec, int ExponentBits, class W>
FPA_DEVICE uint64_t to_ieee(const Real<W> &x, int mode)
{
    constexpr int HIGHEST = 1 << (ExponentBits - 1); // exponents as fpa counts them, of normal numbers
    constexpr int LOWEST = 3 - HIGHEST;
    constexpr uint64_t INFINITE = uint64_t(2 * HIGHEST - 1) << (Prec - 1);
    uint32_t tail = 0;
    const uint64_t significand = leading_integer(x, Prec - greater(LOWEST - x.exponent, 0), mode, tail);

    // The leading bit, and a carry out of it, add to the exponent field.
    uint64_t magnitude = (uint64_t(greater(x.exponent - LOWEST, 0)) << (Prec - 1)) + significand;
    if (x.exponent > HIGHEST) magnitude = INFINITE - !(is_nearest(mode) || is_directed_away(mode, x.negative));
    if (x.kind != KIND_REGULAR) magnitude = x.kind == KIND_INF ? INFINITE : 0;
    if (x.kind == KIND_NAN) return INFINITE | uint64_t(1) << (Prec - 2);
    return uint64_t(x.negative) << (Prec - 1 + ExponentBits) | magnitude;
}

template <class W>
FPA_DEVICE uint64_t get_d(Environment & /*env*/, const Real<W> &x, Rounding to)
{
    return to_ieee<53, 11>(x, to.mode);
}

} // namespace real
