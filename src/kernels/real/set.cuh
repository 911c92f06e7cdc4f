// Copying, and changing precision, sign, exponent or last place.
#pragma once

#include "real/real.cuh"

namespace real {

template <class W>
FPA_DEVICE Real<W> copy(Environment & /*env*/, const Real<W> &x, Rounding /*to*/)
{
    return x;
}

template <class W>
FPA_DEVICE Real<W> set_with_sign(Environment &env, const Real<W> &x, uint32_t negative, Rounding to)
{
    return round<W>(env, {{x.significand, x.exponent, negative, x.kind, 0}, 0}, to);
}

template <class W>
FPA_DEVICE Real<W> set(Environment &env, const Real<W> &x, Rounding to)
{
    return set_with_sign(env, x, x.negative, to);
}

template <class W>
FPA_DEVICE Real<W> neg(Environment &env, const Real<W> &x, Rounding to)
{
    return set_with_sign(env, x, x.negative ^ 1, to);
}

template <class W>
FPA_DEVICE Real<W> abs(Environment &env, const Real<W> &x, Rounding to)
{
    return set_with_sign(env, x, 0, to);
}

template <class W>
FPA_DEVICE Real<W> copysign(Environment &env, const Real<W> &a, const Real<W> &b, Rounding to)
{
    return set_with_sign(env, a, b.negative, to);
}

template <class W>
FPA_DEVICE Real<W> select(Environment &env, const Real<W> &condition, const Real<W> &a, const Real<W> &b, Rounding to)
{
    return set(env, choose(condition.kind != KIND_ZERO, a, b), to);
}

// x * 2^shift, for a signed shift of at most 2^32 in size.
template <class W>
FPA_DEVICE Real<W> scale(Environment &env, Real<W> x, uint64_t shift, Rounding to)
{
    x.exponent =
        int32_t(lesser<int64_t>(greater<int64_t>(x.exponent + int64_t(shift), EXPONENT_MIN - 3), EXPONENT_MAX + 1));
    return set(env, x, to);
}

// The neighbour of x in the mode's direction: x moved by less than a last place, and rounded on, with no tiny made.
template <class W>
FPA_DEVICE Real<W> next(Environment &env, Real<W> x, Rounding to)
{
    if (x.kind == KIND_ZERO) {
        x.kind = KIND_TINY;
        x.negative = to.mode == DOWNWARD;
    }
    const bool inward = !is_directed_away(to.mode, x.negative);
    if (x.kind == KIND_INF && inward) {
        x.kind = KIND_REGULAR;
        x.exponent = EXPONENT_MAX + 2;
    }
    slice::flip(x.significand, ONES);
    slice::add_word(x.significand, inward);
    slice::flip(x.significand, ONES);
    const uint32_t shift = ~GroupOf<W>::from_top(x.significand.top()) >> 31;
    slice::shift_left(x.significand, shift, ONES);
    x.exponent -= int32_t(shift);

    Environment quiet = {UNDERFLOW_TO_ZERO | TINY_IS_INFINITESIMAL, 0, 0, 0, 0, nullptr};
    Real<W> r = round<W>(quiet, {x, 1}, to);
    r.ternary = 0;
    env.flags |= quiet.flags & MADE_NAN;
    return r;
}

// Moves the significand of a regular x up until its top bit is set. If it has no bits, x becomes a zero.
template <class W>
FPA_DEVICE void normalise(Real<W> &x)
{
    Guarded<W> moved = {x.significand, 0};
    x.exponent -= 32 * int32_t(slice::drop_zero_limbs(moved));
    const int zeros = ptx::leading_zeros(GroupOf<W>::from_top(moved.limbs.top()));
    slice::shift_left(moved.limbs, uint32_t(zeros));
    x.significand = moved.limbs;
    x.exponent -= zeros;
    if (zeros == 32 && x.kind == KIND_REGULAR) x.kind = KIND_ZERO;
}

} // namespace real
