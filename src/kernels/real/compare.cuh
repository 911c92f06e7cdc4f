// Comparisons, signs and classes of floats, and min, max and dim. Special values are ordered by rank_of
// (abi/special.h), and regular ones by exponent and then by significand. The tests, such as `less`, give the float 1 or
// 0.
#pragma once

#include "real/add.cuh"
#include "real/import.cuh"
#include "real/set.cuh"

namespace fpa::real {

FPA_DEVICE int32_t sign_of(int32_t x)
{
    return int32_t(x > 0) - int32_t(x < 0);
}

// The sign of a - b: -1, 0 or 1. It means nothing if either is NaN.
template <class W>
FPA_DEVICE int32_t order(const Real<W> &a, const Real<W> &b)
{
    const bool above = slice::exceeds(a.significand, b.significand);
    const bool below = slice::exceeds(b.significand, a.significand);
    const int32_t by_rank = sign_of(rank_of(a.kind, a.negative) - rank_of(b.kind, b.negative));
    if (by_rank != 0 || a.kind != KIND_REGULAR) return by_rank;
    const int32_t by_size =
        a.exponent != b.exponent ? sign_of(a.exponent - b.exponent) : int32_t(above) - int32_t(below);
    return a.negative ? -by_size : by_size;
}

template <class W>
FPA_DEVICE int32_t cmp(Environment &env, const Real<W> &a, const Real<W> &b, Rounding /*to*/)
{
    const int32_t result = order(a, b);
    if (a.kind != KIND_NAN && b.kind != KIND_NAN) return result;
    env.flags |= OUT_OF_RANGE;
    return 0;
}

template <class W>
FPA_DEVICE int32_t sgn(Environment &env, const Real<W> &x, Rounding /*to*/)
{
    if (x.kind != KIND_NAN) return sign_of(rank_of(x.kind, x.negative) - CLASS_OF_POSITIVE_ZERO);
    env.flags |= OUT_OF_RANGE;
    return 0;
}

template <class W>
FPA_DEVICE int32_t classify(Environment & /*env*/, const Real<W> &x, Rounding /*to*/)
{
    return class_of(x.kind, x.negative);
}

template <class W>
FPA_DEVICE int32_t cmpabs(Environment &env, Real<W> a, Real<W> b, Rounding to)
{
    a.negative = b.negative = 0;
    return cmp(env, a, b, to);
}

template <class W>
FPA_DEVICE bool either_is_nan(const Real<W> &a, const Real<W> &b)
{
    return a.kind == KIND_NAN || b.kind == KIND_NAN;
}

template <class W>
FPA_DEVICE Real<W> less(Environment & /*env*/, const Real<W> &a, const Real<W> &b, Rounding /*to*/)
{
    return from_integer<W>(order(a, b) < 0 && !either_is_nan(a, b));
}

template <class W>
FPA_DEVICE Real<W> lessequal(Environment & /*env*/, const Real<W> &a, const Real<W> &b, Rounding /*to*/)
{
    return from_integer<W>(order(a, b) <= 0 && !either_is_nan(a, b));
}

template <class W>
FPA_DEVICE Real<W> equal(Environment & /*env*/, const Real<W> &a, const Real<W> &b, Rounding /*to*/)
{
    return from_integer<W>(order(a, b) == 0 && !either_is_nan(a, b));
}

template <class W>
FPA_DEVICE Real<W> unordered(Environment & /*env*/, const Real<W> &a, const Real<W> &b, Rounding /*to*/)
{
    return from_integer<W>(either_is_nan(a, b));
}

// The maximum of a and b if `direction` is 1, or the minimum if it is -1, rounded. As in MPFR, a NaN is returned only
// if both are NaN, and -0 is less than +0.
template <class W>
FPA_DEVICE Real<W> extreme(Environment &env, const Real<W> &a, const Real<W> &b, int direction, Rounding to)
{
    const int32_t by_value = order(b, a);
    const int32_t further = direction * (by_value != 0 ? by_value : int32_t(a.negative) - int32_t(b.negative));
    return set(env, choose(either_is_nan(a, b) ? a.kind == KIND_NAN : further > 0, b, a), to);
}

template <class W>
FPA_DEVICE Real<W> min(Environment &env, const Real<W> &a, const Real<W> &b, Rounding to)
{
    return extreme(env, a, b, -1, to);
}

template <class W>
FPA_DEVICE Real<W> max(Environment &env, const Real<W> &a, const Real<W> &b, Rounding to)
{
    return extreme(env, a, b, 1, to);
}

// a - b where that is positive or NaN. Elsewhere the group subtracts -0 from +0, and so stays in step with its warp.
template <class W>
FPA_DEVICE Real<W> dim(Environment &env, Real<W> a, Real<W> b, Rounding to)
{
    if (order(a, b) <= 0 && !either_is_nan(a, b)) {
        a.kind = b.kind = KIND_ZERO;
        a.negative = 0;
        b.negative = 1;
    }
    return sub(env, a, b, to);
}

} // namespace fpa::real
