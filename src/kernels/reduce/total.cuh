// Fixed-point numbers of any length in memory, which a whole warp works on, a word to a lane.
#pragma once

#include "real/real.cuh"

namespace fpa::matrix {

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

} // namespace fpa::matrix
