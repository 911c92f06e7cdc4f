// Converts the factors of a multimodular matrix product to planes of int8 residues. An element's bytes times a table of
// powers of 256 is one product on the tensor cores. See docs/internals/matrix-algorithms.md, "Multimodular products".
#pragma once

#include "reduce/multimodular_survey.cuh"
#include "reduce/multimodular_tables.cuh"
#include "warp/byte_product.cuh"

namespace fpa::matrix {

// One step of the element at `index` of a side's planes: 32 bytes of its piece, in fixed point under its line's top.
// Padding and special elements are 0.
FPA_DEVICE void cut_step(uint32_t (&words)[8], const multimodular_launch &launch, uint32_t which, uint32_t index,
                         uint32_t step)
{
    const side &s = launch.sides[which];
    const uint32_t row = index / launch.padded_terms;
    const uint32_t term = index - row * launch.padded_terms;
    const uint32_t piece = s.pieces > 1 ? row / s.padded : 0;
    const uint32_t line = row - piece * s.padded;
    FPA_UNROLL
    for (int i = 0; i < 8; i++) words[i] = 0;
    if (line >= s.count || term >= launch.term_count) return;

    const uint64_t k = launch.first_term + term;
    const Stored x = factor(launch.of, which, s.first + line, k);
    const int64_t unit = BIAS + launch.lines[s.first + line + which * launch.of.rows].top - side_width(&s);
    const int64_t bit = unit + piece * s.piece_bits + 256 * step - (x.bottom() + scaling(launch, which, k));
    if (!x.is_regular()) return;
    x.read(words, bit);
    FPA_UNROLL
    for (int i = 0; i < 8; i++)
        words[i] = (words[i] & real::bits_under(int(s.piece_bits - 256 * step), i)) ^ (0 - x.negative);
    if (step == s.steps - 1) words[7] = (words[7] & 0xffffff) | x.negative << 24;
}

// Splits four centred residues r, in the low halves of the words, into the bytes of the three planes: x0, x1 and
// x0 - x1, where r = 128 x1 + x0. x0 is from 0 to 127 if r >= 0, and otherwise from -128 to -1. So x0 and x1 never have
// opposite signs, and their difference fits a byte.
FPA_DEVICE void split_residues(uint32_t (&planes)[PLANES], const uint32_t (&r)[4])
{
    constexpr uint32_t SIGNS = 0x80808080;
    const uint32_t pairs[2] = {ptx::permute(r[0], r[1], 0x5410), ptx::permute(r[2], r[3], 0x5410)};
    const uint32_t low = ptx::permute(pairs[0], pairs[1], 0x6420) & ~SIGNS;
    const uint32_t floors = ptx::permute(2 * pairs[0], 2 * pairs[1], 0x7531); // of r / 128
    const uint32_t signs = floors & SIGNS;
    const uint32_t high = (floors & ~SIGNS) + (signs >> 7); // x1, plus 128 if r < 0
    planes[0] = low | signs;
    planes[1] = high ^ signs;
    planes[2] = ((low | SIGNS) - high) ^ SIGNS;
}

// One warp's product of the tile's elements with the powers for a step of primes, which `powers` has started. It starts
// the warp's next step. Rows g and g + 8 of a matrix are the low and high bytes of one prime's powers, and a lane ends
// with 16 neighbouring elements for each of two primes. They go to `first` in the first plane, whose size is `plane`.
template <bool Long>
FPA_DEVICE void convert_tile(const multimodular_launch &launch, Fragments &powers, uint32_t prime_step, int8_t *first,
                             uint32_t plane)
{
    uint32_t primes[2];
    uint32_t reciprocals[2];
    FPA_UNROLL
    for (int half = 0; half < 2; half++) {
        const prime &p =
            launch.primes[lesser(STEP_PRIMES * prime_step + 8 * half + warp_lane() / 4, launch.prime_count - 1)];
        primes[half] = p.value;
        reciprocals[half] = p.reciprocal;
    }
    uint32_t sums[2][8][4] = {};
    const uint32_t *elements = ptx::shared_memory() + 2 * warp_lane();
    powers.run([&](const ptx::Quad(&rows)[2], uint32_t /*step*/) {
        FPA_UNROLL
        for (int j = 0; j < 8; j++) {
            const ptx::Pair columns = ptx::load_pair(elements + 64 * j);
            tensor::multiply_bytes(sums[0][j], rows[0].word, columns.word);
            tensor::multiply_bytes(sums[1][j], rows[1].word, columns.word);
        }
        elements += STEP_PITCH;
    });
    if (prime_step + launch.of.warps < prime_steps(&launch)) powers.start(prime_step + launch.of.warps);

    FPA_UNROLL
    for (int half = 0; half < 2; half++) {
        const uint32_t index = STEP_PRIMES * prime_step + 8 * half + warp_lane() / 4;
        if (index >= launch.prime_count) continue;
        const uint32_t p = primes[half];
        const uint32_t reciprocal = reciprocals[half];
        ptx::Quad bytes[PLANES];
        FPA_UNROLL
        for (int q = 0; q < 4; q++) {
            uint32_t centred[4];
            FPA_UNROLL
            for (int i = 0; i < 4; i++) {
                const uint32_t(&c)[4] = sums[half][2 * q + i / 2];
                const uint32_t high = Long ? nearly_reduced(c[2 + i % 2], p, reciprocal) : c[2 + i % 2];
                centred[i] = reduced(c[i % 2] + 256 * high + p / 2, p, reciprocal) - p / 2;
            }
            uint32_t words[PLANES];
            split_residues(words, centred);
            FPA_UNROLL
            for (int k = 0; k < PLANES; k++) bytes[k].word[q] = words[k];
        }
        int8_t *to = first + uint64_t(PLANES * index) * plane + 16 * (warp_lane() % 4);
        FPA_UNROLL
        for (int k = 0; k < PLANES; k++)
            ptx::store_quad(reinterpret_cast<uint32_t *>(to + k * uint64_t(plane)), bytes[k]);
    }
}

// The kernel: one block for each tile. `Long` is needed for more than MOST_SHORT_STEPS steps.
//
// Shared memory is [step][slot][word]. Element 16 t + 2 j + i has slot 8 j + 2 t + i, which is column 2 t + i of
// matrix j.
template <bool Long>
FPA_DEVICE void to_residues(const multimodular_launch &launch)
{
    const uint32_t tile = launch.first_tile + ptx::block_index();
    const uint32_t tiles_of_a = plane_rows(launch.sides) * launch.padded_terms / TILE;
    const uint32_t which = tile >= tiles_of_a;
    const uint32_t first = (tile - which * tiles_of_a) * TILE;
    const side &s = launch.sides[which];
    const uint32_t warp = uniform_warp();
    Fragments powers(s.powers, s.steps);
    if (warp < prime_steps(&launch)) powers.start(warp);
    for (uint32_t i = ptx::thread_index(); i < TILE * s.steps; i += 32 * launch.of.warps) {
        const uint32_t element = i / s.steps;
        const uint32_t step = i - element * s.steps;
        uint32_t words[8];
        cut_step(words, launch, which, first + element, step);
        const uint32_t slot = element % 16 / 2 * 8 + element / 16 * 2 + element % 2;
        uint32_t *to = ptx::shared_memory() + step * STEP_PITCH + 8 * slot;
        ptx::store_quad(to, {{words[0], words[1], words[2], words[3]}});
        ptx::store_quad(to + 4, {{words[4], words[5], words[6], words[7]}});
    }
    ptx::sync_block();
    FPA_ROLLED
    for (uint32_t step = warp; step < prime_steps(&launch); step += launch.of.warps)
        convert_tile<Long>(launch, powers, step, s.planes + first, plane_rows(&s) * launch.padded_terms);
}

} // namespace fpa::matrix
