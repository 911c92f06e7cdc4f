// A range of limbs of a product on the tensor cores (warp/tensor.cuh), with all sizes known at compile time. It takes
// more code than a TilePair, but has no bounds to compute, and more tiles share each Toeplitz matrix.
#pragma once

#include "warp/tensor.cuh"

namespace fpa::tensor {

// N is the factors' length in limbs, and the other arguments are the members of a Part. Steps are counted in limbs.
template <int N, int ALimbs, int BLimbs, int First, int Count, bool Raised>
class FixedPart {
    static constexpr int TILES = (Count + 63) / 64;
    static constexpr int BATCHES = (TILES + 4) / 5; // a tile takes 8 registers
    static constexpr int BATCH = (TILES + BATCHES - 1) / BATCHES;

public:
    // Stores the sums of the tiles from `Lowest` up.
    template <int Lowest = 0>
    static FPA_DEVICE void run(const Product &p)
    {
        Tile tiles[BATCH] = {};
        tiles[0].sums[1][2] = Raised && Lowest == 0 && warp_lane() == 0;
        add_steps<Lowest, begin(Lowest)>(tiles, p);
        FPA_UNROLL
        for (int i = 0; i < BATCH; i++) p.store(tiles[i], spread(64 * (Lowest + i)), Count - 64 * (Lowest + i));
        if constexpr (Lowest + BATCH < TILES) run<Lowest + BATCH>(p);
    }

private:
    // The steps that add to a tile.
    static FPA_DEVICE constexpr int begin(int tile)
    {
        const int under_a = First + 64 * tile - N + 8;
        return under_a > N - BLimbs ? under_a : N - BLimbs;
    }

    static FPA_DEVICE constexpr int end(int tile)
    {
        const int over_a = First + (64 * tile + 64 < Count ? 64 * tile + 64 : Count) - (N - ALimbs);
        return tile >= TILES ? 0 : over_a < N + 8 ? over_a : N + 8;
    }

    // The first step after `from` at which a tile of the batch begins or ends, or `from` if there is none.
    static FPA_DEVICE constexpr int next_change(int lowest, int from)
    {
        int next = from;
        for (int tile = lowest; tile < lowest + BATCH && tile < TILES; tile++) {
            const int change = from < begin(tile) ? begin(tile) : end(tile);
            if (change > from && (next == from || change < next)) next = change;
        }
        return next;
    }

    // Adds the steps from `From` on, in one loop for each run of them that adds to the same tiles.
    template <int Lowest, int From>
    static FPA_DEVICE void add_steps(Tile (&tiles)[BATCH], const Product &p)
    {
        constexpr int TO = next_change(Lowest, From);
        [[maybe_unused]] constexpr int STEPS_AT_ONCE = TILES <= 3 && TO - From <= 80 ? 10 : 2;
        if constexpr (TO > From) {
#pragma unroll STEPS_AT_ONCE
            for (int s = From; s < TO; s += 8) {
                const Toeplitz toeplitz = load_toeplitz(p.b + s);
                FPA_UNROLL
                for (int i = 0; i < BATCH; i++)
                    if (begin(Lowest + i) <= From && From < end(Lowest + i))
                        tiles[i].add(toeplitz, p.a + (First + 64 * (Lowest + i)) - s);
            }
            add_steps<Lowest, TO>(tiles, p);
        }
    }
};

} // namespace fpa::tensor
