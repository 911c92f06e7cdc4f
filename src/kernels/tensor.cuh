// Products on the tensor cores, by a whole warp, of numbers in shared memory.
//
// A product is a convolution of bytes. A *tile* is 256 of its coefficients: number 32 n + m of the tile that starts at
// byte p is the sum, over s, of
//     sum over k < 32 of  b[32 s + m - k] * a[p - 32 s + 32 n + k],
// a 32x32 Toeplitz matrix of b times a 32x8 Hankel matrix of a, which is two matrix instructions.
//
// The order of rows, columns and terms is free, and is chosen to spare work. A lane takes rows m = 4 g to 4 g + 3, so
// it ends with the four coefficients of a limb. It takes terms k = 8 t to 8 t + 7, so its part of the Hankel matrix
// is two neighbouring limbs. Coefficients stay under 2^29, since a number has at most 2^13 bytes.
#pragma once

#include "group.cuh"

namespace tensor {

// Limbs of zeros that must lie on both sides of a, and of b.
constexpr int A_MARGIN = 56;
constexpr int B_MARGIN = 8;

// Sums are stored with a quad free after every 32 words, so that lanes that read slices do not meet in a bank.
FPA_DEVICE constexpr int spread(int i)
{
    return i + (i >> 5) * 4;
}

// The 8-limb block of a tile that is column n. Half a warp then reads, and a warp writes, 32 different banks.
FPA_DEVICE uint32_t block_of(uint32_t n)
{
    return n % 2 == 0 ? n / 2 : 4 + (n / 2 + 2) % 4;
}

struct Toeplitz {
    uint32_t rows[2][4];
};

// `word` is limb 8 s + g - 2 t of b. A row's bytes fall from there.
FPA_DEVICE Toeplitz load_toeplitz(const uint32_t *word)
{
    Toeplitz matrix;
    FPA_UNROLL
    for (int m = 0; m < 4; m++) {
        matrix.rows[m / 2][m % 2] = ptx::permute(word[-1], word[0], 0x1234 + 0x1111 * m);
        matrix.rows[m / 2][m % 2 + 2] = ptx::permute(word[-2], word[-1], 0x1234 + 0x1111 * m);
    }
    return matrix;
}

// The sums of byte products that start in limbs First to First + Count - 1 of a product of NA by NB limbs.
// All four are multiples of 8. With `Raised`, 2^24 is added to the lowest. `Compact` spares the compiler's time.
template <int NA, int NB, int First, int Count, bool Raised, bool Compact>
class Convolution {
    static_assert((NA | NB | First | Count) % 8 == 0 && First >= 0 && First + Count <= NA + NB, "whole blocks");
    static constexpr int TILES = (Count + 63) / 64;
    static constexpr int BATCHES = (TILES + 5) / 6; // a tile takes 8 registers
    static constexpr int BATCH = (TILES + BATCHES - 1) / BATCHES;
    static constexpr int STRIDES = NB / 64 + 1;
    static constexpr int PHASES_AT_ONCE = !Compact && TILES * STRIDES <= 25 ? 8 : 1;
    static constexpr int PHASES = NB < 64 ? NB / 8 + 1 : 8;

public:
    // Sum i is low[spread(i)] + 2^32 high[spread(i)], and is under 2^54.
    static FPA_DEVICE void run(uint32_t *low, uint32_t *high, const uint32_t *a, const uint32_t *b)
    {
        const uint32_t g = warp_lane() / 4;
        const uint32_t t = warp_lane() % 4;
        FPA_UNROLL
        for (int lowest = 0; lowest < TILES; lowest += BATCH) {
            uint32_t tiles[BATCH][2][4] = {};
            if (Raised && lowest == 0) tiles[0][1][2] = warp_lane() == 0;
            accumulate(tiles, lowest, a + 8 * block_of(g) + 2 * t, b + g - 2 * t);

            FPA_UNROLL
            for (int i = 0; i < 2 * BATCH; i++) {
                const int column = i % 2;
                const int row_start = 64 * (lowest + i / 2) + 32 * column;
                const int within = int(8 * (block_of(2 * t + column) % 4) + g);
                const uint32_t(&c)[2][4] = tiles[i / 2];
                const uint64_t sum = c[0][column] + (uint64_t(c[0][2 + column]) << 8) + (uint64_t(c[1][column]) << 16) +
                                     (uint64_t(c[1][2 + column]) << 24);
                if (row_start >= Count || (row_start + 32 > Count && row_start + within >= Count)) continue;
                low[spread(row_start) + within] = uint32_t(sum);
                high[spread(row_start) + within] = uint32_t(sum >> 32);
            }
        }
    }

private:
    // Whether step s adds anything to a tile: whether both matrices hold any limbs.
    static FPA_DEVICE bool adds_to(int tile, int s)
    {
        const int start = First + 64 * tile - 8 * s;
        return tile < TILES && s <= NB / 8 && start < NA && start + lesser(Count - 64 * tile, 64) > 0;
    }

    // Step s is 8 * stride + phase. Within a phase a Hankel matrix depends only on tile - stride, and is loaded once.
    static FPA_DEVICE void accumulate(uint32_t (&tiles)[BATCH][2][4], int lowest, const uint32_t *a, const uint32_t *b)
    {
#pragma unroll PHASES_AT_ONCE
        for (int phase = 0; phase < PHASES; phase++) {
            FPA_UNROLL
            for (int stride = 0; stride < STRIDES; stride++) {
                const int s = 8 * stride + phase;
                if (s > NB / 8) continue;
                const Toeplitz toeplitz = load_toeplitz(b + 8 * s);
                FPA_UNROLL
                for (int i = 0; i < BATCH; i++) {
                    const int tile = lowest + i;
                    const bool at_first = adds_to(tile, 8 * stride);
                    const bool at_last = adds_to(tile, lesser(8 * stride + 7, NB / 8));
                    if (!(at_first && at_last) && !((at_first || at_last) && adds_to(tile, s)) && !is_narrow(tile, s))
                        continue;
                    const ptx::Pair hankel = ptx::load_pair(a + (First + 64 * (tile - stride)) - 8 * phase);
                    ptx::multiply_matrices(tiles[i][0], toeplitz.rows[0], hankel.word);
                    ptx::multiply_matrices(tiles[i][1], toeplitz.rows[1], hankel.word);
                }
            }
        }
    }

    // The steps of a tile are consecutive, so a stride's ends tell of it all, unless there are under 8 steps.
    static FPA_DEVICE bool is_narrow(int tile, int s)
    {
        return NA < 64 && adds_to(tile, s);
    }
};

} // namespace tensor
