// Operations that do no arithmetic on significands: copies, changes of precision, sign or exponent, selection, and the
// neighbouring float.
#pragma once

#include "real/real.cuh"

namespace fpa::real {

// x and its ternary value as they are, for a destination of the same precision.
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

// x * 2^shift, where `shift` holds an int64_t of at most 2^32 in magnitude. An exponent out of range is clamped to one
// that overflows or underflows in the same way.
template <class W>
FPA_DEVICE Real<W> scale(Environment &env, Real<W> x, uint64_t shift, Rounding to)
{
    x.exponent =
        int32_t(lesser<int64_t>(greater<int64_t>(x.exponent + int64_t(shift), EXPONENT_MIN - 3), EXPONENT_MAX + 1));
    return set(env, x, to);
}

// mpfr_nextabove if the mode is UPWARD, and mpfr_nextbelow if it is DOWNWARD. It moves x that way by less than an ulp
// and rounds in that mode. The result is never a tiny, and only NaN raises a flag.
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

// Shifts the significand of a regular x left until its top bit is set, and lowers the exponent to match. If the
// significand is 0, x becomes a zero.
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

} // namespace fpa::real
