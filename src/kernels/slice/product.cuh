// Products of two numbers of the working width: the whole product, or a lower bound on its high half. The layout's
// method picks schoolbook rows (exact), a truncated product in one lane, or the tensor cores.
// docs/internals/algorithms.md, "Products", derives the errors.
#pragma once

#include "slice/bands.cuh"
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

// The high half of a * b and its guard, too small by at most HIGH_HALF_ERROR in the guard. `Square` promises that a and
// b are equal.
template <bool Square = false, bool Banded = true, class W>
FPA_DEVICE Guarded<W> multiply_high(const Slice<W> &a, const Slice<W> &b)
{
    if constexpr (W::METHOD == METHOD_TENSOR) {
        return tensor_factors(a, b).high_half();
    } else if constexpr (Banded && BANDED<W>) {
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
