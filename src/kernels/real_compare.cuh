// Signs, classes and order.
#pragma once

#include "real.cuh"

namespace real {

FPA_DEVICE int32_t sign_of(int32_t x)
{
    return int32_t(x > 0) - int32_t(x < 0);
}

// -1, 0 or 1, unless one is NaN.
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

} // namespace real
