// Long products in one lane, unrolled, one band of columns at a time (limbs::multiply_in_bands), so that they fit the
// registers. docs/internals/algorithms.md, "Products", describes them.
#pragma once

#include "slice/slice.cuh"
#include "warp/karatsuba.cuh"

namespace fpa::slice {

// Whether a truncated product is made in bands, because accumulators for all its columns would fill the registers.
// A dot, which gains nothing from bands, lacks the shared memory.
template <class W>
constexpr bool BANDED = W::METHOD == METHOD_TRUNCATED && (W::LIMBS > 32) && HAS_LANE_SCRATCH<W>;

// What the low half of a product in one lane passes up: its top limb, and the carry into the high half.
struct Middle {
    uint32_t guard;
    uint64_t carry;
};

// That of the truncated product.
template <bool Square, class W>
FPA_DEVICE Middle rough_middle(const Slice<W> &a, const Slice<W> &b)
{
    uint32_t sum[4];
    limbs::sum_columns<W::LIMBS - 2, W::LIMBS, Square>(sum, a.limb, b.limb);
    return {sum[1], join(sum[3], sum[2])};
}

// That of the exact product, with a guard whose last bit is sticky. This rolled loop over the columns reads b from
// shared memory, and needs only a few registers.
template <class W>
FPA_DEVICE Middle exact_middle(const Slice<W> &a, const Slice<W> &b)
{
    uint32_t *factor = lane_scratch<W>();
    store(factor, b);
    Middle middle = {};
    bool sticky = false;
    FPA_ROLLED
    for (int column = 0; column < W::LIMBS; column++) {
        uint32_t above = 0;
        FPA_UNROLL
        for (int i = 0; i < W::LIMBS; i++) {
            const uint32_t limb = i <= column ? factor[column - i] : 0;
            ptx::Chain chain;
            chain.multiply_add(middle.carry, a.limb[i], limb);
            above = chain.finish(above);
        }
        sticky |= middle.guard != 0;
        middle = {uint32_t(middle.carry), join(above, uint32_t(middle.carry >> 32))};
    }
    middle.guard |= sticky;
    return middle;
}

// The high half of a * b and its guard, in bands.
template <bool Square, class W>
FPA_DEVICE Guarded<W> high_half_from(Middle middle, const Slice<W> &a, const Slice<W> &b)
{
    Guarded<W> half = {{}, middle.guard};
    limbs::multiply_in_bands<W::LIMBS, Square>(half.limbs.limb, a.limb, b.limb, middle.carry);
    return half;
}

// The number that has these two halves.
template <class W>
FPA_DEVICE Slice<W> joined(const uint32_t (&low)[W::LIMBS / 2], const uint32_t (&high)[W::LIMBS / 2])
{
    Slice<W> x;
    FPA_UNROLL
    for (int i = 0; i < W::LIMBS / 2; i++) {
        x.limb[i] = low[i];
        x.limb[W::LIMBS / 2 + i] = high[i];
    }
    return x;
}

// The two halves of a * b, exactly. `Square` promises that a and b are equal.
template <bool Square, int N>
FPA_DEVICE void whole_in_bands(uint32_t (&low)[N], uint32_t (&high)[N], const uint32_t (&a)[N], const uint32_t (&b)[N])
{
    limbs::multiply_in_bands<N, Square>(high, a, b, limbs::multiply_in_bands<0, Square>(low, a, b, 0));
}

// The same by one level of Karatsuba's method, whose three products of halves share one rolled loop. The factors' high
// halves wait in shared memory, and the sum of the products' middle terms grows where their low halves were.
template <bool Square, class W>
FPA_DEVICE void whole_by_halves(Slice<W> &low, Slice<W> &high, const Slice<W> &a, const Slice<W> &b)
{
    constexpr int H = W::LIMBS / 2;
    const limbs::Halves<H> x(a.limb);
    const limbs::Halves<H> y(b.limb);
    store(lane_scratch<W>(), joined<W>(x.high, y.high));
    Slice<W> middle = joined<W>(x.low, y.low);
    uint32_t factors[2][H] = {};
    const uint32_t sign = x.distance(factors[0]);
    const uint32_t negates = Square ? ONES : ~(sign ^ y.distance(factors[1]));
    uint32_t top = negates; // the limb over `middle`

    FPA_ROLLED
    for (int step = 0;; step++) {
        uint32_t halves[2][H];
        whole_in_bands<Square>(halves[0], halves[1], factors[0], factors[1]);
        high = joined<W>(halves[0], halves[1]);
        if (step == 2) break;

        Slice<W> next = middle;
        if (step == 0) {
            middle = high;
            flip(middle, negates);
        } else {
            top += limbs::add(middle.limb, high.limb, ptx::Chain(negates & 1));
            top += limbs::add(middle.limb, joined<W>(halves[1], {}).limb);
            load(next, lane_scratch<W>());
        }
        FPA_UNROLL
        for (int i = 0; i < H; i++) {
            low.limb[i] = halves[0][i];
            factors[0][i] = next.limb[i];
            factors[1][i] = next.limb[H + i];
        }
    }

    top += limbs::add(middle.limb, high.limb);
    FPA_UNROLL
    for (int i = 0; i < H; i++) low.limb[H + i] = middle.limb[i];
    ptx::Chain chain;
    FPA_UNROLL
    for (int i = 0; i < 2 * H; i++)
        high.limb[i] = chain.add(high.limb[i], i < H ? middle.limb[H + i] : i == H ? top : 0);
}

} // namespace fpa::slice
