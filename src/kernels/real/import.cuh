// Exact conversions of 64-bit integers, doubles and floats to Real. Every lane of a group passes the same value.
#pragma once

#include "real/real.cuh"

namespace fpa::real {

// (-1)^negative * magnitude * 2^scale.
template <class W>
FPA_DEVICE Real<W> from_integer(uint64_t magnitude, int scale = 0, uint32_t negative = 0)
{
    const uint32_t high = uint32_t(magnitude >> 32);
    const int zeros = high ? ptx::leading_zeros(high) : 32 + ptx::leading_zeros(uint32_t(magnitude) | 1);
    Real<W> x = {{}, magnitude ? 64 - zeros + scale : 0, negative, KIND_REGULAR, 0};
    if (magnitude == 0) x.kind = KIND_ZERO;
    if (GroupOf<W>::is_top()) {
        x.significand.top() = uint32_t(magnitude << zeros >> 32) | TOP_BIT;
        x.significand.limb[W::LIMBS - 2] = uint32_t(magnitude << zeros);
    }
    return x;
}

template <class W, int ExponentBits, int FractionBits>
FPA_DEVICE Real<W> from_ieee(uint64_t bits)
{
    constexpr int ALL_ONES = (1 << ExponentBits) - 1;
    constexpr uint64_t HIDDEN = uint64_t(1) << FractionBits;
    const int biased = int(bits >> FractionBits) & ALL_ONES;
    const uint64_t fraction = bits & (HIDDEN - 1);
    Real<W> x = from_integer<W>(biased ? HIDDEN | fraction : fraction, greater(biased, 1) - ALL_ONES / 2 - FractionBits,
                                uint32_t(bits >> (ExponentBits + FractionBits)) & 1);
    if (biased == ALL_ONES) {
        x.kind = fraction ? KIND_NAN : KIND_INF;
        x.exponent = 0;
    }
    return x;
}

// The machine number of that format whose bits these are.
template <class W, format Format>
FPA_DEVICE Real<W> from_bits(uint64_t bits)
{
    if constexpr (Format == FORMAT_DOUBLE) return from_ieee<W, 11, 52>(bits);
    if constexpr (Format == FORMAT_FLOAT) return from_ieee<W, 8, 23>(bits);
    const uint32_t negative = Format == FORMAT_INT64 && int64_t(bits) < 0;
    return from_integer<W>(negative ? 0 - bits : bits, 0, negative);
}

} // namespace fpa::real
