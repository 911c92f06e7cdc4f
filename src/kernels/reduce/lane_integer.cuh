// A signed integer whose length is known only at run time, and that one lane works on alone. It stays in device memory,
// with its words a stride apart, so that the accesses of neighbouring lanes coalesce.
#pragma once

#include "real/real.cuh"

namespace fpa::matrix {

// It is stored in two's complement, and read as a sign and a magnitude.
struct LaneInteger {
    uint32_t *words;
    uint32_t stride;
    int count;

    // `set` finds these.
    int lowest = 0; // the index of the lowest word that is not 0, or `count`
    int length = 0; // of the magnitude, in bits
    bool negative = false;

    // Sets it to the sum of signed 64-bit columns, 32 bits apart, modulo 2^(32 count). make(columns, i) gives the eight
    // from number i up, and may read old words from i up. All eight are loaded before any is stored.
    template <class Make>
    FPA_DEVICE void set(Make make)
    {
        int64_t carry = 0;
        int under_zeros = -1; // the highest word that is not 0, and the highest that is not all ones
        int under_ones = -1;
        int first_set = count;
        uint32_t word = 0;
        FPA_ROLLED
        for (int first = 0; first < count; first += 8) {
            int64_t columns[8];
            make(columns, first);
            FPA_UNROLL
            for (int i = 0; i < 8; i++) {
                if (first + i >= count) continue;
                carry += columns[i];
                word = uint32_t(carry);
                carry >>= 32;
                at(first + i) = word;
                under_zeros = word != 0 ? first + i : under_zeros;
                under_ones = word != ONES ? first + i : under_ones;
                first_set = word != 0 ? lesser(first_set, first + i) : first_set;
            }
        }
        lowest = first_set;
        negative = word >= TOP_BIT;
        const int top = negative ? greater(under_ones, lowest) : under_zeros;
        length = top < 0 ? 0 : 32 * top + 32 - ptx::leading_zeros((*this)[top]);
    }

    FPA_DEVICE uint32_t &at(int i) const { return words[uint64_t(uint32_t(i)) * stride]; }

    // Word i of the magnitude, for any i.
    FPA_DEVICE uint32_t operator[](int i) const
    {
        const bool within = uint32_t(i - lowest) < uint32_t(count - lowest);
        const uint32_t word = within ? at(i) : 0;
        return negative && within ? ~word + (i == lowest) : word;
    }

    // The magnitude's bits from index `bit` up. The index may be negative.
    template <int N>
    FPA_DEVICE void read(uint32_t (&x)[N], int64_t bit) const
    {
        const int from = int(lesser<int64_t>(greater<int64_t>(bit, -32 * N), 32 * count));
        uint32_t whole[N + 1];
        FPA_UNROLL
        for (int i = 0; i <= N; i++) whole[i] = (*this)[(from >> 5) + i];
        FPA_UNROLL
        for (int i = 0; i < N; i++) x[i] = ptx::funnel_right(whole[i], whole[i + 1], uint32_t(from));
    }

    // Whether the magnitude has a set bit under index `end`.
    FPA_DEVICE bool has_bits_under(int64_t end) const
    {
        return length > 0 && 32 * lowest + ptx::trailing_zeros((*this)[lowest]) < end;
    }

    // Whether the magnitude's bits from `first` to `end` - 1 are neither all zeros nor all ones.
    FPA_DEVICE bool is_mixed(int first, int end) const
    {
        uint32_t zeros = 0;
        uint32_t ones = 0;
        for (int i = (end - 1) >> 5; 32 * i + 32 > first && (zeros == 0 || ones == 0); i--) {
            const uint32_t within = real::bits_under(end, i) & ~real::bits_under(first, i);
            zeros |= ~(*this)[i] & within;
            ones |= (*this)[i] & within;
        }
        return zeros != 0 && ones != 0;
    }
};

} // namespace fpa::matrix
