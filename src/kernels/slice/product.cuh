// Products of two numbers of the working width: the whole product, or a lower bound on its high half. The layout's
// method picks schoolbook rows (exact), a truncated product in one lane, or the tensor cores.
// docs/internals/algorithms.md, "Products", derives the errors.
#pragma once

#include "slice/tensor.cuh"

namespace fpa {

template <class W>
struct Product {
    Slice<W> high, low;
};

namespace slice {

// The exact product by schoolbook rows on the integer multiplier. It works in every layout.
//
// Shift and add: each row adds a times the lowest limb of `low`, which starts as b, and moves everything down a limb.
// Between rows a lane keeps two words that belong to its neighbours: `spare`, its carry, and `arrived`, the limb that
// came down from the lane above. They join the next row, so no carry crosses lanes until the end.
//
// In a layout with a better method this is a rare fallback, and is not unrolled, unless the caller says that it is
// `Hot`.
template <bool Hot = false, class W>
FPA_DEVICE Product<W> multiply_by_rows(const Slice<W> &a, const Slice<W> &b)
{
    using G = GroupOf<W>;
    constexpr int N = W::LIMBS;
    constexpr int ROWS = W::METHOD != METHOD_EXACT && !Hot ? 1 : N % 4 == 0 ? 4 : 2;
    Product<W> p = {{}, b};
    uint32_t spare = 0;
    uint32_t arrived = 0;

    FPA_ROLLED
    for (int row = 0; row < W::WIDTH; row += ROWS) {
        uint32_t entering[ROWS];
        FPA_UNROLL
        for (int r = 0; r < ROWS; r++) {
            uint32_t sum[N + 1];
            FPA_UNROLL
            for (int i = 0; i < N; i++) sum[i] = p.high.limb[i];
            sum[N] = W::LANES == 1 ? 0 : spare;
            spare = limbs::add_row<N - 1>(sum, a.limb, G::from_bottom(p.low.limb[r]), arrived);
            FPA_UNROLL
            for (int i = 0; i < N; i++) p.high.limb[i] = sum[i + 1];
            arrived = G::from_above(sum[0]);
            entering[r] = G::from(G::lane() + 1, G::is_bottom() ? sum[0] : p.low.limb[r]);
        }
        FPA_UNROLL
        for (int i = 0; i < N; i++) p.low.limb[i] = i + ROWS < N ? p.low.limb[i + ROWS] : entering[i + ROWS - N];
    }

    if constexpr (W::LANES > 1) {
        ptx::Chain chain;
        p.high.top() = chain.add(p.high.top(), arrived);
        ripple(p.high, limbs::add_words(p.high.limb, G::from_below(chain.finish(spare))));
    }
    return p;
}

// A truncated product takes the limb products a[i] b[j] with i + j at least this. Up to 4 limbs it takes them all.
template <class W>
constexpr int FIRST_COLUMN = W::LIMBS <= 4 ? 0 : W::LIMBS - 2;

// The error of multiply_high: the true guard is from the computed one to this much above it. If this is 0 the half is
// exact, and the guard's last bit is sticky: it is also set if any bit under the guard is.
template <class W>
constexpr uint32_t HIGH_HALF_ERROR = W::METHOD == METHOD_TENSOR                               ? 2
                                     : (W::METHOD == METHOD_TRUNCATED && FIRST_COLUMN<W> > 0) ? FIRST_COLUMN<W> + 1
                                                                                              : 0;

// The high half of an exact product, with a guard whose last bit is sticky.
template <class W>
FPA_DEVICE Guarded<W> high_half_of(Product<W> p)
{
    using G = GroupOf<W>;
    const uint32_t guard = G::from_top(p.low.top());
    if (G::is_top()) p.low.top() = 0;
    return {p.high, guard | !is_zero(p.low)};
}

// For a group of one lane: the sum of the limb products a[i] b[j] with i + j >= First, fully unrolled. The limbs of
// `low` under First are zero. `Square` promises that a and b are equal.
template <int First, bool Square, class W>
FPA_DEVICE Product<W> multiply_by_columns(const Slice<W> &a, const Slice<W> &b)
{
    constexpr int N = W::LIMBS;
    uint32_t product[2 * N - First];
    limbs::sum_columns<First, 2 * N, Square>(product, a.limb, b.limb);
    Product<W> p = {};
    FPA_UNROLL
    for (int i = First; i < 2 * N; i++) (i < N ? p.low : p.high).limb[i % N] = product[i - First];
    return p;
}

// Whether a truncated product is made in bands, because accumulators for all its columns would fill the registers.
template <class W>
constexpr bool BANDED = W::METHOD == METHOD_TRUNCATED &&W::LIMBS > 32;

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
    limbs::sum_columns<FIRST_COLUMN<W>, W::LIMBS, Square>(sum, a.limb, b.limb);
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

// The exact product in one lane, in bands.
template <bool Square, class W>
FPA_DEVICE Product<W> multiply_in_bands(const Slice<W> &a, const Slice<W> &b)
{
    Product<W> p;
    const uint64_t carry = limbs::multiply_in_bands<0, Square>(p.low.limb, a.limb, b.limb, 0);
    limbs::multiply_in_bands<W::LIMBS, Square>(p.high.limb, a.limb, b.limb, carry);
    return p;
}

// The high half of a * b and its guard, too small by at most HIGH_HALF_ERROR in the guard. `Square` promises that a and
// b are equal.
template <bool Square = false, class W>
FPA_DEVICE Guarded<W> multiply_high(const Slice<W> &a, const Slice<W> &b)
{
    if constexpr (W::METHOD == METHOD_TENSOR) {
        return tensor_factors(a, b).high_half();
    } else if constexpr (BANDED<W>) {
        return high_half_from<Square>(rough_middle<Square>(a, b), a, b);
    } else if constexpr (W::METHOD == METHOD_TRUNCATED) {
        const Product<W> p = multiply_by_columns<FIRST_COLUMN<W>, Square>(a, b);
        return FIRST_COLUMN<W> == 0 ? high_half_of(p) : Guarded<W>{p.high, p.low.top()};
    } else {
        return high_half_of(multiply_by_rows(a, b));
    }
}

// The exact product, from a lower bound on its high half and its exact low half, whose top limb is the true guard. If
// the computed guard is larger than that, the missing terms carried out of it, and the high half is one short.
template <class W>
FPA_DEVICE Product<W> join_halves(const Guarded<W> &high, const Slice<W> &low)
{
    Product<W> p = {high.limbs, low};
    add_word(p.high, high.guard > GroupOf<W>::from_top(low.top()));
    return p;
}

// The whole of a * b, given its `high` half from multiply_high.
template <class W>
FPA_DEVICE Product<W> complete_product(const Guarded<W> &high, const Slice<W> &a, const Slice<W> &b)
{
    if constexpr (W::METHOD == METHOD_TENSOR)
        return join_halves(high, tensor_factors(a, b).low_half());
    else
        return multiply_by_rows(a, b);
}

// The exact product a * b.
template <class W>
FPA_DEVICE Product<W> multiply(const Slice<W> &a, const Slice<W> &b)
{
    if constexpr (W::METHOD == METHOD_TENSOR)
        return complete_product(multiply_high(a, b), a, b);
    else if constexpr (W::METHOD == METHOD_TRUNCATED && W::LIMBS <= 16)
        return multiply_by_columns<0, false>(a, b);
    else
        return multiply_by_rows(a, b);
}

} // namespace slice

} // namespace fpa
