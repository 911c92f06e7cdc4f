// Division of an integer by one 64-bit word, in time O(LIMBS + log LANES), by the scan of slice/short.cuh. See
// docs/internals/algorithms.md, "A 64-bit operand".
#pragma once

#include "integer/integer.cuh"
#include "slice/short.cuh"

namespace fpa::integer {

// The quotient and the remainder. The host has shifted the divisor left by `zeros` bits to give `word`, whose top bit
// is set, and computed slice::WordDivisor's `reciprocal`. All elements share them. If `word` is 0, both results are 0
// and DIVIDED_BY_ZERO is raised.
template <class W>
FPA_DEVICE Both<Integer<W>, Integer<W>> divrem_short(Environment &env, const Integer<W> &a, uint64_t word,
                                                     uint64_t reciprocal, uint64_t zeros)
{
    if (word == 0) {
        env.flags |= DIVIDED_BY_ZERO;
        return {};
    }

    // The dividend shifts left as the divisor did. The bits that leave the top lane are the first remainder.
    Slice<W> x = a.part[0];
    uint64_t rest = slice::move_up(x, zeros);

    const slice::WordDivisor divisor = {word, reciprocal};
    if constexpr (W::LANES > 1) rest = slice::remainder_from_above(x, rest, divisor);
    rest = slice::divide_slice(x, rest, divisor);
    return {{x}, {from_word<W>(rest >> zeros)}};
}

} // namespace fpa::integer
