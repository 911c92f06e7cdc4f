// Float square root. slice::root gives the exact head and tail. See docs/internals/algorithms.md, from "Quotients and
// roots by digits" on.
#pragma once

#include "real/real.cuh"
#include "slice/quotient.cuh"

namespace fpa::real {

// sqrt(x), rounded. root(radicand, next) returns what slice::root does.
template <class W, class Root>
FPA_DEVICE Real<W> extract_root(Environment &env, const Real<W> &x, Rounding to, Root root)
{
    const CellsInOneLane<W> kinds = {{root_kinds}};
    const uint32_t kind = kinds.of(x.negative, x.kind, env.options);

    // Halving the significand makes an odd exponent even. The radicand is then in [1/4, 1), and its root in [1/2, 1).
    Slice<W> radicand = x.significand;
    const uint32_t next = slice::shift_right(radicand, uint32_t(x.exponent) & 1);

    const Expansion<W> s = root(radicand, next);
    env.rare |= kind == KIND_REGULAR ? s.rare : 0;
    return round<W>(env, {{s.head, (x.exponent + 1) >> 1, x.negative, kind, 0}, s.tail}, to, kinds);
}

template <class W>
FPA_DEVICE Real<W> sqrt(Environment &env, const Real<W> &x, Rounding to)
{
    return extract_root(env, x, to,
                        [](const Slice<W> &radicand, uint32_t next) { return slice::root(radicand, next); });
}

} // namespace fpa::real
