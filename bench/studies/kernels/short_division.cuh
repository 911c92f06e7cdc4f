// The four short divisions of Emmart's chapter 3. A warp holds a number, with L limbs in each thread, and the divisor
// is under 2^16. Each finds the remainders of the number's upper parts, after which the threads need no more from one
// another.
#pragma once

#include "kernels/harness.cuh"

namespace fpa::study {

using Warp = Group<32>;

// The value of the thread so far above, or 0 if there is none.
FPA_DEVICE uint32_t from_higher(uint32_t value, uint32_t distance)
{
    const uint32_t got = Warp::from(Warp::lane() + distance, value);
    return Warp::lane() + distance < 32 ? got : 0;
}

FPA_DEVICE uint32_t suffix_sum(uint32_t value)
{
    FPA_UNROLL
    for (int distance = 1; distance < 32; distance *= 2) value += from_higher(value, distance);
    return value;
}

template <int L>
FPA_DEVICE void shift_down(uint32_t (&x)[L], int bits)
{
    const uint32_t next = from_higher(x[0], 1);
    FPA_UNROLL
    for (int i = 0; i < L; i++) x[i] = ptx::funnel_right(x[i], i + 1 < L ? x[i + 1] : next, bits);
}

// Cyclic reduction over every limb, in time O(L log n), and then each digit by the native division.
struct Takahashi {
    template <int L>
    static FPA_DEVICE void divide(uint32_t (&x)[L], uint32_t d)
    {
        uint32_t rest[L];
        FPA_UNROLL
        for (int i = 0; i < L; i++) rest[i] = x[i] % d;
        uint32_t weight = (0 - d) % d;
        FPA_UNROLL
        for (int step = 1; step < 32 * L; step *= 2, weight = weight * weight % d) {
            uint32_t above[L];
            FPA_UNROLL
            for (int i = 0; i < L; i++)
                above[i] = i + step < L ? rest[(i + step) % L] : from_higher(rest[(i + step) % L], (i + step) / L);
            FPA_UNROLL
            for (int i = 0; i < L; i++) rest[i] = (above[i] * weight + rest[i]) % d;
        }

        const uint32_t next = from_higher(rest[0], 1);
        FPA_UNROLL
        for (int i = 0; i < L; i++) {
            const uint32_t upper = (i + 1 < L ? rest[i + 1] : next) << 16 | x[i] >> 16;
            x[i] = upper / d << 16 | (upper % d << 16 | (x[i] & 0xffff)) / d;
        }
    }
};

// The other three divide by the odd part and then shift.
struct OddDivisor {
    uint32_t d, inverse; // modulo 2^32

    FPA_DEVICE explicit OddDivisor(uint32_t odd) : d(odd), inverse(3 * odd ^ 2)
    {
        FPA_UNROLL
        for (int bits = 5; bits < 32; bits *= 2) inverse *= 2 - d * inverse;
    }

    // 2^32 and its inverse, modulo d.
    FPA_DEVICE uint32_t radix() const { return (0 - d) % d; }
    FPA_DEVICE uint32_t over_radix() const { return d - uint32_t(uint64_t(d) * inverse >> 32); }

    template <int L>
    FPA_DEVICE uint32_t to_the(uint32_t base) const
    {
        FPA_UNROLL
        for (int exponent = 1; exponent < L; exponent *= 2) base = base * base % d;
        return base;
    }

    FPA_DEVICE uint32_t times_lane_power(uint32_t x, uint32_t base) const
    {
        FPA_UNROLL
        for (int bit = 1; bit < 32; bit *= 2, base = base * base % d) x = Warp::lane() & bit ? x * base % d : x;
        return x;
    }

    template <int L>
    FPA_DEVICE uint32_t remainder(const uint32_t (&x)[L]) const
    {
        uint32_t rest = x[L - 1] % d;
        FPA_UNROLL
        for (int i = L - 2; i >= 0; i--) rest = (rest * radix() + x[i] % d) % d;
        return rest;
    }

    // Jebelean's exact division, from right to left, given the remainder of this thread's limbs and all above.
    template <int L>
    FPA_DEVICE void divide(uint32_t (&x)[L], uint32_t rest) const
    {
        FPA_UNROLL
        for (int i = 0; i < L; i++) {
            const uint32_t borrow = x[i] < rest;
            x[i] = (x[i] - rest) * inverse;
            rest = uint32_t(uint64_t(x[i]) * d >> 32) + borrow;
        }
    }
};

// With each thread's remainder moved to its true weight, a suffix sum gives them all.
struct RightToLeft {
    template <int L>
    static FPA_DEVICE void divide(uint32_t (&x)[L], uint32_t d)
    {
        const int zeros = ptx::trailing_zeros(d);
        const OddDivisor odd(d >> zeros);
        const uint32_t sum = suffix_sum(odd.times_lane_power(odd.remainder(x), odd.to_the<L>(odd.radix())));
        odd.divide(x, odd.times_lane_power(sum % odd.d, odd.to_the<L>(odd.over_radix())));
        shift_down(x, zeros);
    }
};

// Cyclic reduction over the threads needs no such powers.
struct Hybrid {
    template <int L>
    static FPA_DEVICE void divide(uint32_t (&x)[L], uint32_t d)
    {
        const int zeros = ptx::trailing_zeros(d);
        const OddDivisor odd(d >> zeros);
        uint32_t rest = odd.remainder(x);
        uint32_t weight = odd.to_the<L>(odd.radix());
        FPA_UNROLL
        for (int step = 1; step < 32; step *= 2, weight = weight * weight % odd.d)
            rest = (from_higher(rest, step) * weight + rest) % odd.d;
        odd.divide(x, rest);
        shift_down(x, zeros);
    }
};

// 360 is 8 times 45. Modulo 45, 2^16 is 16, and the powers of 2^32 go round 1, 31 and 16.
struct By360 {
    template <int L>
    static FPA_DEVICE void divide(uint32_t (&x)[L], uint32_t /*d*/)
    {
        static_assert(L <= 4, "the sum fits a word");
        const auto weight = [](uint32_t exponent) { return 0x101f01U >> exponent % 3 * 8 & 0xff; };
        shift_down(x, 3);
        uint32_t sum = 0;
        FPA_UNROLL
        for (int i = 0; i < L; i++) sum += ((x[i] >> 16) * 16 + (x[i] & 0xffff)) * weight(Warp::lane() * L + i);
        OddDivisor(45).divide(x, suffix_sum(sum) % 45 * weight(2 * Warp::lane() * L) % 45);
    }
};

// Several divisions between a load and a store, so that memory does not hide the differences. y holds the divisors,
// and the remainders follow the quotient.
template <int N, class Method>
struct Divisions : Traits<N> {
    static constexpr int LANES = 32;
    static constexpr int BLOCKS = 4;
    static constexpr int RESULT_WORDS = N + 8;
    static constexpr int L = N / LANES;

    struct alignas(4 * L) Share {
        uint32_t limb[L];
    };

    static FPA_DEVICE void compute(const Element<N> &element)
    {
        Share x = reinterpret_cast<const Share *>(element[INPUT_X])[Warp::lane()];
        uint32_t remainders[8] = {};
        FPA_UNROLL
        for (int k = 0; k < DIVISIONS; k++) {
            const uint32_t d = element[INPUT_Y][k];
            const uint32_t lowest = x.limb[0];
            Method::divide(x.limb, d);
            remainders[k] = lowest - d * x.limb[0];
        }
        reinterpret_cast<Share *>(element.result)[Warp::lane()] = x;
        if (!Warp::is_bottom()) return;
        ptx::store_quad(element.result + N, {{remainders[0], remainders[1], remainders[2], remainders[3]}});
        ptx::store_quad(element.result + N + 4, {{remainders[4], remainders[5], remainders[6], remainders[7]}});
    }
};

} // namespace fpa::study
