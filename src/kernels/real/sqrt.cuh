// Float square root. slice::root gives the exact head and tail, by a digit recurrence or by Newton's iteration. See
// docs/internals/algorithms.md, "Quotients and roots by digits" and "Newton's iteration".
#pragma once

#include "real/real.cuh"
#include "slice/newton.cuh"

namespace fpa::real {

template <class W>
FPA_DEVICE Real<W> sqrt(Environment &env, const Real<W> &x, Rounding to)
{
    const CellsInOneLane<W> kinds = {{root_kinds}};
    const uint32_t kind = kinds.of(x.negative, x.kind, env.options);

    // Halving the significand makes an odd exponent even. The radicand is then in [1/4, 1), and its root in [1/2, 1).
    Slice<W> radicand = x.significand;
    const uint32_t next = slice::shift_right(radicand, uint32_t(x.exponent) & 1);

    const Expansion<W> s = slice::root(radicand, next);
    env.rare |= kind == KIND_REGULAR ? s.rare : 0;
    return round<W>(env, {{s.head, (x.exponent + 1) >> 1, x.negative, kind, 0}, s.tail}, to, kinds);
}

} // namespace fpa::real
