// Square root.
#pragma once

#include "real/real.cuh"
#include "slice/newton.cuh"

namespace real {

template <class W>
FPA_DEVICE Real<W> sqrt(Environment &env, const Real<W> &x, Rounding to)
{
    const CellsInOneLane<W> kinds = {{root_kinds}};
    const uint32_t kind = kinds.of(x.negative, x.kind, env.options);

    // An odd exponent gives a bit to the significand, which is then in [1/4, 1).
    Slice<W> radicand = x.significand;
    const uint32_t next = slice::shift_right(radicand, uint32_t(x.exponent) & 1);

    const Expansion<W> s = slice::root(radicand, next);
    env.flags |= kind == KIND_REGULAR ? s.rare : 0;
    return round<W>(env, {{s.head, (x.exponent + 1) >> 1, x.negative, kind, 0}, s.tail}, to, kinds);
}

} // namespace real
