// Fixed-point numbers whose length is known only at run time. They stay in memory, and a whole warp works on one, 32
// words at a time. Sums and multimodular products build their totals in them. reduce/entry.cuh defines positions.
#pragma once

#include "real/real.cuh"

namespace fpa::matrix {

// A mask of the lowest `count` bits. The count is clamped to [0, 32].
FPA_DEVICE uint32_t lowest_bits(int64_t count)
{
    return ptx::low_mask(uint32_t(lesser<int64_t>(greater<int64_t>(count, 0), 32)));
}

// A read-only view of an unsigned integer: `count` 32-bit words with a stride of `Apart`, lowest first. Indexing
// outside them gives 0.
template <int Apart>
struct Words {
    const uint32_t *lowest;
    int count;

    FPA_DEVICE uint32_t operator[](int i) const { return uint32_t(i) < uint32_t(count) ? lowest[Apart * i] : 0; }

    // Clamps a bit index to an int for which bits_from gives the same.
    FPA_DEVICE int clamped(int64_t bit) const { return int(lesser<int64_t>(greater<int64_t>(bit, -32), 32 * count)); }

    // The 32 bits from index `bit` up. The index may be negative.
    FPA_DEVICE uint32_t bits_from(int bit) const
    {
        return ptx::funnel_right((*this)[bit >> 5], (*this)[(bit >> 5) + 1], uint32_t(bit));
    }

    // Whether any bit from `first` to `end` - 1 differs from `pattern`, repeated in every word. The whole warp calls
    // it.
    FPA_DEVICE bool differs(int first, int end, uint32_t pattern = 0) const
    {
        uint32_t found = 0;
        for (int i = first / 32 + int(warp_lane()); 32 * i < end; i += 32)
            found |= (lowest[Apart * i] ^ pattern) & real::bits_under(end, i) & ~real::bits_under(first, i);
        return ptx::any(found != 0);
    }

    // The length in bits, or 0 for zero. The whole warp calls it.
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

// A signed number in carry-save form, in shared memory: column c is a signed 64-bit multiple of the bit at position
// base + 32 c. The caller ensures that the value fits 32 * count bits of two's complement. The whole warp calls every
// method.
struct Total {
    int64_t *columns;
    int count;
    int64_t base;

    // Sets each column c to make(c), from the top down. make(c) may read the old values of column c and lower ones.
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

    // Adds x, or subtracts it if `negative`. x's lowest bit is at position `bottom`. Only its bits from column `first`
    // up to, but excluding, position `ceiling` are taken. Returns whether x has a set bit under that column.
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

    // Propagates the carries, and replaces the value with its magnitude, one word in each column. Returns whether it
    // was negative.
    FPA_DEVICE bool take_size() const
    {
        carry(1);
        const bool negative = columns[count - 1] >> 31 != 0;
        ptx::sync_warp();
        if (negative) carry(-1);
        return negative;
    }

    // The magnitude. It is valid only after take_size.
    FPA_DEVICE Words<2> size() const { return {reinterpret_cast<const uint32_t *>(columns), count}; }

private:
    // Multiplies by `sign` and propagates the carries, which leaves one word of two's complement in each column.
    FPA_DEVICE void carry(int sign) const
    {
        int64_t entering = 0; // the carry into the next 32 columns, in lane 0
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

} // namespace fpa::matrix
