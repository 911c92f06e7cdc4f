// Integer square roots with remainder: the floats' root of the top half, and one exact square to correct it. See
// docs/internals/integer-algorithms.md, "Division and roots".
#pragma once

#include "integer/mul.cuh"
#include "slice/quotient.cuh"

namespace fpa::integer {

// s = floor(sqrt(a)), and a - s^2.
//
// The radicand shifts left by an even count, 2 `pairs`, until it fills two parts and its top limb is at least B / 4.
// Its low part is then under B^WIDTH, and twice its root is not, so the root of the high part alone is at most one
// short.
template <class W, int Parts>
FPA_DEVICE Both<Integer<W>, Integer<W, 2>> sqrtrem(Environment &env, const Integer<W, Parts> &a)
{
    const int length = bit_length(a);
    const int pairs = W::BITS - (greater(length, 1) + 1) / 2;
    const bool one_part = 2 * pairs >= W::BITS;
    Integer<W, 2> rest = resized<2>(a);
    Slice<W> high =
        shifted_left(choose(one_part, {{{}, a.part[0]}}, rest), 2 * pairs - (one_part ? W::BITS : 0)).part[1];
    if (length == 0) high.top() = TOP_BIT;

    Slice<W> s = shifted_right(slice::root(high, 0).head, length == 0 ? W::BITS : pairs);
    subtract(rest, product<true>(s, s));

    // (s + 1)^2 = s^2 + (2 s + 1)
    Integer<W, 2> odd = {{s, from_word<W>(GroupOf<W>::from_top(s.top()) >> 31)}};
    slice::shift_left(odd.part[0], 1, ONES);
    Integer<W, 2> reduced = rest;
    const bool short_by_one = subtract(reduced, odd) == 0;
    slice::add_word(s, short_by_one);
    env.rare |= short_by_one ? RARE_ROOT_STEP : 0;
    return {{s}, choose(short_by_one, reduced, rest)};
}

} // namespace fpa::integer
