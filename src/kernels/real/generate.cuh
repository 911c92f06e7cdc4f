// Floats that come from no array: the element's index (fpa_index), the iteration of a recorded loop (fpa_pass), and
// random numbers (fpa_urandom).
#pragma once

#include "abi/random.h"
#include "real/import.cuh"
#include "real/set.cuh"

namespace fpa::real {

template <class W>
FPA_DEVICE Real<W> index(Environment &env, Rounding to)
{
    return set(env, from_integer<W>(env.index), to);
}

template <class W>
FPA_DEVICE Real<W> pass(Environment &env, Rounding to)
{
    return set(env, from_integer<W>(env.pass), to);
}

// A multiple of 2^-prec, uniform in [0, 1). Words of abi/random.h fill it from the top, so the layout changes no bit.
template <class W>
FPA_DEVICE Real<W> urandom(Environment &env, uint64_t seed, Rounding to)
{
    Real<W> x = {{}, 0, 0, KIND_REGULAR, 0};
    FPA_UNROLL
    for (int i = 0; i < W::LIMBS; i += 2) {
        const uint64_t word = random_word(seed, env.index, uint32_t(W::WIDTH - 2 - slice::offset<W>() - i) / 2);
        x.significand.limb[i] = uint32_t(word);
        x.significand.limb[i + 1] = uint32_t(word >> 32);
    }
    fill_low_bits(x.significand, W::BITS - to.prec, 0);
    normalise(x);
    return set(env, x, to);
}

} // namespace fpa::real
