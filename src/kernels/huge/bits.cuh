// The kernels on huge integers that need no carries: logic, shifts, table lookup, random numbers, and the search for
// the highest or lowest bit in which two numbers differ. A block takes one tile of one element (huge/number.cuh).
#pragma once

#include "abi/random.h"
#include "huge/number.cuh"

namespace fpa::huge {

// Stores make(i) in quad i of the result, for each of this thread's quads of the tile. It makes all before storing any.
template <class Make>
FPA_DEVICE void fill_tile(const sweep &launch, Tile tile, Make make)
{
    Quad quads[ROWS];
    FPA_UNROLL
    for (int row = 0; row < ROWS; row++) quads[row] = make(tile.quad(row));
    const Writer r(launch.r, tile.element);
    FPA_UNROLL
    for (int row = 0; row < ROWS; row++) r.put(tile.quad(row), quads[row]);
}

template <char Operator>
FPA_DEVICE Quad combined(Quad x, const Quad &y)
{
    FPA_UNROLL
    for (int k = 0; k < 4; k++) {
        const uint32_t both = x.word[k] & y.word[k];
        x.word[k] = Operator == '&' ? both : (x.word[k] ^ y.word[k]) | (Operator == '|' ? both : 0);
    }
    return x;
}

// r = a & b, a | b or a ^ b, as `Operator` is '&', '|' or '^'.
template <char Operator>
FPA_DEVICE void logic(const sweep &launch)
{
    const Tile tile(launch, ptx::block_index());
    const Reader a(launch.a, tile.element);
    const Reader b(launch.b, tile.element);
    fill_tile(launch, tile, [&](uint64_t i) { return combined<Operator>(a[i], b[i]); });
}

// r = a shifted left by launch.distance, or right if that is negative. If r reports overflow, the tiles cover all of a
// too, and each checks whether its bits of a land past r's width.
FPA_DEVICE void shift(const sweep &launch)
{
    const Tile tile(launch, ptx::block_index());
    const Reader a(launch.a, tile.element);
    const distance by = launch.distance;
    const int64_t left =
        by.base + by.factor * int64_t((low_half(Reader(launch.b, tile.element)[0]) + by.bias) >> by.down);
    fill_tile(launch, tile, [&](uint64_t i) { return a.bits_from(int64_t(128 * i) - left); });

    const int64_t fitting = int64_t(launch.r.bits) - left;
    for (int row = 0; launch.r.flags && row < ROWS; row++) {
        const int64_t kept = fitting - int64_t(128 * tile.quad(row));
        Quad quad = kept < 128 ? a[tile.quad(row)] : Quad{};
        if (cut(quad, kept)) raise_overflow(launch.r);
    }
}

// r = an entry of the table that starts at a, for windowed powers. Its index is the bits of b that launch.digit names.
FPA_DEVICE void look_up(const sweep &launch)
{
    const Tile tile(launch, ptx::block_index());
    const Quad digit = Reader(launch.b, tile.element).bits_from(int64_t(launch.digit.position));
    Reader a(launch.a, tile.element);
    a.select(digit.word[0] & ptx::low_mask(launch.digit.bits));
    fill_tile(launch, tile, [&](uint64_t i) { return a[i]; });
}

FPA_DEVICE void urandom(const sweep &launch)
{
    const Tile tile(launch, ptx::block_index());
    const auto word = [&](uint64_t i) {
        return random_word(launch.random.seed, launch.random.first_element + tile.element, i);
    };
    fill_tile(launch, tile, [&](uint64_t i) { return make_quad(word(2 * i + 1), word(2 * i)); });
}

// With `Highest`, finds the key (abi/huge.h) that compares a with b. Otherwise it finds the complement of the position
// of the lowest bit in which they differ. Each warp that sees a difference updates the low 64 bits of r by an atomic
// maximum, so the host first sets r to the result for equal numbers.
template <bool Highest>
FPA_DEVICE void search(const sweep &launch)
{
    const Tile tile(launch, ptx::block_index());
    const Reader a(launch.a, tile.element);
    const Reader b(launch.b, tile.element);
    Terms terms[ROWS];
    FPA_UNROLL
    for (int row = 0; row < ROWS; row++) terms[row] = {a[tile.quad(row)], b[tile.quad(row)]};

    // This thread's highest or lowest word that differs: its index in the tile, the bits that differ, and a's word.
    uint32_t index = 0;
    uint32_t differing = 0;
    uint32_t own = 0;
    FPA_UNROLL
    for (int turn = 0; turn < 4 * ROWS; turn++) {
        const int i = Highest ? turn : 4 * ROWS - 1 - turn;
        const Terms &both = terms[i / 4];
        if (both.first.word[i % 4] == both.second.word[i % 4]) continue;
        index = 4 * Tile::offset(i / 4) + i % 4;
        own = both.first.word[i % 4];
        differing = own ^ both.second.word[i % 4];
    }
    const uint32_t rank = !differing ? 0 : Highest ? index + 1 : ~index;
    uint32_t best = rank;
    FPA_UNROLL
    for (uint32_t distance = 1; distance < 32; distance *= 2)
        best = greater(best, ptx::shuffle(best, warp_lane() ^ distance, 32));
    if (!differing || rank != best) return;

    const int bit = Highest ? 31 - ptx::leading_zeros(differing) : ptx::trailing_zeros(differing);
    const uint64_t position = 128 * tile.first() + 32 * index + uint32_t(bit);
    ptx::atomic_max(reinterpret_cast<uint64_t *>(launch.r.words + tile.element * launch.r.step),
                    Highest ? 2 * (position + 1) + (own >> bit & 1) : ~position);
}

} // namespace fpa::huge
