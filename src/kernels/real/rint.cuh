// Rounding a float to an integer, as mpfr_rint, and its fractional part, as mpfr_frac.
#pragma once

#include "real/set.cuh"

namespace fpa::real {

// For a regular or tiny x with |x| < 1: whether it rounds to +-1 and not to 0.
template <class W>
FPA_DEVICE bool rounds_to_one(const Real<W> &x, int mode)
{
    const bool is_half = is_power_of_two(x.significand);
    if (!is_nearest(mode)) return is_directed_away(mode, x.negative);
    return x.kind == KIND_REGULAR && x.exponent == 0 && (mode == NEAREST_AWAY || !is_half);
}

// One rounding, at the units' place or at the last bit of the precision, whichever is higher.
template <class W>
FPA_DEVICE Real<W> rint(Environment &env, Real<W> x, Rounding to)
{
    const bool one = rounds_to_one(x, to.mode);
    x.ternary = 0;
    const bool fraction = x.kind == KIND_TINY || (x.kind == KIND_REGULAR && x.exponent <= 0);
    if (fraction) {
        x = {{}, 1, x.negative, uint32_t(one ? KIND_REGULAR : KIND_ZERO), 0};
        if (GroupOf<W>::is_top()) x.significand.top() = TOP_BIT;
        env.flags |= INEXACT;
    }
    Real<W> r = round<W, true>(env, {x, 0}, {x.kind == KIND_REGULAR ? lesser(to.prec, x.exponent) : to.prec, to.mode});
    if (fraction) r.ternary = one == bool(x.negative) ? -1 : 1;
    return r;
}

template <class W>
FPA_DEVICE Real<W> frac(Environment &env, Real<W> x, Rounding to)
{
    if (x.kind == KIND_INF) x.kind = KIND_ZERO;
    const int own = W::BITS - lesser(greater(x.exponent, 0), W::BITS) - 32 * slice::offset<W>();
    FPA_UNROLL
    for (int i = 0; i < W::LIMBS; i++) x.significand.limb[i] &= bits_under(own, i);
    normalise(x);
    return set(env, x, to);
}

} // namespace fpa::real
