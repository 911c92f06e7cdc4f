// The exact product of two numbers on the integer pipe, for every layout.
#pragma once

#include "slice.cuh"

template <class W>
struct Product {
    Slice<W> high, low;
};

namespace slice {

// Shift and add: each row adds a times the lowest limb of `low`, which starts as b, and moves everything down a limb.
//
// Between rows a lane keeps two words that belong to its neighbours: `spare`, its carry, and `arrived`, the limb that
// came down from the lane above. They join the next row, so no carry crosses lanes until the end.
template <class W>
FPA_DEVICE Product<W> multiply_by_rows(const Slice<W> &a, const Slice<W> &b)
{
    using G = GroupOf<W>;
    constexpr int N = W::LIMBS;
    constexpr int ROWS = N % 4 == 0 ? 4 : 2;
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

} // namespace slice
