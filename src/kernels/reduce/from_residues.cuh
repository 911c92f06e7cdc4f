// The Chinese remainder theorem for a multimodular matrix product. The planes' sums give each entry's *weighted
// residues* y = x / (M / p) mod p. The sum of y M / p over the primes is x plus a small multiple of M, and it is one
// product of byte matrices on the tensor cores. See docs/internals/matrix-algorithms.md, "Multimodular products".
#pragma once

#include "reduce/entry.cuh"
#include "reduce/multimodular_tables.cuh"
#include "warp/byte_product.cuh"

namespace fpa::matrix {

FPA_DEVICE uint32_t cell_count(const multimodular_launch &launch)
{
    return plane_rows(&launch.sides[0]) * plane_rows(&launch.sides[1]);
}

// The kernel that makes room for further terms in the planes' sums, by reducing them modulo their primes. A thread
// takes four.
FPA_DEVICE void reduce_sums(const multimodular_launch &launch)
{
    const uint64_t first = 4 * (uint64_t(ptx::block_index()) * MATRIX_THREADS + ptx::thread_index());
    const uint64_t index = first / (uint64_t(PLANES) * cell_count(launch));
    if (index >= launch.prime_count) return;
    const prime p = launch.primes[index];
    uint32_t *sums = reinterpret_cast<uint32_t *>(launch.sums) + first;
    ptx::Quad quad = ptx::load_quad(sums);
    FPA_UNROLL
    for (int i = 0; i < 4; i++) // that multiple of p is nearly 2^31, so it makes the sum positive
        quad.word[i] = reduced(quad.word[i] + p.reciprocal / 2 * p.value, p.value, p.reciprocal);
    ptx::store_quad(sums, quad);
}

// The weighted residues of four neighbouring cells, each from 0 to under 1.75 p.
//
// A plane's sum is under 2^31 in magnitude and a weight at most p / 2, so the high word of their dot product is within
// 0.75 p of 0. Montgomery's reduction takes up to p from that.
FPA_DEVICE ptx::Quad weigh(const multimodular_launch &launch, uint32_t index, uint32_t cell)
{
    const prime p = launch.primes[index];
    const uint64_t cells = cell_count(launch);
    const uint32_t *sums = reinterpret_cast<const uint32_t *>(launch.sums) + PLANES * index * cells + cell;
    ptx::Quad planes[PLANES];
    FPA_UNROLL
    for (int k = 0; k < PLANES; k++) planes[k] = ptx::load_quad(sums + k * cells);
    ptx::Quad y;
    FPA_UNROLL
    for (int i = 0; i < 4; i++) {
        int64_t dot = 0;
        FPA_UNROLL
        for (int k = 0; k < PLANES; k++) dot += int64_t(int32_t(planes[k].word[i])) * p.weights[k];
        const uint32_t rest =
            uint32_t(dot >> 32) - uint32_t(ptx::multiply_wide(uint32_t(dot) * p.inverse, p.value) >> 32);
        y.word[i] = lesser(rest + p.value, rest + 2 * p.value);
    }
    return y;
}

// A block's work on a tile of `Cells` cells, 32 or 64.
template <int Cells>
class Rebuilder {
    static constexpr int HALVES = Cells / 32;

public:
    FPA_DEVICE explicit Rebuilder(const multimodular_launch &its_launch)
        : launch(its_launch), first(ptx::block_index() * Cells), cells(cell_count(launch))
    {
    }

    FPA_DEVICE void run() const
    {
        if (!is_wanted()) return;
        load_residues();
        const uint32_t warp = uniform_warp();
        Fragments cofactors(launch.cofactors, prime_steps(&launch));
        if (warp < chunk_blocks(&launch)) cofactors.start(warp);
        ptx::sync_block();
        FPA_ROLLED
        for (uint32_t block = warp; block < chunk_blocks(&launch); block += launch.of.warps) rebuild(cofactors, block);
    }

private:
    // False if the tile lies within one row, above the diagonal, and only the lower triangle is computed.
    FPA_DEVICE bool is_wanted() const
    {
        const side(&sides)[2] = launch.sides;
        const uint32_t row = first / plane_rows(&sides[1]) % sides[0].padded;
        const uint32_t col = first % sides[1].padded;
        return col + Cells > sides[1].padded ||
               Entry(launch.of, sides[0].first + row, sides[1].first + col).is_wanted();
    }

    // Shared memory is [pair of primes][cell], with both residues in a word. Each row's quads are permuted, so that the
    // lanes of a quarter warp read different banks.
    static FPA_DEVICE uint32_t *residues(uint32_t pair, uint32_t quad)
    {
        return ptx::shared_memory() + pair * Cells + 4 * (quad ^ 2 * (pair % 4));
    }

    // The residues that it leaves unset meet zeros in the table, or belong to no cell.
    FPA_DEVICE void load_residues() const
    {
        const uint32_t quad = ptx::thread_index() % (Cells / 4);
        if (first + 4 * quad >= cells) return;
        FPA_UNROLL_TWICE
        for (uint32_t pair = ptx::thread_index() / (Cells / 4); 2 * pair < launch.prime_count;
             pair += 32 * launch.of.warps / (Cells / 4)) {
            ptx::Quad both = weigh(launch, 2 * pair, first + 4 * quad);
            const ptx::Quad second = weigh(launch, lesser(2 * pair + 1, launch.prime_count - 1), first + 4 * quad);
            FPA_UNROLL
            for (int i = 0; i < 4; i++) both.word[i] += second.word[i] << 16;
            ptx::store_quad(residues(pair, quad), both);
        }
    }

    // One warp computes a block of chunks, which `cofactors` has started, and starts its next. Lane (g, t) ends with
    // the eight byte columns of chunk t, for cells 4 g to 4 g + 3 of each half of the tile. Those are rows g and g + 8
    // of two matrices.
    FPA_DEVICE void rebuild(Fragments &cofactors, uint32_t block) const
    {
        const uint32_t g = warp_lane() / 4;
        const uint32_t t = warp_lane() % 4;
        uint32_t sums[2 * HALVES][4][4] = {};
        cofactors.run([&](const ptx::Quad(&columns)[2], uint32_t step) {
            FPA_UNROLL
            for (int half = 0; half < HALVES; half++) {
                const ptx::Quad rows[2] = {ptx::load_quad(residues(8 * step + t, 8 * half + g)),
                                           ptx::load_quad(residues(8 * step + 4 + t, 8 * half + g))};
                FPA_UNROLL
                for (int i = 0; i < 8; i++) {
                    const int m = i / 4;
                    tensor::multiply_bytes(
                        sums[2 * half + m][i % 4],
                        {rows[0].word[2 * m], rows[0].word[2 * m + 1], rows[1].word[2 * m], rows[1].word[2 * m + 1]},
                        {columns[0].word[i % 4], columns[1].word[i % 4]});
                }
            }
        });
        if (block + launch.of.warps < chunk_blocks(&launch)) cofactors.start(block + launch.of.warps);

        const uint32_t chunk = CHUNKS_AT_ONCE * block + t;
        FPA_UNROLL
        for (int half = 0; half < HALVES; half++) {
            ptx::Quad words[CHUNK_WORDS];
            FPA_UNROLL
            for (int i = 0; i < 4; i++) {
                const uint32_t(&c)[4][4] = sums[2 * half + i / 2];
                uint64_t low = 0;
                uint64_t high = 0;
                FPA_UNROLL
                for (int byte = 0; byte < 4; byte++) {
                    low += uint64_t(c[byte / 2][i % 2 * 2 + byte % 2]) << 8 * byte;
                    high += uint64_t(c[2 + byte / 2][i % 2 * 2 + byte % 2]) << 8 * byte;
                }
                high += low >> 32;
                words[0].word[i] = uint32_t(low);
                words[1].word[i] = uint32_t(high);
                words[2].word[i] = uint32_t(high >> 32);
            }
            const uint32_t cell = first + 32 * half + 4 * g;
            if (chunk >= launch.chunks || cell >= cells) continue;
            FPA_UNROLL
            for (int k = 0; k < CHUNK_WORDS; k++) {
                const uint32_t word = k < 2 ? 2 * chunk + k : 2 * launch.chunks + chunk;
                ptx::store_quad(launch.rebuilt + uint64_t(word) * cells + cell, words[k]);
            }
        }
    }

    const multimodular_launch &launch;
    const uint32_t first, cells;
};

// The kernel: one block for each tile.
template <int Cells>
FPA_DEVICE void from_residues(const multimodular_launch &launch)
{
    Rebuilder<Cells>(launch).run();
}

} // namespace fpa::matrix
