// Small steps on arrays of limbs that several methods share.
#pragma once

#include "warp/limbs.cuh"

namespace fpa::study {

template <int N>
using Limbs = uint32_t[N];

// Copies as many limbs as `to` has, from limb First on.
template <int First = 0, int N, class From>
FPA_DEVICE void take(Limbs<N> &to, const From &from)
{
    FPA_UNROLL
    for (int i = 0; i < N; i++) to[i] = from[First + i];
}

template <int N>
FPA_DEVICE void clear(Limbs<N> &x)
{
    FPA_UNROLL
    for (int i = 0; i < N; i++) x[i] = 0;
}

// Shifts left by under 32 bits. Returns `above`, shifted as the limb over x.
template <int N>
FPA_DEVICE uint32_t shift_up(Limbs<N> &x, int bits, uint32_t above = 0)
{
    above = ptx::funnel_left(x[N - 1], above, bits);
    FPA_UNROLL
    for (int i = N - 1; i >= 0; i--) x[i] = ptx::funnel_left(i > 0 ? x[i - 1] : 0, x[i], bits);
    return above;
}

// y if `bit` is 1, and 0 if it is 0.
template <int N>
FPA_DEVICE void take_if(uint32_t bit, Limbs<N> &to, const Limbs<N> &y)
{
    FPA_UNROLL
    for (int i = 0; i < N; i++) to[i] = y[i] & (0 - bit);
}

// Ends an *almost* Montgomery reduction, which subtracts m only from a sum that carried. That keeps values under R,
// though not under m.
template <int N>
FPA_DEVICE void subtract_if(uint32_t carry, Limbs<N> &x, const Limbs<N> &m)
{
    Limbs<N> term;
    take_if(carry, term, m);
    limbs::subtract(x, term);
}

// The same, once the product's low half has been reduced in x: adds the high half first.
template <int N>
FPA_DEVICE void add_high_half(Limbs<N> &x, const Limbs<2 * N> &product, const Limbs<N> &m)
{
    Limbs<N> high;
    take<N>(high, product);
    subtract_if(limbs::add(x, high), x, m);
}

} // namespace fpa::study
