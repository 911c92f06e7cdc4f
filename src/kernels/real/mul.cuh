// Float multiplication and squaring. The fast path computes only the high half of the product of the significands, as a
// lower bound with a known error. If that error could change the rounding, the exact product runs. See
// docs/internals/algorithms.md, "Products".
#pragma once

#include "real/real.cuh"
#include "slice/blocks.cuh"
#include "slice/product.cuh"

namespace fpa::real {

// The rounding test for the `guard` of a truncated a * b. It makes the guard's top two bits exact, since normalising
// may shift by one, and its others zero only if all later bits are. Where it cannot, it calls recompute().
//
// If the error cannot take the guard to the next multiple of 2^30, all bits above are right. If the guard's low 30 bits
// are also zero, the sticky bit is still unknown. Trailing zeros decide it, since a product has as many as its two
// factors together, which is what zeros() returns.
template <class W, class Zeros, class Recompute>
FPA_DEVICE void confirm_guard(Environment &env, uint32_t &guard, Zeros zeros, Recompute recompute)
{
    using G = GroupOf<W>;
    constexpr uint32_t ERROR = slice::HIGH_HALF_ERROR<W>;
    const uint32_t fraction = guard & (ONES >> 2);
    if (ERROR == 0 || !G::somewhere(G::is_bottom() && fraction - 1 >= (ONES >> 2) - ERROR)) return;

    if (G::somewhere(G::is_bottom() && fraction > (ONES >> 2) - ERROR)) {
        env.rare |= RARE_EXACT_PRODUCT;
        recompute();
    } else {
        env.rare |= RARE_SHORT_PRODUCT;
        guard |= zeros() < W::BITS - 2;
    }
}

// The exact high half of a * b, with a guard as confirm_guard leaves it. `Square` promises that a and b are equal. A
// product in bands is tested before its high half, which then has the factors' registers.
template <bool Square, class W>
FPA_DEVICE Guarded<W> high_half(Environment &env, const Slice<W> &a, const Slice<W> &b)
{
    const auto zeros = [&] { return slice::trailing_zeros(a) + slice::trailing_zeros(b); };
    if constexpr (slice::IN_BLOCKS<W>) {
        slice::BlockProduct<W, Square> p(a, b);
        uint32_t guard = p.rough_guard();
        confirm_guard<W>(
            env, guard, [&] { return p.trailing_zeros(); }, [&] { p.restart(); });
        return p.finish(guard);
    } else if constexpr (slice::BANDED<W>) {
        slice::Middle middle = slice::rough_middle<Square>(a, b);
        confirm_guard<W>(env, middle.guard, zeros, [&] { middle = slice::exact_middle(a, b); });
        return slice::high_half_from<Square>(middle, a, b);
    } else {
        Guarded<W> half = slice::multiply_high<Square>(a, b);
        confirm_guard<W>(env, half.guard, zeros, [&] { half = slice::high_half_of(slice::multiply_by_rows(a, b)); });
        return half;
    }
}

// The sign and exponent of a * b, for a significand in [1/4, 1) that normalise_product fills in. Its `kind` is a `cell`
// of product_kinds.
template <class W>
FPA_DEVICE Real<W> outline_product(const Real<W> &a, const Real<W> &b)
{
    return {{}, a.exponent + b.exponent, a.negative ^ b.negative, cell(a.kind, b.kind), 0};
}

// Gives p the significand `half`, doubled if it is under 1/2. The guard becomes the tail.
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

} // namespace fpa::real
