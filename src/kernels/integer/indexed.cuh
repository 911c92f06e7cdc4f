// fpa_take and fpa_put in a recorded loop. The kernel's text does the load and the store, at `index_offset`.
#pragma once

#include "integer/integer.cuh"
#include "real/set.cuh"

namespace fpa {

template <class W>
FPA_DEVICE uint64_t index_word(const Integer<W> &index)
{
    return GroupOf<W>::word_from(0, join(index.part[0].limb[1], index.part[0].limb[0]));
}

// An index outside the array's `count` gives the first element's.
template <class W>
FPA_DEVICE int64_t index_offset(const Integer<W> &index, uint64_t count, uint64_t step)
{
    const uint64_t word = index_word(index);
    return int64_t(word < count ? word * step : 0);
}

namespace real {

template <class W>
FPA_DEVICE Real<W> take(Environment &env, const Integer<W> &index, uint64_t count, uint64_t /*step*/, Real<W> x,
                        Rounding to)
{
    if (index_word(index) >= count) {
        x.kind = KIND_NAN;
        x.exponent = 0;
        env.flags |= OUT_OF_RANGE;
    }
    return set(env, x, to);
}

template <class W>
FPA_DEVICE Real<W> put(Environment & /*env*/, const Integer<W> & /*index*/, uint64_t /*count*/, uint64_t /*step*/,
                       const Real<W> &x, Rounding /*to*/)
{
    return x;
}

} // namespace real

} // namespace fpa
