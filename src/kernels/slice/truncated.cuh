// Truncated quotients and square roots in one lane, fully unrolled. They are the digit recurrence without the limb
// products that lie over two limbs under the result, so a quotient costs a truncated product, and a root half of one.
// docs/internals/algorithms.md, "Truncated quotients and roots", derives the errors.
//
// Numbers here are fractions, B is 2^32, and digit k has the weight B^-(k+1). Digit LIMBS is the guard.
#pragma once

#include "slice/recurrence.cuh"

namespace fpa::slice {

// divide_truncated and root_truncated are too small by more than 0 and less than these, in the guard.
template <class W>
constexpr uint32_t TRUNCATED_QUOTIENT_ERROR = 2 * W::LIMBS + 2;

template <class W>
constexpr uint32_t TRUNCATED_ROOT_ERROR = W::LIMBS + 2;

// The guard that they give if a digit did not fit its limb. The rounding test refuses it.
constexpr uint32_t REFUSED_GUARD = TOP_BIT - 1;

// A lower bound on 2^127 / t, within 8, for every t from `top` to `top` + 2, where top >= 2^63. `rough` is within a
// part in 2^51 of 2^127 / top.
FPA_DEVICE uint64_t digit_reciprocal(uint64_t top, double rough)
{
    const uint64_t first = uint64_t(rough * SLIGHTLY_LESS);
    const uint32_t residual = ~uint32_t(ptx::multiply_high(first, top)); // under 2^14
    return first + (ptx::multiply_wide(residual, uint32_t(first >> 32)) >> 31) - 4;
}

// The remainder R of a truncated recurrence, with two limbs under the working width. Before digit k it is known modulo
// B^-k, so each row is a limb shorter than the one before.
//
// It is held as ~R, so that subtracting is a multiply-add, and as the sum of two numbers, one with its register pairs
// at even limbs and one at odd limbs. Only the top two limbs of that sum are ever computed.
template <class W>
class ShortRemainder {
    static constexpr int N = W::LIMBS;

public:
    // R is x, with the limb `next` under it, less `bias` in that limb. `reciprocal` is digit_reciprocal of the divisor.
    // `fraction` is a lower bound on the first digit that `estimate` will be asked for.
    FPA_DEVICE ShortRemainder(const Slice<W> &x, uint32_t next, uint32_t bias, uint64_t reciprocal,
                              uint32_t fraction = 0)
        : pairs{~join(next, 0), bias}, reciprocal(reciprocal), fraction(fraction)
    {
        FPA_UNROLL
        for (int i = 0; i < N; i += 2) pairs[i + 2] = ~join(x.limb[i + 1], x.limb[i]);
    }

    // Digit k, from an estimate that is too small by 2^-32 to 2^-27. The fraction of one estimate predicts the next
    // digit. So a digit that has lost a 33rd bit is small, and follows a fraction near 1.
    FPA_DEVICE uint32_t estimate(int k)
    {
        const int at = N - k;
        const uint64_t top = ~2ULL - pairs[at] - join(uint32_t(pairs[at + 1]), at ? uint32_t(pairs[at - 1] >> 32) : 0);
        const uint32_t high = uint32_t(top >> 32);
        const uint64_t scaled = ptx::multiply_wide(high, uint32_t(reciprocal >> 32)) +
                                (ptx::multiply_wide(high, uint32_t(reciprocal)) >> 32) +
                                (ptx::multiply_wide(uint32_t(top), uint32_t(reciprocal >> 32)) >> 32);
        const uint32_t digit = uint32_t(scaled >> 31);
        overflows |= fraction & ~digit;
        fraction = uint32_t(scaled) << 1;
        return digit;
    }

    // R -= digit k times the divisor, whose limbs under `lowest` are zero. The products that are left out sum to under
    // 1 in the guard.
    FPA_DEVICE void subtract(int k, uint32_t digit, const Slice<W> &divisor, int lowest = 0)
    {
        FPA_UNROLL
        for (int parity = 0; parity < 2; parity++) {
            ptx::Chain chain;
            FPA_UNROLL
            for (int i = parity; i < N; i += 2)
                if (i >= lowest && i + 1 >= k) chain.multiply_add(pairs[i + 1 - k], divisor.limb[i], digit);
        }
    }

    FPA_DEVICE uint32_t guard()
    {
        const uint32_t digit = estimate(N);
        return overflows & TOP_BIT ? REFUSED_GUARD : digit;
    }

private:
    uint64_t pairs[N + 2]; // each is the two limbs from its own position
    uint64_t reciprocal;
    uint32_t fraction;
    uint32_t overflows = 0;
};

// A lower bound on what divide_by_digits gives for these arguments, within TRUNCATED_QUOTIENT_ERROR, for a >= 1/4.
template <class W>
FPA_DEVICE Guarded<W> divide_truncated(const Slice<W> &a, uint32_t next, const Slice<W> &d)
{
    constexpr int N = W::LIMBS;
    const uint64_t top = join(d.top(), d.limb[N - 2]);
    ShortRemainder<W> remainder(a, next, N, digit_reciprocal(top, ptx::reciprocal(double(top)) * 0x1p127));
    Slice<W> q;
    FPA_UNROLL
    for (int k = 0; k < N; k++) {
        q.limb[N - 1 - k] = remainder.estimate(k);
        remainder.subtract(k, q.limb[N - 1 - k], d);
    }
    return {q, remainder.guard()};
}

// A lower bound on what root_by_digits gives for these arguments, within TRUNCATED_ROOT_ERROR.
//
// The remainder is (x - S^2) / 2, for the root so far S. So a digit q subtracts q (S + q / 2).
template <class W>
FPA_DEVICE Guarded<W> root_truncated(Slice<W> x, uint32_t next)
{
    constexpr int N = W::LIMBS;

    // The first two digits and a fraction, too small by 5 to 11 in the fraction: a double, and one step of Newton's.
    const double root = ptx::square_root(double(join(x.top(), x.limb[N - 2])));
    const double inverse = ptx::reciprocal(root);
    const uint64_t rough = uint64_t(root * (0x1p32 * SLIGHTLY_LESS));
    const uint64_t square = join(uint32_t(ptx::multiply_high(rough, rough)), uint32_t(rough * rough >> 32));
    const uint64_t step = uint64_t(double(join(x.limb[N - 2], x.limb[N - 3]) - square) * (inverse * 0x1p31)) - 8;
    const uint64_t start = rough + (step >> 32);

    const uint32_t under = shift_right(x, 1) | next >> 1;
    ShortRemainder<W> remainder(x, under, N / 2, digit_reciprocal(greater(start, join(TOP_BIT, 0)), inverse * 0x1p95),
                                uint32_t(step));
    Slice<W> s = {};
    FPA_UNROLL
    for (int k = 0; k < N; k++) {
        const uint32_t digit = k < 2 ? uint32_t(start >> 32 * (1 - k)) : remainder.estimate(k);
        s.limb[N - 1 - k] = digit >> 1;
        if (k < N - 1) s.limb[N - 2 - k] = digit << 31;
        remainder.subtract(k, digit, s, N - 2 - k);
        s.limb[N - 1 - k] = digit;
    }
    return {s, remainder.guard()};
}

} // namespace fpa::slice
