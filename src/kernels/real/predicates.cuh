// Properties of floats, as floats: 1 or 0 for a predicate. None raises a flag. A tiny operand is an infinitesimal.
#pragma once

#include "real/compare.cuh"
#include "real/export.cuh"

namespace fpa::real {

// Whether x is an integer, or no regular number.
template <class W>
FPA_DEVICE bool is_whole(const Real<W> &x)
{
    const int dropped = W::BITS - lesser(greater(x.exponent, 0), W::BITS);
    return cut<W, true>(x.significand, 0, dropped).tail == 0 || x.kind != KIND_REGULAR;
}

// `kinds` has a bit for each enum kind.
template <class W>
FPA_DEVICE Real<W> is_among(Environment & /*env*/, const Real<W> &x, uint64_t kinds, Rounding /*to*/)
{
    return from_integer<W>(kinds >> x.kind & 1);
}

template <class W>
FPA_DEVICE Real<W> integer_p(Environment & /*env*/, const Real<W> &x, Rounding /*to*/)
{
    return from_integer<W>(is_whole(x) && x.kind <= KIND_ZERO);
}

template <class W>
FPA_DEVICE Real<W> signbit(Environment & /*env*/, const Real<W> &x, Rounding /*to*/)
{
    return from_integer<W>(x.negative && x.kind != KIND_NAN);
}

// Whether x, rounded to an integer in the mode of `to`, is from -most_negative to `most`.
template <class W>
FPA_DEVICE Real<W> fits(Environment & /*env*/, const Real<W> &x, uint64_t most, uint64_t most_negative, Rounding to)
{
    Environment quiet = inner_environment();
    to_integer(quiet, x, to.mode, most, most_negative);
    return from_integer<W>(!(quiet.flags & OUT_OF_RANGE));
}

template <class W>
FPA_DEVICE Real<W> lessgreater_p(Environment & /*env*/, const Real<W> &a, const Real<W> &b, Rounding /*to*/)
{
    return from_integer<W>(order(a, b) != 0 && !either_is_nan(a, b));
}

// a <= b in IEEE 754's total order, where every NaN is positive.
template <class W>
FPA_DEVICE Real<W> total_order_p(Environment & /*env*/, const Real<W> &a, const Real<W> &b, Rounding /*to*/)
{
    const int32_t sign = order(a, b);
    if (either_is_nan(a, b)) return from_integer<W>(b.kind == KIND_NAN);
    return from_integer<W>(sign != 0 ? sign < 0 : a.negative >= b.negative);
}

// An integer as a result. It is rounded to nearest, whatever the mode.
template <class W>
FPA_DEVICE Real<W> counted(Environment &env, uint64_t magnitude, uint32_t negative, Rounding to)
{
    return set(env, from_integer<W>(magnitude, 0, negative && magnitude != 0), {to.prec, NEAREST_EVEN});
}

template <class W>
FPA_DEVICE Real<W> min_prec(Environment &env, const Real<W> &x, Rounding to)
{
    const int bits = W::BITS - slice::trailing_zeros(x.significand);
    return counted<W>(env, x.kind == KIND_REGULAR ? bits : 0, 0, to);
}

} // namespace fpa::real
