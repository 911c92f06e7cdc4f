// Conversions of floats to doubles, floats and 64-bit integers, with one rounding, as mpfr_get_d and its kin. An IEEE
// result is returned as its bits.
#pragma once

#include "real/real.cuh"

namespace fpa::real {

// x's significand times 2^bits, rounded to an integer in that mode and by x's sign, for bits <= 64. A negative `bits`
// stands for any value under 1/2. `tail` gets the round and sticky bits. A carry out of 64 bits gives 0.
template <class W>
FPA_DEVICE uint64_t leading_integer(const Real<W> &x, int bits, int mode, uint32_t &tail)
{
    const uint64_t top = top_word(x);
    tail = cut<W, true>(x.significand, 0, W::BITS - greater(bits, 0)).tail;
    if (bits < 0) tail = 1;
    const uint64_t kept = bits > 0 ? top >> (64 - bits) : 0;
    return kept + ((uint64_t(tail) + rounding_bias(mode, x.negative, uint32_t(kept))) >> 32);
}

// The bits of x as an IEEE number with a significand of `Prec` bits, its hidden bit included. A subnormal result is
// rounded once, to the bits that it has.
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

template <class W>
FPA_DEVICE uint32_t get_flt(Environment & /*env*/, const Real<W> &x, Rounding to)
{
    return uint32_t(to_ieee<24, 8>(x, to.mode));
}

// x's significand as a double in [1/2, 1], with its sign.
template <class W>
FPA_DEVICE uint64_t rounded_fraction(Real<W> x, int mode)
{
    x.exponent = 0;
    return to_ieee<53, 11>(x, mode);
}

// Whether these are the bits of the double 1 or -1.
FPA_DEVICE bool is_unit(uint64_t bits)
{
    return bits << 1 == uint64_t(0x3ff) << 53;
}

// The two results of fpa_get_d_2exp. A significand that rounds up to 1 becomes 1/2, and get_scale adds 1 to the
// exponent.
template <class W>
FPA_DEVICE uint64_t get_fraction(Environment & /*env*/, const Real<W> &x, Rounding to)
{
    const uint64_t bits = rounded_fraction(x, to.mode);
    return bits - (uint64_t(is_unit(bits)) << 52);
}

template <class W>
FPA_DEVICE int64_t get_scale(Environment & /*env*/, const Real<W> &x, Rounding to)
{
    return int64_t(x.exponent) + is_unit(rounded_fraction(x, to.mode));
}

template <class W>
FPA_DEVICE int64_t get_exp(Environment &env, const Real<W> &x, Rounding /*to*/)
{
    if (x.kind != KIND_REGULAR) env.flags |= OUT_OF_RANGE;
    return x.exponent;
}

// x rounded to an integer, in two's complement. A result outside [-most_negative, most] gives the nearer end, NaN gives
// 0, and both raise OUT_OF_RANGE.
template <class W>
FPA_DEVICE uint64_t to_integer(Environment &env, const Real<W> &x, int mode, uint64_t most, uint64_t most_negative)
{
    uint32_t tail = 0;
    const uint64_t size = leading_integer(x, x.kind == KIND_REGULAR ? lesser(x.exponent, 64) : -1, mode, tail);
    if (x.kind == KIND_ZERO) return 0;
    const uint64_t limit = x.kind == KIND_NAN ? 0 : x.negative ? most_negative : most;
    const bool fits = x.kind <= KIND_TINY && size <= limit && (x.exponent < 64 || (x.exponent == 64 && size != 0));
    env.flags |= !fits ? OUT_OF_RANGE : tail != 0 ? INEXACT : 0;
    return x.negative ? 0 - (fits ? size : limit) : fits ? size : limit;
}

template <class W>
FPA_DEVICE uint64_t get_si(Environment &env, const Real<W> &x, Rounding to)
{
    return to_integer(env, x, to.mode, join(ONES >> 1, ONES), join(TOP_BIT, 0));
}

template <class W>
FPA_DEVICE uint64_t get_ui(Environment &env, const Real<W> &x, Rounding to)
{
    return to_integer(env, x, to.mode, join(ONES, ONES), 0);
}

} // namespace fpa::real
