// Copying, and changing precision or sign.
#pragma once

#include "real.cuh"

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

} // namespace real
