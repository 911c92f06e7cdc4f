// Arithmetic modulo the Goldilocks prime P = 2^64 - 2^32 + 1, and NTTs of up to 64 points in one thread's registers.
// Modulo P, 2^64 is 2^32 - 1 and 2^96 is -1. So 2 has order 192, and a short NTT needs only shifts and sums. See
// docs/internals/huge-algorithms.md, "Products".
//
// Any 64-bit value stands for its residue. One that is under P is *reduced*.
#pragma once

#include "warp/group.cuh"

namespace fpa::field {

FPA_DEVICE uint32_t low(uint64_t x)
{
    return uint32_t(x);
}

FPA_DEVICE uint32_t high(uint64_t x)
{
    return uint32_t(x >> 32);
}

FPA_DEVICE uint64_t reduce(uint64_t x)
{
    ptx::Chain chain; // adding 2^64 - P carries just if x is not reduced
    chain.add(low(x), ONES);
    chain.add(high(x), 0);
    return x + uint64_t(chain.finish()) * ONES;
}

// a + b and a - b mod P. b must be at most P, so that the correction by 2^32 - 1 cannot wrap. The difference is reduced
// if a is; the sum may not be.
FPA_DEVICE uint64_t add(uint64_t a, uint64_t b)
{
    ptx::Chain chain;
    const uint32_t bottom = chain.add(low(a), low(b));
    const uint32_t top = chain.add(high(a), high(b));
    return join(top, bottom) + uint64_t(chain.finish()) * ONES;
}

FPA_DEVICE uint64_t subtract(uint64_t a, uint64_t b)
{
    ptx::BorrowChain chain;
    const uint32_t bottom = chain.subtract(low(a), low(b));
    const uint32_t top = chain.subtract(high(a), high(b));
    return join(top, bottom) - chain.finish();
}

// (upper 2^64 + lower) / 2^64, reduced, for a reduced `upper`: Montgomery's reduction, where 1 / P is 2^32 + 1.
FPA_DEVICE uint64_t divide_by_radix(uint64_t upper, uint64_t lower)
{
    ptx::Chain sum;
    const uint32_t top = sum.add(low(lower), high(lower));
    return subtract(upper, join(top, low(lower)) - sum.finish(top));
}

// The Montgomery product a b / 2^64 mod P, reduced. At least one of a and b must be reduced.
FPA_DEVICE uint64_t multiply(uint64_t a, uint64_t b)
{
    const uint64_t lowest = ptx::multiply_wide(low(a), low(b));
    uint64_t middle = ptx::multiply_wide(low(a), high(b));
    ptx::Chain cross;
    cross.multiply_add(middle, high(a), low(b));
    uint64_t upper = join(cross.finish(), high(middle));
    ptx::Chain chain;
    const uint32_t second = chain.add(high(lowest), low(middle));
    chain.multiply_add(upper, high(a), high(b));
    return divide_by_radix(upper, join(second, low(lowest)));
}

// Whether shift<Bits> gives -x 2^Bits and not x 2^Bits. A butterfly absorbs the sign by exchanging its outputs.
constexpr bool shift_negates(int bits)
{
    return (bits % 96 / 32 == 1) != (bits % 192 >= 96);
}

// x 2^Bits or its negative, reduced.
template <int Bits>
FPA_DEVICE uint64_t shift(uint64_t x)
{
    constexpr int S = Bits % 96;
    if constexpr (S == 0) {
        return reduce(x);
    } else if constexpr (S < 32) { // what leaves the top comes back times 2^32 - 1, and P less that is ~top:(top + 1)
        const uint32_t top = high(x) >> (32 - S);
        return subtract(x << S, join(~top, top + 1));
    } else if constexpr (S < 64) { // 2^-64 is -2^32
        return divide_by_radix(x >> 1 >> (95 - S), x << (S - 32));
    } else {
        return subtract(ptx::multiply_wide(low(x) << (S - 64), ONES), x >> (96 - S));
    }
}

// (a, b) = (a + 2^Bits b, a - 2^Bits b). `Reduced` promises that b is reduced.
template <int Bits, bool Reduced = false>
FPA_DEVICE void butterfly(uint64_t &a, uint64_t &b)
{
    const uint64_t moved = Reduced && Bits % 96 == 0 ? b : shift<Bits>(b);
    const uint64_t sum = add(a, moved);
    const uint64_t difference = subtract(a, moved);
    a = shift_negates(Bits) ? difference : sum;
    b = shift_negates(Bits) ? sum : difference;
}

// A radix-2 NTT in place. x[At] to x[At + N - 1] are the coefficients of a polynomial mod t^N - 2^Bits. One layer of
// butterflies gives its remainders mod t^(N / 2) - 2^(Bits / 2) and t^(N / 2) + 2^(Bits / 2), and the recursion ends
// with its values at the N roots, in bit-reversed order.
template <int N, int At, int Bits, bool Reduced, int Length>
FPA_DEVICE void split(uint64_t (&x)[Length])
{
    if constexpr (N > 1) {
        FPA_UNROLL
        for (int i = At; i < At + N / 2; i++) butterfly<Bits / 2, Reduced>(x[i], x[i + N / 2]);
        split<N / 2, At, Bits / 2, false>(x);
        split<N / 2, At + N / 2, Bits / 2 + 96, false>(x);
    }
}

// The NTT of length 3, whose root of unity is 2^64. b and c must be reduced.
FPA_DEVICE void transform_three(uint64_t &a, uint64_t &b, uint64_t &c)
{
    const uint64_t turned = shift<64>(subtract(b, c));
    const uint64_t values[] = {add(add(a, b), c), add(subtract(a, c), turned), subtract(subtract(a, b), turned)};
    a = values[0];
    b = values[1];
    c = values[2];
}

// Position i of the result of `transform` holds the value at the root of unity to this power. It is i with its bits
// reversed, or for N = 12 the index map of the prime-factor (Good-Thomas) algorithm.
template <int N>
FPA_DEVICE uint32_t frequency(uint32_t i)
{
    if constexpr (N == 1)
        return 0;
    else if constexpr (N == 12)
        return (4 * (i / 4) + 9 * frequency<4>(i % 4)) % 12;
    else
        return i % 2 * (N / 2) + frequency<N / 2>(i / 2);
}

// The NTT of length N in place: evaluates a polynomial at the powers of 2^(192 / N), in the order of `frequency`. N is
// a power of two up to 64, or 12. All coefficients but x[0] must be reduced, and the results need not be.
template <int N>
FPA_DEVICE void transform(uint64_t (&x)[N])
{
    if constexpr (N == 12) {
        uint64_t y[N];
        FPA_UNROLL
        for (int i = 0; i < N; i++) y[i] = x[(4 * (i / 4) + 3 * (i % 4)) % N];
        FPA_UNROLL
        for (int i = 0; i < 4; i++) transform_three(y[i], y[i + 4], y[i + 8]);
        split<4, 0, 0, false>(y);
        split<4, 4, 0, false>(y);
        split<4, 8, 0, false>(y);
        FPA_UNROLL
        for (int i = 0; i < N; i++) x[i] = y[i];
    } else {
        split<N, 0, 0, true>(x);
    }
}

// N times the inverse of `transform`, which is the same NTT with its indices negated. All of x but x[0] must be
// reduced.
template <int N>
FPA_DEVICE void transform_back(uint64_t (&x)[N])
{
    uint64_t y[N];
    FPA_UNROLL
    for (int i = 0; i < N; i++) y[frequency<N>(i)] = x[i];
    transform(y);
    FPA_UNROLL
    for (int i = 0; i < N; i++) x[(N - frequency<N>(i)) % N] = y[i];
}

} // namespace fpa::field
