// Float division: slice::quotient, or a product with the inverse of a divisor that all elements share. See
// docs/internals/algorithms.md, from "Quotients and roots by digits" on.
#pragma once

#include "real/real.cuh"
#include "slice/product.cuh"
#include "slice/quotient.cuh"

namespace fpa::real {

// a / b, rounded. quotient(dividend, next, halved) gets a's significand, halved if `halved` is 1, and the limb under
// that. It returns the Expansion of their quotient by b's significand.
template <class W, class Quotient>
FPA_DEVICE Real<W> divide(Environment &env, const Real<W> &a, const Real<W> &b, Rounding to, Quotient quotient)
{
    const CellsInOneLane<W> kinds = {{quotient_kinds}};
    const uint32_t kind = kinds.of(a.kind, b.kind, env.options);

    // Halving a dividend that is not under the divisor puts the quotient in [1/2, 1).
    Slice<W> dividend = a.significand;
    const uint32_t halved = !slice::exceeds(b.significand, dividend);
    const uint32_t next = slice::shift_right(dividend, halved);

    const Expansion<W> q = quotient(dividend, next, halved);
    env.rare |= kind == KIND_REGULAR ? q.rare : 0;

    const int32_t exponent = lesser(a.exponent - b.exponent, EXPONENT_MAX + 1) + int32_t(halved);
    return round<W>(env, {{q.head, exponent, a.negative ^ b.negative, kind, 0}, q.tail}, to, kinds);
}

template <class W>
FPA_DEVICE Real<W> div(Environment &env, const Real<W> &a, const Real<W> &b, Rounding to)
{
    return divide(env, a, b, to, [&](const Slice<W> &dividend, uint32_t next, uint32_t /*halved*/) {
        return slice::quotient(dividend, next, b.significand);
    });
}

// 1 / (2 d), for b's significand d. The host runs this once for a scalar divisor, and passes it to div_by_inverse.
template <class W>
FPA_DEVICE Guarded<W> invert(Environment & /*env*/, const Real<W> &b, Rounding /*to*/)
{
    return slice::half_reciprocal(b.significand);
}

// a / b, given inverse = invert(b), for the price of a product.
//
// The product of a's significand and the inverse is too small, in the guard, by less than the sum of: HIGH_HALF_ERROR;
// 1 for the bits under the guard; 2 because only a's top limb multiplies the inverse's guard; 4 for the inverse's own
// error; and 1 for clearing the guard's last bit, which may be a sticky bit. The shift to the left doubles that.
template <class W>
FPA_DEVICE Real<W> div_by_inverse(Environment &env, const Real<W> &a, const Real<W> &b, const Guarded<W> &inverse,
                                  Rounding to)
{
    using G = GroupOf<W>;
    constexpr uint32_t ERROR = 2 * (slice::HIGH_HALF_ERROR<W> + 8);
    return divide(env, a, b, to, [&](const Slice<W> &dividend, uint32_t next, uint32_t halved) {
        return slice::quotient_from(dividend, next, b.significand, ERROR, [&] {
            Guarded<W> q = slice::multiply_high(a.significand, inverse.limbs);
            q.guard &= ~1U;
            slice::add(q, {{}, uint32_t(uint64_t(G::from_top(a.significand.top())) * inverse.guard >> 32)});
            slice::shift_left(q.limbs, 1 - halved, q.guard);
            q.guard <<= 1 - halved;
            return q;
        });
    });
}

} // namespace fpa::real
