// The first and last passes of a huge product. split_pass splits a factor into *pieces* of piece_bits bits, which are
// the coefficients of a polynomial, and starts its NTT. join_pass ends the inverse NTT, and propagates carries to turn
// the coefficients back into words. huge/transform.cuh has the passes themselves, and
// docs/internals/huge-algorithms.md, "Products", the method.
//
// Here a *group* is GROUP_PIECES = 32 consecutive coefficients, which span exactly piece_bits words. Its *spill* is the
// carry out of those words.
#pragma once

#include "huge/transform.cuh"

namespace fpa::huge {

// The element whose NTT a block works on, and the index of the piece in the block's first row and column. That index
// can be negative in the first segment of an overlap-save product, where such pieces are zero.
struct Segment {
    uint32_t element;
    int64_t first_piece;

    template <class Outer>
    FPA_DEVICE explicit Segment(const Outer &outer)
        : element(outer.run / outer.launch.segments),
          first_piece(int64_t(outer.run % outer.launch.segments * outer.launch.advance - outer.launch.overlap +
                              outer.first_column))
    {
    }
};

template <int Bits>
FPA_DEVICE void split_pass(const pass &launch)
{
    const OuterPass<Bits, true> outer(launch);
    const Segment segment(outer);
    const uint32_t *words = launch.x.words + segment.element * launch.x.step;
    const uint64_t count = 4 * quads_of(launch.x.bits);
    outer.forward([&](uint32_t row, uint32_t column) -> uint64_t {
        const uint32_t bit = column * launch.piece_bits; // rows and blocks start at whole words
        const uint64_t i = uint64_t(segment.first_piece / 32 * launch.piece_bits) + bit / 32 +
                           uint64_t(row) * (launch.stride / 32 * launch.piece_bits);
        const uint32_t low = i < count ? words[i] : 0;
        const uint32_t high = i + 1 < count ? words[i + 1] : 0;
        return ptx::funnel_right(low, high, bit) & ptx::low_mask(launch.piece_bits);
    });
}

// For one thread: sums a group's coefficients, each shifted `bits` further left than the one before. Replaces the first
// `bits` of them with the 32-bit words of that sum, one in each, and returns the spill.
FPA_DEVICE uint64_t carry_through(uint64_t *group, uint32_t bits)
{
    const uint32_t mask = ptx::low_mask(bits);
    uint64_t *next = group;
    uint64_t carry = 0;
    uint32_t word = 0;
    uint32_t filled = 0;
    FPA_UNROLL
    for (int i = 0; i < GROUP_PIECES; i++) {
        const uint64_t low = carry + (uint32_t(group[i]) & mask);
        const uint64_t piece = uint64_t(uint32_t(low) & mask) << filled;
        carry = (group[i] >> bits) + (low >> bits);
        word |= uint32_t(piece);
        filled += bits;
        if (filled < 32) continue;
        *next++ = word;
        word = uint32_t(piece >> 32);
        filled -= 32;
    }
    return carry;
}

// Stores each group's words in the product x, and its spill in launch.spills, for huge/sum.cuh to add. Groups in a
// segment's overlap are dropped, as overlap-save requires. Set bits past x's last quad raise its overflow flag.
template <int Bits>
FPA_DEVICE void join_pass(const pass &launch)
{
    using Outer = OuterPass<Bits, true>;
    constexpr uint32_t ROW_GROUPS = Outer::COLUMNS / GROUP_PIECES;
    constexpr uint32_t GROUPS = Outer::ROWS * ROW_GROUPS;
    const Outer outer(launch);
    outer.back([](uint64_t value, uint32_t row, uint32_t column) { Outer::held(row, column) = value; });
    ptx::sync_block();

    const Segment segment(outer);
    const uint32_t bits = launch.piece_bits;
    const uint64_t count = 4 * quads_of(launch.x.bits);
    const auto held = [](uint32_t g) { return &Outer::held(g / ROW_GROUPS, g % ROW_GROUPS * GROUP_PIECES); };
    const auto offset = [&](uint32_t g) { return g / ROW_GROUPS * (launch.stride / GROUP_PIECES) + g % ROW_GROUPS; };
    const auto is_own = [&](uint32_t g) {
        return offset(g) + outer.first_column / GROUP_PIECES >= uint32_t(launch.overlap / GROUP_PIECES);
    };
    const int64_t first_group = segment.first_piece / GROUP_PIECES;
    bool lost = false;

    if (const uint32_t g = ptx::thread_index(); g < GROUPS && is_own(g)) {
        const uint64_t group = uint64_t(first_group + offset(g));
        const uint64_t spill = carry_through(held(g), bits);
        launch.spills[segment.element * (launch.segments * launch.advance / GROUP_PIECES) + group] = spill;
        lost = spill != 0 && (group + 1) * bits >= count;
    }
    ptx::sync_block();

    uint32_t *words = launch.x.words + segment.element * launch.x.step;
    FPA_UNROLL
    for (uint32_t turn = 0; turn < GROUPS / HUGE_WARPS; turn++) {
        const uint32_t g = turn * HUGE_WARPS + ptx::thread_index() % HUGE_THREADS / 32;
        const uint64_t i = uint64_t(first_group * bits + warp_lane()) + uint64_t(offset(g)) * bits;
        if (warp_lane() >= bits || !is_own(g)) continue;
        const uint32_t word = uint32_t(held(g)[warp_lane()]);
        if (i < count) words[i] = word;
        lost |= i >= count && word != 0;
    }
    if (lost) raise_overflow(launch.x);
}

} // namespace fpa::huge
