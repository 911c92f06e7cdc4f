// Conversions between integers and floats. from_natural and from_real serve integers that a group holds. from_window
// and split_real are the group's share of the conversions of huge integers, which gpu/huge/convert.c completes.
#pragma once

#include "integer/integer.cuh"
#include "real/rint.cuh"

namespace fpa {

namespace real {

// a, rounded to a float.
template <class W>
FPA_DEVICE Real<W> from_natural(Environment &env, const Integer<W> &a, Rounding to)
{
    Real<W> x = {a.part[0], W::BITS, 0, KIND_REGULAR, 0};
    normalise(x);
    return set(env, x, to);
}

// A huge integer, rounded to a float. `top` is its BITS bits from the leading one down, and `under` the next 32. `key`
// is its comparison with zero (abi/huge.h), so key / 2 is its length. `lowest` is the complement of the position of its
// lowest set bit, which gives the sticky bit.
template <class W>
FPA_DEVICE Real<W> from_window(Environment &env, const Integer<W> &top, uint64_t under, uint64_t key, uint64_t lowest,
                               Rounding to)
{
    const uint64_t length = key / 2;
    const uint32_t tail = uint32_t(under) | (~lowest + W::BITS + 32 < length);
    const int32_t exponent = int32_t(lesser<uint64_t>(length, EXPONENT_MAX + 2));
    Real<W> x = {top.part[0], exponent, 0, length ? KIND_REGULAR : KIND_ZERO, 0};
    if (GroupOf<W>::is_top()) x.significand.top() |= TOP_BIT;
    return round<W>(env, {x, tail}, to);
}

} // namespace real

namespace integer {

// x rounded to an integer in that mode. NaN and the infinities give 0, and raise OUT_OF_RANGE.
template <class W>
FPA_DEVICE Real<W> whole(Environment &env, Real<W> x, uint64_t mode)
{
    if (x.kind == KIND_NAN || x.kind == KIND_INF) {
        env.flags |= OUT_OF_RANGE;
        x.kind = KIND_ZERO;
    }
    return real::rint(env, x, {W::BITS, int(mode)});
}

// x rounded to an integer, as two integers: its significand, and 2 * exponent + sign.
template <class W>
FPA_DEVICE Both<Integer<W>, Integer<W>> split_real(Environment &env, Real<W> x, uint64_t mode)
{
    x = whole(env, x, mode);
    slice::mask(x.significand, x.kind == KIND_REGULAR ? ONES : 0);
    return {{x.significand}, {from_word<W>(2 * uint64_t(x.exponent) + x.negative)}};
}

// x rounded to an integer, mod 2^BITS, so the destination must fit one working width. A result that is negative or too
// large wraps, and raises OVERFLOWED.
template <class W>
FPA_DEVICE Integer<W> from_real(Environment &env, Real<W> x, uint64_t mode)
{
    x = whole(env, x, mode);
    const bool regular = x.kind == KIND_REGULAR;
    const int up = regular ? x.exponent - W::BITS : 0;
    slice::mask(x.significand, regular && up < W::BITS ? ONES : 0);
    Integer<W> r = {shifted_right(x.significand, greater(-up, 0))};
    if (GroupOf<W>::somewhere(up > 0)) r = resized<1>(shifted_left(r, lesser(greater(up, 0), W::BITS - 1)));
    negate_if(x.negative != 0, r.part[0]);
    env.flags |= regular && (x.negative || up > 0) ? OVERFLOWED : 0;
    return r;
}

} // namespace integer

} // namespace fpa
