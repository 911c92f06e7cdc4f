// Long products on the tensor cores. All 32 lanes work on one product, whose factors a and b are in shared memory, and
// leave a 64-bit sum for each limb there. slice/tensor.cuh stores the factors and propagates the carries.
// docs/internals/algorithms.md, "Products", has the bounds.
//
// A product is a convolution of bytes. A *tile* is 256 of its coefficients, or 64 limbs. Coefficient 32 n + m of the
// tile that starts at byte p is the sum, over the *steps* s, of
//     sum over k < 32 of  b[32 s + m - k] * a[p - 32 s + 32 n + k],
// a 32x32 Toeplitz matrix of b times a 32x8 Hankel matrix of a, which is two mma instructions.
//
// The order of rows, columns and terms is free, and is chosen to save work. With g = lane / 4 and t = lane % 4, a lane
// takes rows m = 4 g to 4 g + 3, so it ends with the four coefficients of a limb. It takes terms k = 8 t to 8 t + 7, so
// its part of the Hankel matrix is two neighbouring limbs. Coefficients stay under 2^29, since a number has at most
// 2^13 bytes.
#pragma once

#include "warp/byte_product.cuh"

namespace fpa::tensor {

// Limbs of zeros that must lie on both sides of a, and of b.
constexpr int A_MARGIN = 56;
constexpr int B_MARGIN = 8;

// Where sum i is stored. Four words of padding follow every 32, to avoid bank conflicts when lanes read their slices.
FPA_DEVICE constexpr int spread(int i)
{
    return i + (i >> 5) * 4;
}

// Which 8-limb block of a tile the matrices' column n stands for. This order avoids bank conflicts, both in a half
// warp's 8-byte loads and in a warp's stores.
FPA_DEVICE uint32_t block_of(uint32_t n)
{
    return n % 2 == 0 ? n / 2 : 4 + (n / 2 + 2) % 4;
}

// This lane's fragments of a Toeplitz matrix: one for each of the two mma instructions.
struct Toeplitz {
    uint32_t rows[2][4];
};

// b is stored with the bytes of each limb reversed, since b's index decreases along a row of its matrix.
FPA_DEVICE uint32_t reversed(uint32_t limb)
{
    return ptx::permute(limb, 0, 0x0123);
}

// Loads the matrix of step s. `word` points to limb 8 s + g - 2 t of b.
FPA_DEVICE Toeplitz load_toeplitz(const uint32_t *word)
{
    Toeplitz matrix;
    FPA_UNROLL
    for (int m = 0; m < 4; m++) {
        FPA_UNROLL
        for (int half = 0; half < 2; half++)
            matrix.rows[m / 2][m % 2 + 2 * half] =
                m == 3 ? word[-half] : ptx::permute(word[-half], word[-half - 1], 0x6543 - 0x1111 * m);
    }
    return matrix;
}

// This lane's accumulators for one tile: four coefficients of each of two limbs.
struct Tile {
    uint32_t sums[2][4];

    // Adds one step. `word` points to this lane's pair of limbs of a.
    FPA_DEVICE void add(const Toeplitz &toeplitz, const uint32_t *word)
    {
        const ptx::Pair hankel = ptx::load_pair(word);
        multiply_bytes(sums[0], toeplitz.rows[0], hankel.word);
        multiply_bytes(sums[1], toeplitz.rows[1], hankel.word);
    }
};

// One product's factors and sums in shared memory, with `a` and `b` offset to this lane's fragments.
//
// Sum i is that of the byte products that start in limb i. It is under 2^54, and is stored in two *planes*, as
// low[spread(i)] + 2^32 high[spread(i)].
struct Product {
    const uint32_t *a, *b;
    uint32_t *low, *high;

    FPA_DEVICE Product(const uint32_t *a_limbs, const uint32_t *b_limbs, uint32_t *lows, uint32_t *highs)
        : a(a_limbs + 8 * block_of(warp_lane() / 4) + 2 * (warp_lane() % 4)),
          b(b_limbs + warp_lane() / 4 - 2 * (warp_lane() % 4)), low(lows), high(highs)
    {
    }

    // Stores the first `count` of a tile's sums, from position `start` of the planes.
    FPA_DEVICE void store(const Tile &tile, int start, int count = 64) const
    {
        FPA_UNROLL
        for (int column = 0; column < 2; column++) {
            const int within = int(8 * (block_of(2 * (warp_lane() % 4) + column) % 4) + warp_lane() / 4);
            const uint32_t(&c)[2][4] = tile.sums;
            const uint64_t sum = c[0][column] + (uint64_t(c[0][2 + column]) << 8) + (uint64_t(c[1][column]) << 16) +
                                 (uint64_t(c[1][2 + column]) << 24);
            if (count <= 32 * column || (count < 32 * column + 32 && 32 * column + within >= count)) continue;
            low[start + spread(32 * column) + within] = uint32_t(sum);
            high[start + spread(32 * column) + within] = uint32_t(sum >> 32);
        }
    }
};

// `run` stores the sums for one half of the product of two numbers of N limbs, with all sizes known at compile time.
// The low half is limbs 0 to N - 1. The high half starts 8 limbs early, at N - 8, to provide the guard limb. Tiles go
// in batches of at most 9, which fit the registers.
template <int N, bool High>
class Half {
    static constexpr int FIRST = High ? N - 8 : 0;
    static constexpr int COUNT = High ? N + 8 : N;
    static constexpr int TILES = (COUNT + 63) / 64;
    static constexpr int BATCHES = (TILES + 8) / 9; // a tile takes 8 registers
    static constexpr int BATCH = (TILES + BATCHES - 1) / BATCHES;
    static constexpr int STEPS = N / 8 + 1;
    static constexpr bool UNROLLED = STEPS <= 40;

public:
    using Tiles = Tile[BATCH];
    static constexpr bool ONE_BATCH = BATCHES == 1;

    template <int Lowest = 0>
    static FPA_DEVICE void run(const Product &p)
    {
        Tiles tiles = {};
        add<Lowest>(tiles, p);
        store<Lowest>(tiles, p);
        if constexpr (Lowest + BATCH < TILES) run<Lowest + BATCH>(p);
    }

    // The two parts of `run`, for the batch that starts with tile `Lowest`. Tiles may take several products before they
    // are stored, while their coefficients stay under 2^31.
    template <int Lowest = 0>
    static FPA_DEVICE void add(Tiles &tiles, const Product &p)
    {
        if constexpr (UNROLLED) {
            FPA_UNROLL
            for (int phase = 0; phase < 8; phase++) add_phase<Lowest, false>(tiles, p, phase);
        } else {
            FPA_ROLLED
            for (int phase = 0; phase < 8; phase++) add_phase<Lowest, true>(tiles, p, phase);
            FPA_ROLLED
            for (int s = (STEPS - 1) / 8 * 8; s < STEPS; s++) {
                const Toeplitz toeplitz = load_toeplitz(p.b + 8 * s);
                FPA_UNROLL
                for (int i = 0; i < BATCH; i++)
                    if (adds_to(Lowest + i, STEPS - 1)) tiles[i].add(toeplitz, p.a + FIRST + 64 * (Lowest + i) - 8 * s);
            }
        }
    }

    template <int Lowest = 0>
    static FPA_DEVICE void store(const Tiles &tiles, const Product &p)
    {
        FPA_UNROLL
        for (int i = 0; i < BATCH; i++) p.store(tiles[i], spread(64 * (Lowest + i)), COUNT - 64 * (Lowest + i));
    }

private:
    // Whether step s adds anything to a tile: whether its Hankel matrix holds any limbs.
    static FPA_DEVICE constexpr bool adds_to(int tile, int s)
    {
        return tile < TILES && (High ? s / 8 >= tile : s / 8 <= tile);
    }

    // Steps 8 * stride + phase. Within a phase a Hankel matrix depends only on tile - stride, and is loaded once.
    // A rolled loop leaves out the last stride, which is not whole.
    template <int Lowest, bool Rolled>
    static FPA_DEVICE void add_phase(Tile (&tiles)[BATCH], const Product &p, int phase)
    {
        FPA_UNROLL
        for (int stride = 0; stride < (STEPS - 1) / 8 + !Rolled; stride++) {
            if (!Rolled && 8 * stride + phase >= STEPS) continue;
            const Toeplitz toeplitz = load_toeplitz(p.b + 64 * stride + 8 * phase);
            FPA_UNROLL
            for (int i = 0; i < BATCH; i++) {
                if (adds_to(Lowest + i, 8 * stride))
                    tiles[i].add(toeplitz, p.a + (FIRST + 64 * (Lowest + i - stride)) - 8 * phase);
            }
        }
    }
};

// A range of limbs of a product, whose sizes are known only at run time. All are in limbs, and multiples of 8.
struct Part {
    int a_limbs, b_limbs; // the top limbs of each factor that count; lower ones may or may not be included
    int first, count;     // the range, counted from the bottom of the whole product
    bool raised;          // 2^24 is added to the lowest sum, which makes the result an upper bound
};

// Computes two neighbouring tiles of a Part in rolled loops, to keep the code small. The steps that add to both tiles
// load their Toeplitz matrix once. N is the factors' length in limbs.
template <int N>
class TilePair {
public:
    // The pair that starts `done` limbs into the part. Steps here are counted in limbs.
    FPA_DEVICE TilePair(Part part, int done)
        : start(part.first + done), position(spread(done)), both(part.count - done > 64),
          raised(part.raised && done == 0 && warp_lane() == 0)
    {
        const int above_a = start - (N - part.a_limbs);
        ends[0] = greater(N - part.b_limbs, start - N + 8);
        ends[2] = greater(ends[0], lesser(N + 8, above_a + lesser(part.count - done, 64)));
        ends[1] = both ? lesser(greater(ends[0], start - N + 72), ends[2]) : ends[2];
        ends[3] = both ? lesser(N + 8, above_a + lesser(part.count - done, 128)) : 0;
    }

    // Stores whole tiles, so the planes need room for those.
    FPA_DEVICE void run(const Product &p) const
    {
        Tile tiles[2] = {};
        tiles[0].sums[1][2] = raised;
        const uint32_t *a = p.a + start - ends[0];
        const uint32_t *b = p.b + ends[0];
        add_steps<1>(tiles, a, b, ends[1] - ends[0]);
        if (both) {
            add_steps<2>(tiles, a, b, ends[2] - ends[1]);
            a += 64;
            add_steps<1>(tiles + 1, a, b, ends[3] - ends[2]);
            p.store(tiles[1], position + spread(64));
        }
        p.store(tiles[0], position);
    }

private:
    template <int Tiles>
    static FPA_DEVICE void add_steps(Tile *tiles, const uint32_t *&a, const uint32_t *&b, int steps)
    {
        FPA_ROLLED
        for (; steps > 0; steps -= 8, a -= 8, b += 8) {
            const Toeplitz toeplitz = load_toeplitz(b);
            FPA_UNROLL
            for (int i = 0; i < Tiles; i++) tiles[i].add(toeplitz, a + 64 * i);
        }
    }

    int start, position;
    bool both, raised;
    int ends[4]; // of the steps of the first tile alone, of both, and of the second alone
};

} // namespace fpa::tensor
