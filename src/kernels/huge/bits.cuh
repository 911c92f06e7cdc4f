// The operations on huge integers in which no quad of the result depends on another, and searches.
#pragma once

#include "abi/random.h"
#include "huge/number.cuh"

namespace huge {

// Stores what `make` gives for the index of each quad.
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

template <char Operator>
FPA_DEVICE void logic(const sweep &launch)
{
    const Tile tile(launch, ptx::block_index());
    const Reader a(launch.a, tile.element);
    const Reader b(launch.b, tile.element);
    fill_tile(launch, tile, [&](uint64_t i) { return combined<Operator>(a[i], b[i]); });
}

// The tiles cover a too, so that they see whatever of it moves past them.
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

// Raises r's low 64 bits to the key of a and b; or, if not `Highest`, to the complement of the position of the lowest
// bit in which they differ.
template <bool Highest>
FPA_DEVICE void search(const sweep &launch)
{
    const Tile tile(launch, ptx::block_index());
    const Reader a(launch.a, tile.element);
    const Reader b(launch.b, tile.element);
    Terms terms[ROWS];
    FPA_UNROLL
    for (int row = 0; row < ROWS; row++) terms[row] = {a[tile.quad(row)], b[tile.quad(row)]};

    // The word that this thread would report: its index in the tile, where it differs, and a's.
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

} // namespace huge
