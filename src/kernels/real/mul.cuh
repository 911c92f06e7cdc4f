// Multiplication and squaring.
#pragma once

#include "real/real.cuh"
#include "slice/product.cuh"

namespace real {

// The high half of a * b, with a guard whose top two bits are exact, and whose others are zero only if all that
// follow are. `Square` promises that a and b are equal.
//
// If the error cannot take a truncated product's guard to the next multiple of 2^30, all bits above are right, and
// only stickiness is open. Trailing zeros decide it, since those of a product are the sum of its factors'.
template <bool Square, class W>
FPA_DEVICE Guarded<W> high_half(Environment &env, const Slice<W> &a, const Slice<W> &b)
{
    using G = GroupOf<W>;
    constexpr uint32_t ERROR = slice::HIGH_HALF_ERROR<W>;
    Guarded<W> half = slice::multiply_high<Square>(a, b);
    if constexpr (ERROR > 0) {
        const uint32_t fraction = half.guard & (ONES >> 2);
        if (!G::somewhere(G::is_bottom() && fraction - 1 >= (ONES >> 2) - ERROR)) return half;

        if (G::somewhere(G::is_bottom() && fraction > (ONES >> 2) - ERROR)) {
            env.flags |= RARE_EXACT_PRODUCT;
            return slice::high_half_of(slice::multiply_by_rows(a, b));
        }
        env.flags |= RARE_SHORT_PRODUCT;
        half.guard |= slice::trailing_zeros(a) + slice::trailing_zeros(b) < W::BITS - 2;
    }
    return half;
}

// All of a * b but its significand, which is taken to be in [1/4, 1). Its kind is a cell of `product_kinds`.
template <class W>
FPA_DEVICE Real<W> outline_product(const Real<W> &a, const Real<W> &b)
{
    return {{}, a.exponent + b.exponent, a.negative ^ b.negative, cell(a.kind, b.kind), 0};
}

// Gives p its significand, moved up a bit if it is under 1/2.
template <class W>
FPA_DEVICE Unrounded<W> normalise_product(Real<W> p, const Guarded<W> &half)
{
    const uint32_t shift = ~GroupOf<W>::from_top(half.limbs.top()) >> 31;
    p.significand = half.limbs;
    slice::shift_left(p.significand, shift, half.guard);
    p.exponent -= int32_t(shift);
    return {p, half.guard << shift};
}

template <bool Square, class W>
FPA_DEVICE Unrounded<W> product(Environment &env, const Real<W> &a, const Real<W> &b)
{
    return normalise_product(outline_product(a, b), high_half<Square>(env, a.significand, b.significand));
}

template <class W>
FPA_DEVICE Real<W> mul(Environment &env, const Real<W> &a, const Real<W> &b, Rounding to)
{
    return round(env, product<false>(env, a, b), to, CellsOf{product_kinds});
}

template <class W>
FPA_DEVICE Real<W> sqr(Environment &env, const Real<W> &x, Rounding to)
{
    return round(env, product<true>(env, x, x), to, CellsOf{product_kinds});
}

} // namespace real
