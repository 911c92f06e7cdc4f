// The entries of a reduction: where their terms lie, and how their totals are rounded and stored.
#pragma once

#include "abi/matrix.h"
#include "launch/element.cuh"
#include "reduce/total.cuh"

namespace fpa::matrix {

constexpr int64_t BIAS = POSITION_BIAS;

FPA_DEVICE uint32_t warp_of_block()
{
    return ptx::thread_index() / 32;
}

FPA_DEVICE uint64_t warp_of_grid(const reduction_header &of)
{
    return uint64_t(ptx::block_index()) * of.warps + warp_of_block();
}

// A float where it lies.
struct Stored {
    Words<1> significand;
    int32_t exponent;
    uint32_t negative;

    FPA_DEVICE Stored(const place &at, int64_t i)
        : significand{static_cast<const uint32_t *>(at.values) + i * 4 * int64_t(at.quads), 4 * int(at.quads)},
          exponent(int32_t(at.headers[i]) >> 1), negative(at.headers[i] & 1)
    {
    }

    FPA_DEVICE bool is_regular() const { return exponent != EXPONENT_SPECIAL; }
    FPA_DEVICE uint32_t top_word() const { return significand.lowest[significand.count - 1]; }
    FPA_DEVICE uint32_t kind() const
    {
        return is_regular() ? uint32_t(KIND_REGULAR) : lesser<uint32_t>(STORED_KIND(top_word()), KIND_NAN);
    }

    // The position of its unit in the last word, and that which it is under.
    FPA_DEVICE int64_t bottom() const { return top() - 32 * significand.count; }
    FPA_DEVICE int64_t top() const { return BIAS + exponent; }
};

template <bool Tabled>
struct Addressing {
};

// One element of a reduction's result.
class Entry {
public:
    const reduction_header &of;
    const uint64_t row, col;
    const bool tabled; // see struct lattice; it is a constant once this is inlined

    FPA_DEVICE Entry(const reduction_header &header, uint64_t i, uint64_t j) : of(header), row(i), col(j), tabled(false)
    {
    }
    template <bool Tabled>
    FPA_DEVICE Entry(const reduction_header &header, uint64_t index, Addressing<Tabled>)
        : of(header), row(index / header.cols), col(index % header.cols), tabled(Tabled)
    {
    }

    FPA_DEVICE bool is_wanted() const { return int64_t(col - row) <= of.diagonal; }

    // Where an operand's first term is, and how far from there another.
    FPA_DEVICE int64_t start(const lattice &x) const
    {
        return (tabled ? x.row_offsets[row] : int64_t(row) * x.row_step) + int64_t(col) * x.col_step;
    }
    FPA_DEVICE int64_t offset(const lattice &x, uint64_t term) const
    {
        if (of.run == 0) return int64_t(term) * x.steps[1];
        const uint64_t run = term / of.run;
        return (tabled ? x.run_offsets[run] : int64_t(run) * x.steps[0]) + int64_t(term % of.run) * x.steps[1];
    }

    FPA_DEVICE Stored term(const lattice &x, uint64_t t) const { return {x.place, start(x) + offset(x, t)}; }
    FPA_DEVICE Stored addend() const { return {of.r.place, start(of.r)}; }

    FPA_DEVICE void note_rare(uint32_t rare) const
    {
        uint32_t *word = of.header.flags + RARE_WORD;
        if (warp_lane() == 0 && (rare & ~*word)) ptx::atomic_or(word, rare);
    }

    // The position of the round bit in a number of that length.
    FPA_DEVICE int round_bit(int length) const { return length - of.header.prec - 1; }

    // Whether all within 2^error_bits of a size round as it does, and none of them exactly.
    FPA_DEVICE bool decides(Words<2> size, int length, int error_bits) const
    {
        const int end = round_bit(length);
        return end >= error_bits + 2 && size.differs(error_bits, end) && size.differs(error_bits, end, ONES);
    }

    // Rounds and stores the sum of terms of those kinds, whose regular ones add up to a total's size, of that length,
    // and that sign. A lane has `Limbs` of the result.
    template <int Limbs>
    FPA_DEVICE void store(const Total &total, int length, bool negative, uint32_t kinds) const
    {
        using R = Layout<32, Limbs>;
        Element<R> e(of.header, 32 * of.warps);
        const special_sum sum = judge_terms(kinds, length == 0, of.header.mode, of.header.options);
        const bool regular = sum.kind == KIND_REGULAR;
        const int64_t exponent =
            lesser<int64_t>(greater<int64_t>(total.base + length - BIAS, EXPONENT_MIN - 3), EXPONENT_MAX + 1);
        Unrounded<R> x = {
            {{}, regular ? int32_t(exponent) : 0, regular ? negative : sum.negative, sum.kind, sum.ternary}, 0};
        if (regular) {
            const Words<2> size = total.size();
            FPA_UNROLL
            for (int i = 0; i < Limbs; i++)
                x.head.significand.limb[i] = size.bits_from(length - R::BITS + 32 * (slice::offset<R>() + i));
            if (length > R::BITS)
                x.tail = size.bits_from(length - R::BITS - 32) | size.differs(0, length - R::BITS - 32);
            if (sum.ternary != 0) e.flags |= INEXACT;
        }
        if (GroupOf<R>::is_top()) x.head.significand.top() |= TOP_BIT;
        ptx::sync_warp(); // all lanes have read the addend
        e.store(of.r.place, real::round<R>(e, x, {of.header.prec, of.header.mode}), start(of.r));
        e.report(of.header);
    }
};

} // namespace fpa::matrix
