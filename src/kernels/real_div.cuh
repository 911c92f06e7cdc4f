// Division.
#pragma once

#include "real.cuh"
#include "slice_recurrence.cuh"

namespace real {

template <class W>
FPA_DEVICE Real<W> div(Environment &env, const Real<W> &a, const Real<W> &b, Rounding to)
{
    uint32_t kind = KIND_REGULAR;
    if ((a.kind | b.kind) != KIND_REGULAR) kind = quotient_kinds[a.kind][b.kind];

    // Halving a dividend that is not under the divisor puts the quotient in [1/2, 1).
    Slice<W> dividend = a.significand;
    const uint32_t halved = !slice::exceeds(b.significand, dividend);
    const uint32_t next = slice::shift_right(dividend, halved);
    const Expansion<W> q = slice::divide_by_digits(dividend, next, b.significand);
    env.flags |= kind == KIND_REGULAR ? q.rare : 0;

    const int32_t exponent = lesser(a.exponent - b.exponent, EXPONENT_MAX + 1) + int32_t(halved);
    return round<W>(env, {{q.head, exponent, a.negative ^ b.negative, kind, 0}, q.tail}, to);
}

} // namespace real
