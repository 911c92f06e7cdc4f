// Fixed-point numbers of any length in memory, which a whole warp works on, a word to a lane; and rounding them.
#pragma once

#include "element.cuh"

#include "matrix.h"

namespace matrix {

constexpr int64_t BIAS = POSITION_BIAS;

// A word whose lowest bits are set: `count` of them, which may be any number.
FPA_DEVICE uint32_t lowest_bits(int64_t count)
{
    return ptx::low_mask(uint32_t(lesser<int64_t>(greater<int64_t>(count, 0), 32)));
}

// A natural number: `count` words, `Apart` words apart.
template <int Apart>
struct Words {
    const uint32_t *lowest;
    int count;

    FPA_DEVICE uint32_t operator[](int i) const { return uint32_t(i) < uint32_t(count) ? lowest[Apart * i] : 0; }

    FPA_DEVICE int clamped(int64_t bit) const { return int(lesser<int64_t>(greater<int64_t>(bit, -32), 32 * count)); }

    FPA_DEVICE uint32_t bits_from(int bit) const
    {
        return ptx::funnel_right((*this)[bit >> 5], (*this)[(bit >> 5) + 1], uint32_t(bit));
    }

    // Whether any bit from `first` to `end` - 1 differs from those of `pattern`. The whole warp calls these two.
    FPA_DEVICE bool differs(int first, int end, uint32_t pattern = 0) const
    {
        uint32_t found = 0;
        for (int i = first / 32 + int(warp_lane()); 32 * i < end; i += 32)
            found |= (lowest[Apart * i] ^ pattern) & real::bits_under(end, i) & ~real::bits_under(first, i);
        return ptx::any(found != 0);
    }

    FPA_DEVICE int length() const
    {
        for (int first = count - 32; first > -32; first -= 32) {
            const uint32_t used = ptx::ballot((*this)[first + int(warp_lane())] != 0);
            const int top = first + 31 - ptx::leading_zeros(used);
            if (used) return 32 * top + 32 - ptx::leading_zeros((*this)[top]);
        }
        return 0;
    }
};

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

// The sum of signed columns in shared memory, 32 bits apart from position `base` up. It is known to fit them.
struct Total {
    int64_t *columns;
    int count;
    int64_t base;

    // Sets each column to what `make` gives for its index, from the top down. That may read those under it.
    template <class Make>
    FPA_DEVICE void set(Make make) const
    {
        for (int c = count - 1 - int(warp_lane()); c + int(warp_lane()) >= 0; c -= 32) {
            const int64_t column = c >= 0 ? make(c) : 0;
            ptx::sync_warp();
            if (c >= 0) columns[c] = column;
        }
        ptx::sync_warp();
    }

    FPA_DEVICE void clear() const
    {
        set([](int /*c*/) { return int64_t(0); });
    }

    // Adds the bits of a number that lie from column `first` up to position `ceiling`. Returns whether it has any under
    // those.
    template <int Apart>
    FPA_DEVICE bool add(Words<Apart> x, int64_t bottom, bool negative, int first, int64_t ceiling) const
    {
        for (int c = first + int(warp_lane()); c < count; c += 32) {
            const int64_t word = x.bits_from(x.clamped(base - bottom + 32 * c)) & lowest_bits(ceiling - base - 32 * c);
            columns[c] += negative ? -word : word;
        }
        ptx::sync_warp();
        return x.differs(0, x.clamped(base - bottom + 32 * first));
    }

    // Makes the columns the words of the sum's size. Returns whether it was negative.
    FPA_DEVICE bool take_size() const
    {
        carry(1);
        const bool negative = columns[count - 1] >> 31 != 0;
        ptx::sync_warp();
        if (negative) carry(-1);
        return negative;
    }

    // After that.
    FPA_DEVICE Words<2> size() const { return {reinterpret_cast<const uint32_t *>(columns), count}; }

private:
    // Multiplies by `sign`, and leaves words in two's complement.
    FPA_DEVICE void carry(int sign) const
    {
        int64_t entering = 0; // in lane 0
        for (int c = int(warp_lane()); c - int(warp_lane()) < count; c += 32) {
            int64_t column = c < count ? sign * columns[c] + entering : 0;
            entering = 0;
            for (int32_t high = 0; high = c < count - 1 ? int32_t(column >> 32) : 0, ptx::any(high != 0);) {
                const int32_t arrived = int32_t(ptx::shuffle(uint32_t(high), warp_lane() - 1, 32));
                column = int64_t(uint32_t(column)) + (warp_lane() > 0 ? arrived : 0);
                entering += warp_lane() > 0 ? 0 : arrived;
            }
            if (c < count) columns[c] = uint32_t(column);
        }
        ptx::sync_warp();
    }
};

// One element of a reduction's result.
class Entry {
public:
    const reduction_header &of;
    const uint64_t row, col;

    FPA_DEVICE Entry(const reduction_header &header, uint64_t i, uint64_t j) : of(header), row(i), col(j) {}
    FPA_DEVICE Entry(const reduction_header &header, uint64_t index)
        : Entry(header, index / header.cols, index % header.cols)
    {
    }

    FPA_DEVICE bool is_wanted() const { return int64_t(col - row) <= of.diagonal; }

    // Where an operand's first term is, and how far from there another.
    FPA_DEVICE int64_t start(const lattice &x) const { return int64_t(row) * x.row_step + int64_t(col) * x.col_step; }
    FPA_DEVICE int64_t offset(const lattice &x, uint64_t term) const
    {
        if (of.run == 0) return int64_t(term) * x.steps[1];
        return int64_t(term / of.run) * x.steps[0] + int64_t(term % of.run) * x.steps[1];
    }

    FPA_DEVICE Stored term(const lattice &x, uint64_t t) const { return {x.place, start(x) + offset(x, t)}; }
    FPA_DEVICE Stored addend() const { return {of.r.place, start(of.r)}; }

    FPA_DEVICE void raise(uint32_t flags) const
    {
        if (warp_lane() == 0 && (flags & ~*of.header.flags)) ptx::atomic_or(of.header.flags, flags);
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
        const special_sum sum = judge_terms(kinds, length == 0, of.header.mode);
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

FPA_DEVICE uint32_t warp_of_block()
{
    return ptx::thread_index() / 32;
}

} // namespace matrix
