// Multiplication and squaring.
#pragma once

#include "real.cuh"
#include "slice_product.cuh"

// The high half of a product, and in the bottom lane the limb under it: its top two bits exactly, and the rest zero
// only if all that follow are.
template <class W>
struct HighHalf {
    Slice<W> limbs;
    uint32_t guard;
};

namespace real {

template <class W>
FPA_DEVICE HighHalf<W> exact_high_half(const Slice<W> &a, const Slice<W> &b)
{
    using G = GroupOf<W>;
    Product<W> p = slice::multiply_by_rows(a, b);
    const uint32_t guard = G::from_top(p.low.top());
    if (G::is_top()) p.low.top() = 0;
    return {p.high, guard | !slice::is_zero(p.low)};
}

// Makes a truncated product good for rounding. The true guard is from `half.guard` to `error` above it.
//
// If that range does not reach the next multiple of 2^30, all bits above are right, and only stickiness is open.
// Trailing zeros decide it, since those of a product are the sum of its factors'.
template <class W>
FPA_DEVICE void confirm_high_half(Environment &env, HighHalf<W> &half, uint32_t error, const Slice<W> &a,
                                  const Slice<W> &b)
{
    using G = GroupOf<W>;
    const uint32_t fraction = half.guard & (ONES >> 2);
    if (!G::somewhere(G::is_bottom() && fraction - 1 >= (ONES >> 2) - error)) return;

    if (G::somewhere(G::is_bottom() && fraction > (ONES >> 2) - error)) {
        env.flags |= RARE_EXACT_PRODUCT;
        half = exact_high_half(a, b);
    } else {
        env.flags |= RARE_SHORT_PRODUCT;
        half.guard |= slice::trailing_zeros(a) + slice::trailing_zeros(b) < W::BITS - 2;
    }
}

// For one lane: the limb products from two columns under the half up. The shortest numbers take them all.
template <bool Square, class W>
FPA_DEVICE HighHalf<W> truncated_high_half(Environment &env, const Slice<W> &a, const Slice<W> &b)
{
    constexpr int N = W::LIMBS;
    constexpr int FIRST = N == 4 ? 0 : N - 2;
    uint32_t product[2 * N - FIRST];
    if constexpr (Square)
        limbs::square<FIRST>(product, a.limb);
    else
        limbs::multiply<FIRST>(product, a.limb, b.limb);

    HighHalf<W> half;
    FPA_UNROLL
    for (int i = 0; i < N; i++) half.limbs.limb[i] = product[N - FIRST + i];
    half.guard = product[N - FIRST - 1];
    if constexpr (FIRST == 0)
        half.guard |= lesser(product[0] | product[1] | product[2], 1U);
    else
        confirm_high_half(env, half, FIRST + 1, a, b);
    return half;
}

template <bool Square, class W>
FPA_DEVICE HighHalf<W> high_half(Environment &env, const Slice<W> &a, const Slice<W> &b)
{
    if constexpr (W::METHOD == METHOD_TRUNCATED)
        return truncated_high_half<Square>(env, a, b);
    else
        return exact_high_half(a, b);
}

template <bool Square, class W>
FPA_DEVICE Unrounded<W> product(Environment &env, const Real<W> &a, const Real<W> &b)
{
    HighHalf<W> half = high_half<Square>(env, a.significand, b.significand);
    const uint32_t shift = ~GroupOf<W>::from_top(half.limbs.top()) >> 31; // the product is in [1/4, 1)
    slice::shift_left(half.limbs, shift, half.guard);
    uint32_t kind = KIND_REGULAR;
    if ((a.kind | b.kind) != KIND_REGULAR) kind = product_kinds[a.kind][b.kind];
    return {{half.limbs, a.exponent + b.exponent - int32_t(shift), a.negative ^ b.negative, kind, 0},
            half.guard << shift};
}

template <class W>
FPA_DEVICE Real<W> mul(Environment &env, const Real<W> &a, const Real<W> &b, Rounding to)
{
    return round(env, product<false>(env, a, b), to);
}

template <class W>
FPA_DEVICE Real<W> sqr(Environment &env, const Real<W> &x, Rounding to)
{
    return round(env, product<true>(env, x, x), to);
}

} // namespace real
