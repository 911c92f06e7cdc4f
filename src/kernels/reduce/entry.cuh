// What all reduction kernels share: addressing the terms of an *entry*, which is one element of the result, Ziv's test
// on its total, and rounding and storing it. See docs/internals/matrix-algorithms.md, "Sums and dots".
//
// A bit's *position* is its exponent of two plus BIAS. Positions are positive, so 0 can mean "none".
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

// A float that is read in place, in device memory.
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

    // A regular float is its significand, as an integer, times 2^bottom. Its magnitude is under 2^top. Both are
    // positions.
    FPA_DEVICE int64_t bottom() const { return top() - 32 * significand.count; }
    FPA_DEVICE int64_t top() const { return BIAS + exponent; }
};

// A tag that passes Tabled to a constructor.
template <bool Tabled>
struct Addressing {
};

// One element of a reduction's result. The whole warp calls raise, decides and store, with the same arguments.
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

    // False for an entry above the diagonal, if only the lower triangle is computed.
    FPA_DEVICE bool is_wanted() const { return int64_t(col - row) <= of.diagonal; }

    // The index of this entry's first term in x's storage, and the offset from there to term number `term`.
    FPA_DEVICE int64_t start(const lattice &x) const
    {
        if (tabled) return x.row_offsets[row] + int64_t(col) * x.col_step;
        return int64_t(row) * x.row_step + int64_t(col) * x.col_step;
    }
    FPA_DEVICE int64_t offset(const lattice &x, uint64_t term) const
    {
        if (of.run == 0) return int64_t(term) * x.steps[1];
        if (tabled) return x.run_offsets[term / of.run] + int64_t(term % of.run) * x.steps[1];
        return int64_t(term / of.run) * x.steps[0] + int64_t(term % of.run) * x.steps[1];
    }

    FPA_DEVICE Stored term(const lattice &x, uint64_t t) const { return {x.place, start(x) + offset(x, t)}; }
    FPA_DEVICE Stored addend() const { return {of.r.place, start(of.r)}; } // the result's old value

    FPA_DEVICE void note_rare(uint32_t rare) const
    {
        uint32_t *word = of.header.flags + RARE_WORD;
        if (warp_lane() == 0 && (rare & ~*word)) ptx::atomic_or(word, rare);
    }

    // The index of the round bit in an integer of `length` bits.
    FPA_DEVICE int round_bit(int length) const { return length - of.header.prec - 1; }

    // Ziv's test: whether every value within 2^error_bits of the magnitude `size`, of `length` bits, rounds as `size`
    // does, and inexactly. It passes if the bits from error_bits up to the round bit are neither all zeros nor all
    // ones.
    FPA_DEVICE bool decides(Words<2> size, int length, int error_bits) const
    {
        const int end = round_bit(length);
        return end >= error_bits + 2 && size.differs(error_bits, end) && size.differs(error_bits, end, ONES);
    }

    // Rounds the sum, stores it and reports its flags. `kinds` is the set of term_bit of all the terms. The regular
    // terms add up to total.size(), of `length` bits, with the sign `negative`. Each lane holds `Limbs` limbs of the
    // result.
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
