// Reading and writing huge integers a quad (128 bits) at a time, and the mapping of threads to quads in the linear-time
// kernels. abi/huge.h defines the operands. Nothing here communicates between threads.
//
// In huge/, a function whose one argument is `launch` is the whole body of a kernel, and gpu/huge/ launches it.
#pragma once

#include "abi/huge.h"
#include "warp/limbs.cuh"

namespace fpa::huge {

using ptx::Quad;

struct Terms {
    Quad first, second;
};

FPA_DEVICE uint64_t quads_of(uint64_t bits)
{
    return (bits + 127) / 128;
}

FPA_DEVICE uint64_t low_half(const Quad &x)
{
    return join(x.word[1], x.word[0]);
}

FPA_DEVICE Quad make_quad(uint64_t high, uint64_t low)
{
    return {{uint32_t(low), uint32_t(low >> 32), uint32_t(high), uint32_t(high >> 32)}};
}

// Clears the bits of x from `kept` on, which may be any number. Returns whether that changed it.
FPA_DEVICE bool cut(Quad &x, int64_t kept)
{
    const int bits = int(greater<int64_t>(lesser<int64_t>(kept, 128), 0));
    uint32_t lost = 0;
    FPA_UNROLL
    for (int k = 0; k < 4; k++) {
        const uint32_t mask = ptx::low_mask(uint32_t(greater(bits - 32 * k, 0)));
        lost |= x.word[k] & ~mask;
        x.word[k] &= mask;
    }
    return lost != 0;
}

FPA_DEVICE void raise_overflow(const number &x)
{
    if (x.flags && !(*x.flags & OVERFLOWED)) ptx::atomic_or(x.flags, OVERFLOWED);
}

// One element of a source, with its shift and its gate applied. Any index may be read, and gives zero outside the
// number, as does a negative index that has wrapped round.
class Reader {
public:
    FPA_DEVICE Reader(const number &x, uint64_t element)
        : words(x.words + int64_t(element) * x.step), lifted(x.lifted), quads(x.words ? quads_of(x.bits) : 0),
          constant(x.constant)
    {
        if (!x.gate) return;
        const ptx::Pair key = ptx::load_pair(x.gate + int64_t(element) * x.gate_step);
        const uint32_t outcome = key.word[0] % 2 ? IF_GREATER : key.word[0] | key.word[1] ? IF_LESS : IF_EQUAL;
        if (!(x.open & outcome)) quads = constant = 0;
    }

    FPA_DEVICE Quad operator[](uint64_t i) const
    {
        i -= lifted;
        return i < quads ? ptx::load_quad(words + 4 * i) : make_quad(0, i == 0 ? constant : 0);
    }

    // The 128 bits from bit `position` up. The position may be negative.
    FPA_DEVICE Quad bits_from(int64_t position) const
    {
        const Quad low = (*this)[uint64_t(position >> 7)];
        const Quad high = (*this)[uint64_t(position >> 7) + 1];
        uint32_t both[8];
        FPA_UNROLL
        for (int k = 0; k < 8; k++) both[k] = k < 4 ? low.word[k % 4] : high.word[k % 4];
        limbs::rotate_down_if<2>((position & 64) != 0, both);
        limbs::rotate_down_if<1>((position & 32) != 0, both);
        Quad x;
        FPA_UNROLL
        for (int k = 0; k < 4; k++) x.word[k] = ptx::funnel_right(both[k], both[k + 1], uint32_t(position));
        return x;
    }

    // Moves to entry i of a table of numbers of this width, which lie one after another from this one.
    FPA_DEVICE void select(uint32_t i) { words += 4 * quads * i; }

private:
    const uint32_t *words;
    uint64_t lifted, quads, constant;
};

// One element of a result. Any index may be written. Bits past the width are dropped, and raise the overflow flag if
// any is set.
class Writer {
public:
    FPA_DEVICE Writer(const number &result, uint64_t element) : x(result), words(x.words + int64_t(element) * x.step) {}

    FPA_DEVICE void put(uint64_t i, Quad quad) const
    {
        if (i >= x.bits / 128) {
            if (cut(quad, int64_t(x.bits - 128 * i))) raise_overflow(x);
            if (128 * i >= x.bits) return;
        }
        ptx::store_quad(words + 4 * i, quad);
    }

private:
    const number &x;
    uint32_t *words;
};

// A block takes one tile. Each warp takes ROWS consecutive *rows* of it, and a row is 32 quads, one for each lane, so
// that accesses coalesce.
constexpr int ROWS = TILE_QUADS / HUGE_THREADS;

// Tile `index` of an element.
struct Tile {
    uint32_t element, index;

    // `number` counts through the tiles of all elements, as a block's index does.
    FPA_DEVICE Tile(const sweep &launch, uint32_t number) : element(number / launch.tiles), index(number % launch.tiles)
    {
    }

    FPA_DEVICE uint64_t first() const { return uint64_t(index) * TILE_QUADS; }

    // This thread's quad in a row, counted from the tile's first and from the element's.
    static FPA_DEVICE uint32_t offset(int row) { return (ptx::thread_index() / 32 * ROWS + row) * 32 + warp_lane(); }
    FPA_DEVICE uint64_t quad(int row) const { return first() + offset(row); }
};

FPA_DEVICE uint64_t *shared_words()
{
    return reinterpret_cast<uint64_t *>(ptx::shared_memory());
}

} // namespace fpa::huge
