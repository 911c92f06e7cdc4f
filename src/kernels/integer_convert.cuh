// Integers to floats, and back.
#pragma once

#include "integer.cuh"
#include "real_integer.cuh"

namespace real {

template <class W>
FPA_DEVICE Real<W> from_natural(Environment &env, const Integer<W> &a, Rounding to)
{
    Real<W> x = {a.part[0], W::BITS, 0, KIND_REGULAR, 0};
    normalise(x);
    return set(env, x, to);
}

} // namespace real

namespace integer {

// The destination is one part.
template <class W>
FPA_DEVICE Integer<W> from_real(Environment &env, Real<W> x, uint64_t mode)
{
    if (x.kind == KIND_NAN || x.kind == KIND_INF) {
        env.flags |= OUT_OF_RANGE;
        x.kind = KIND_ZERO;
    }
    x = real::rint(env, x, {W::BITS, int(mode)});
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
