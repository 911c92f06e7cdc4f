// Integer powers, by binary exponentiation, and hypot, as sqrt(x^2 + y^2). They need no series, and track whether each
// step is exact, so that exact results are decided on the GPU. function/result.cuh explains Result, and
// docs/internals/function-algorithms.md, "Functions", has the errors.
#pragma once

#include "function/result.cuh"

namespace fpa {

namespace elementary {

// |x|^n, within 2 n units, and marked exact if x and every product are. The exponent is kept apart in 64 bits, and
// saturates.
template <class W>
FPA_OUT_OF_LINE Real<W> power(const Real<W> &x, uint64_t n)
{
    constexpr int64_t SATURATED = 1LL << 40;
    const Real<W> base = {x.significand, 0, 0, KIND_REGULAR, x.ternary};
    const int length = n >> 32 ? 64 - ptx::leading_zeros(uint32_t(n >> 32)) : 32 - ptx::leading_zeros(uint32_t(n));
    const int top = int(GroupOf<W>::most(uint32_t(length))) - 1;
    const bool starts = top >= 0 && n >> top & 1;
    Real<W> y = choose(starts, base, number<W>(1));
    int64_t exponent = starts ? x.exponent : 0; // beyond y's own
    FPA_ROLLED
    for (int bit = top - 1; bit >= 0; bit--) {
        exponent = 2 * lesser(greater(exponent + y.exponent, -SATURATED), SATURATED);
        y.exponent = 0;
        y = tracked_product(y, y);
        const bool set = n >> bit & 1;
        if (GroupOf<W>::somewhere(set)) y = choose(set, tracked_product(y, base), y);
        exponent += set ? x.exponent : 0;
    }
    return scaled(y, exponent);
}

// |x|^y, in the groups where it is `wanted`. There y is an integer that is not 0, with |y| < 2^64.
template <class W>
FPA_DEVICE Real<W> signed_power(const Real<W> &x, const Real<W> &y, bool wanted)
{
    const uint64_t word = real::top_word(y);
    const Real<W> z = power(x, wanted ? word >> (64 - y.exponent) : 0);
    return GroupOf<W>::somewhere(wanted && y.negative) ? choose(y.negative != 0, number<W>(1) / z, z) : z;
}

// n!, for n < 2^15, within n units, and marked exact if it is. Four factors go into each word.
template <class W>
FPA_OUT_OF_LINE Real<W> factorial(uint32_t n)
{
    Real<W> y = number<W>(1);
    FPA_ROLLED
    for (uint32_t first = 2, last = GroupOf<W>::most(n); first <= last; first += 4) {
        int64_t word = 1;
        for (uint32_t k = first; k < first + 4 && k <= n; k++) word *= k;
        const int inexact = slice::trailing_zeros(y.significand) < PART_ROOM || y.ternary;
        y = y * word;
        y.ternary = inexact;
    }
    return y;
}

// Whether x is marked exact and equals y. Both are regular.
template <class W>
FPA_DEVICE bool is_exactly(const Real<W> &x, const Real<W> &y)
{
    return real::order(x, y) == 0 && x.ternary == 0;
}

// The e for which a regular y is an odd multiple of 2^e. It is at least 0 for an integer, and 0 for an odd one.
template <class W>
FPA_DEVICE int32_t lowest_bit(const Real<W> &y)
{
    return y.exponent - W::BITS + slice::trailing_zeros(y.significand);
}

// Closes the result of x^y where x or y is special, |x| is 1, or x is negative and y is no integer. Returns the sign of
// x^y for the other cases: 1 if x is negative and y is odd.
template <class W>
FPA_DEVICE uint32_t power_specials(Result<W> &result, const Real<W> &x, const Real<W> &y)
{
    const int size = against_one(x);
    const int32_t lowest = lowest_bit(y);
    const uint32_t negative = x.negative && y.kind == KIND_REGULAR && lowest == 0;
    result.leave(y.kind == KIND_TINY);
    result.exactly(y.kind == KIND_ZERO || (size == 0 && (!x.negative || y.kind == KIND_INF)), number<W>(1));
    result.special(real::either_is_nan(x, y), KIND_NAN);
    result.pole(x.kind == KIND_ZERO && y.kind == KIND_REGULAR && y.negative, negative);
    result.special(x.kind != KIND_REGULAR || y.kind == KIND_INF, (size > 0) != (y.negative != 0) ? KIND_INF : KIND_ZERO,
                   negative);
    result.special(x.negative && lowest < 0, KIND_NAN);
    result.exactly(size == 0, with_sign(number<W>(1), negative));
    return negative;
}

// Offers (-1)^negative |x|^y to the result, in the groups where it is `wanted`. There y is an integer with |y| < 2^64.
template <class W>
FPA_DEVICE void offer_power(Result<W> &result, const Real<W> &x, const Real<W> &y, uint32_t negative, bool wanted)
{
    wanted = wanted && result.is_open();
    result.offer(with_sign(signed_power(x, y, wanted), negative), lesser(y.exponent, 64) + 4, wanted);
}

} // namespace elementary

namespace real {

// x^n, for fpa_pow_ui and fpa_pow_si: n is an integer of at most 64 bits.
template <class W>
FPA_DEVICE Real<W> pow_short(Environment &env, const Real<W> &x, const Real<W> &n, Rounding to)
{
    using namespace elementary;
    Result<W> result(env, to, x);
    const uint32_t negative = power_specials(result, x, n);
    if (result.is_open_somewhere()) offer_power(result, result.argument(x), n, negative, true);
    return result.rounded();
}

template <class W>
FPA_DEVICE Real<W> hypot(Environment &env, const Real<W> &x, const Real<W> &y, Rounding to)
{
    using namespace elementary;
    constexpr int HYPOT_ERROR_BITS = 4;
    Result<W> result(env, to, x);
    result.leave(y.kind == KIND_TINY);
    result.special(x.kind == KIND_INF || y.kind == KIND_INF, KIND_INF);
    result.special(either_is_nan(x, y), KIND_NAN);
    const bool swapped = x.kind == KIND_ZERO || (y.kind == KIND_REGULAR && y.exponent > x.exponent);
    const Real<W> larger = with_sign(choose(swapped, y, x), 0);
    const Real<W> smaller = choose(swapped, x, y);
    result.exactly(smaller.kind == KIND_ZERO, larger);
    result.hugs(larger.exponent - smaller.exponent >= OPERAND_BITS<W> / 2 + 2, larger, true);
    if (result.is_open_somewhere()) {
        const Real<W> a = result.argument(scaled(larger, -larger.exponent));
        const Real<W> b = result.argument(scaled(smaller, -larger.exponent));
        result.offer(scaled(root(tracked_product(a, a) + tracked_product(b, b)), larger.exponent), HYPOT_ERROR_BITS);
    }
    return result.rounded();
}

} // namespace real

} // namespace fpa
