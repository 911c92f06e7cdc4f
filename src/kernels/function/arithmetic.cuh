// The arithmetic inside an elementary function, on Real values that are regular or zero. It has no rounding mode,
// raises no flags, and saturates exponents far outside the range. See docs/internals/function-algorithms.md,
// "Common steps".
//
// Each operation truncates its result to the working width, for a relative error of about one *unit*, 2^(1 - BITS).
// `ternary` has another meaning here: 0 says that a number is known to be exact, and 1 that it may not be.
//
// The long operations are out of line, so a kernel has one copy of each, and their operands lie in local memory. The
// whole warp calls every function.
#pragma once

#include "integer/integer.cuh"
#include "real/add.cuh"
#include "real/compare.cuh"
#include "real/div.cuh"
#include "real/mul.cuh"
#include "real/short.cuh"
#include "real/sqrt.cuh"

namespace fpa::elementary {

using real::choose;

// Exponents saturate here, which is outside the range by more than any width, so such a result still overflows or
// underflows.
constexpr int32_t FAR_EXPONENT = EXPONENT_MAX + (1 << 18);

FPA_DEVICE int32_t within_reach(int64_t exponent)
{
    return int32_t(lesser<int64_t>(greater<int64_t>(exponent, -FAR_EXPONENT), FAR_EXPONENT));
}

// n 2^scale, exactly.
template <class W>
FPA_DEVICE Real<W> number(int64_t n, int scale = 0)
{
    return real::from_integer<W>(uint64_t(n < 0 ? -n : n), scale, n < 0);
}

template <class W>
FPA_DEVICE Real<W> with_sign(Real<W> x, uint32_t negative)
{
    x.negative = negative;
    return x;
}

// x 2^n
template <class W>
FPA_DEVICE Real<W> scaled(Real<W> x, int64_t n)
{
    x.exponent = within_reach(x.exponent + n);
    return x;
}

// The integer nearest to +-word 2^(exponent - 64), for exponent <= 62.
FPA_DEVICE int64_t nearest(uint64_t word, int exponent, uint32_t negative)
{
    const int64_t size = exponent < 0 ? 0 : int64_t(((word >> (63 - exponent)) + 1) / 2);
    return negative ? -size : size;
}

// The integer nearest to x 2^scale, which should be under 2^62 in magnitude, judged by x's top 64 bits.
template <class W>
FPA_DEVICE int64_t nearest(const Real<W> &x, int scale = 0)
{
    const uint64_t word = real::top_word(x);
    return nearest(x.kind == KIND_REGULAR ? word : 0, lesser(x.exponent + scale, 62), x.negative);
}

// |x| as a double, truncated, for |x| < 2^100. Exponents under -900 are raised to that.
template <class W>
FPA_DEVICE double rough(const Real<W> &x)
{
    const double top = double(int64_t(real::top_word(x) >> 11));
    return x.kind == KIND_REGULAR ? top * ptx::bits_to_double(uint64_t(1023 - 53 + greater(x.exponent, -900)) << 52)
                                  : 0;
}

// log2 |x| as a double, for a regular x.
template <class W>
FPA_DEVICE double rough_log2(const Real<W> &x)
{
    return (x.exponent - 1) + ptx::rough_log(rough(scaled(x, 1 - x.exponent))) * 1.4426950408889634;
}

// How many bits x lies under 2^exponent, as after a cancellation. It is at most the working width.
template <class W>
FPA_DEVICE int cancelled(int64_t exponent, const Real<W> &x)
{
    return int(lesser<int64_t>(greater<int64_t>(exponent - x.exponent, 0), W::BITS));
}

// Restores Real's invariants, the top bit and a zero's exponent, and records whether x is inexact.
template <class W>
FPA_DEVICE Real<W> tidied(Real<W> x, bool inexact)
{
    if (GroupOf<W>::is_top()) x.significand.top() |= TOP_BIT;
    x.exponent = x.kind == KIND_REGULAR ? x.exponent : 0;
    x.ternary = inexact;
    return x;
}

// x 2^exponent, for a fraction x in two's complement. It is marked inexact.
template <class W>
FPA_DEVICE Real<W> from_signed_fraction(Slice<W> x, int exponent)
{
    const uint32_t negative = GroupOf<W>::from_top(x.top()) >> 31;
    integer::negate_if(negative != 0, x);
    Real<W> y = {x, exponent, negative, KIND_REGULAR, 1};
    const int zeros = ptx::leading_zeros(GroupOf<W>::from_top(x.top()));
    if (GroupOf<W>::somewhere(zeros == 32)) {
        real::normalise(y);
    } else {
        slice::shift_left(y.significand, uint32_t(zeros));
        y.exponent -= zeros;
    }
    return tidied(y, true);
}

// The kernel's one copy of slice::multiply_high. It also serves as the product of two fixed-point fractions. Out of
// line it has the registers to itself, and needs no bands.
template <class W>
FPA_OUT_OF_LINE Guarded<W> high_half(const Slice<W> &a, const Slice<W> &b)
{
    return slice::multiply_high<false, false>(a, b);
}

// a * b, given the high half of the product of their significands. It is marked inexact.
template <class W>
FPA_DEVICE Real<W> product_from(const Real<W> &a, const Real<W> &b, const Guarded<W> &half)
{
    const Real<W> frame = {
        {}, within_reach(int64_t(a.exponent) + b.exponent), a.negative ^ b.negative, a.kind | b.kind, 0};
    return tidied(real::normalise_product(frame, half).head, true);
}

template <class W>
FPA_OUT_OF_LINE Real<W> operator*(const Real<W> &a, const Real<W> &b)
{
    return product_from(a, b, high_half(a.significand, b.significand));
}

// a * n, in linear time. It is exact if a ends in PART_ROOM zero bits, though it is marked inexact.
template <class W>
FPA_OUT_OF_LINE Real<W> operator*(const Real<W> &a, int64_t n)
{
    const Real<W> b = number<W>(n);
    return product_from(a, b, slice::multiply_by_word(a.significand, real::top_word(b)));
}

// a * b, marked exact if both factors are exact and their product fits the working width.
template <class W>
FPA_OUT_OF_LINE Real<W> tracked_product(const Real<W> &a, const Real<W> &b)
{
    const bool fits = slice::trailing_zeros(a.significand) + slice::trailing_zeros(b.significand) >= W::BITS;
    Real<W> p = a * b;
    p.ternary = !fits || a.ternary || b.ternary;
    return p;
}

// a + b, or a - b if `subtracts` is 1. The exponents must differ by under 2^31.
template <class W>
FPA_OUT_OF_LINE Real<W> sum(const Real<W> &a, const Real<W> &b, uint32_t subtracts)
{
    Environment quiet = inner_environment();
    const real::Sum<W> s = real::sum(quiet, a, with_sign(b, b.negative ^ subtracts), TOWARD_ZERO);
    return tidied(s.head, (GroupOf<W>::from_bottom(s.tail) != 0) | a.ternary | b.ternary);
}

template <class W>
FPA_DEVICE Real<W> operator+(const Real<W> &a, const Real<W> &b)
{
    return sum(a, b, 0);
}

template <class W>
FPA_DEVICE Real<W> operator-(const Real<W> &a, const Real<W> &b)
{
    return sum(a, b, 1);
}

// A function has few quotients and roots among its products. Past this many limbs in one lane, unrolling them would
// add half to its compile time for no gain, so they take the digit recurrence.
constexpr int MOST_UNROLLED_LIMBS = 24;

template <class W>
constexpr bool BY_DIGITS = W::LANES == 1 && W::LIMBS > MOST_UNROLLED_LIMBS;

// a / b, for b not zero.
template <class W>
FPA_OUT_OF_LINE Real<W> operator/(const Real<W> &a, const Real<W> &b)
{
    Environment quiet = inner_environment();
    const auto quotient = [&](const Slice<W> &dividend, uint32_t next, uint32_t /*halved*/) {
        if constexpr (BY_DIGITS<W>)
            return slice::divide_by_digits(dividend, next, b.significand);
        else
            return slice::quotient(dividend, next, b.significand);
    };
    Real<W> q = real::divide<W>(quiet, {a.significand, 0, a.negative, KIND_REGULAR, 0},
                                {b.significand, 0, b.negative, KIND_REGULAR, 0}, {W::BITS, TOWARD_ZERO}, quotient);
    q.kind = a.kind;
    return tidied(scaled(q, int64_t(a.exponent) - b.exponent), q.ternary || a.ternary || b.ternary);
}

// The same in linear time, for a b of at most 64 bits.
template <class W>
FPA_OUT_OF_LINE Real<W> over_short(const Real<W> &a, const Real<W> &b)
{
    Environment quiet = inner_environment();
    Real<W> q = real::div_narrow<W>(quiet, {a.significand, 0, a.negative, KIND_REGULAR, 0},
                                    {b.significand, 0, b.negative, KIND_REGULAR, 0}, {W::BITS, TOWARD_ZERO});
    q.kind = a.kind;
    return tidied(scaled(q, int64_t(a.exponent) - b.exponent), q.ternary || a.ternary);
}

// sqrt(|x|).
template <class W>
FPA_OUT_OF_LINE Real<W> root(const Real<W> &x)
{
    Environment quiet = inner_environment();
    const auto root_of = [](const Slice<W> &radicand, uint32_t next) {
        if constexpr (BY_DIGITS<W>)
            return slice::root_by_digits(radicand, next);
        else
            return slice::root(radicand, next);
    };
    Real<W> s = real::extract_root<W>(quiet, {x.significand, x.exponent & 1, 0, KIND_REGULAR, 0},
                                      {W::BITS, TOWARD_ZERO}, root_of);
    s.kind = x.kind;
    return tidied(scaled(s, x.exponent >> 1), s.ternary || x.ternary);
}

} // namespace fpa::elementary

// The functions of this namespace mean that `number`, and not the structure of abi/huge.h.
namespace fpa::real {
using elementary::number;
}
