// Division of an integer by one word, in time O(LIMBS + log LANES).
#pragma once

#include "integer/integer.cuh"
#include "slice/short.cuh"

namespace integer {

// The divisor is word / 2^zeros, and `reciprocal` is as WordDivisor wants it. A word of 0 stands for a divisor of 0.
template <class W>
FPA_DEVICE Both<Integer<W>, Integer<W>> divrem_short(Environment &env, const Integer<W> &a, uint64_t word,
                                                     uint64_t reciprocal, uint64_t zeros)
{
    if (word == 0) {
        env.flags |= DIVIDED_BY_ZERO;
        return {};
    }

    // The dividend moves up as the divisor did. What leaves the top lane is the first remainder.
    Slice<W> x = a.part[0];
    uint64_t rest = slice::move_up(x, zeros);

    const slice::WordDivisor divisor = {word, reciprocal};
    if constexpr (W::LANES > 1) rest = slice::remainder_from_above(x, rest, divisor);
    rest = slice::divide_slice(x, rest, divisor);
    return {{x}, {from_word<W>(rest >> zeros)}};
}

} // namespace integer
