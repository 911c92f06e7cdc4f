// Division.
#pragma once

#include "real/real.cuh"
#include "slice/newton.cuh"
#include "slice/product.cuh"

namespace real {

// a / b. Unless `Error` is 0, `approximate` is tried first: it gets the dividend, the limb under that and whether it
// was halved, and gives the quotient of the significands within that error.
template <uint32_t Error, class W, class Approximate>
FPA_DEVICE Real<W> divide(Environment &env, const Real<W> &a, const Real<W> &b, Rounding to, Approximate approximate)
{
    const CellsInOneLane<W> kinds = {{quotient_kinds}};
    const uint32_t kind = kinds.of(a.kind, b.kind, env.options);

    // Halving a dividend that is not under the divisor puts the quotient in [1/2, 1).
    const Slice<W> &divisor = b.significand;
    Slice<W> dividend = a.significand;
    const uint32_t halved = !slice::exceeds(divisor, dividend);
    const uint32_t next = slice::shift_right(dividend, halved);

    Expansion<W> q;
    bool done = false;
    if constexpr (Error > 0)
        done = slice::confirm(q, approximate(dividend, next, halved), Error,
                              [&](int /*zeros*/) { return slice::trailing_zeros(divisor); });
    if (!done) {
        q = slice::divide_by_digits(dividend, next, divisor);
        q.rare |= Error > 0 ? RARE_EXACT_DIGITS : 0;
    }
    env.flags |= kind == KIND_REGULAR ? q.rare : 0;

    const int32_t exponent = lesser(a.exponent - b.exponent, EXPONENT_MAX + 1) + int32_t(halved);
    return round<W>(env, {{q.head, exponent, a.negative ^ b.negative, kind, 0}, q.tail}, to, kinds);
}

template <class W>
FPA_DEVICE Real<W> div(Environment &env, const Real<W> &a, const Real<W> &b, Rounding to)
{
    constexpr uint32_t ERROR = W::METHOD == METHOD_TENSOR ? slice::NEWTON_ERROR : 0;
    return divide<ERROR>(env, a, b, to, [&](const auto &dividend, uint32_t next, uint32_t /*halved*/) {
        return slice::divide_by_newton(dividend, next, b.significand);
    });
}

template <class W>
FPA_DEVICE Guarded<W> invert(Environment & /*env*/, const Real<W> &b, Rounding /*to*/)
{
    return slice::half_reciprocal(b.significand);
}

// a / b, given invert(b), for the price of a product.
//
// In the guard, a x lacks the high half's error and its fraction, 2 for the top limb that stands for a beside the
// inverse's guard, and the inverse's own 4. Its last bit may be a sticky one, so it is cleared, for 1 more.
template <class W>
FPA_DEVICE Real<W> div_by_inverse(Environment &env, const Real<W> &a, const Real<W> &b, const Guarded<W> &inverse,
                                  Rounding to)
{
    using G = GroupOf<W>;
    constexpr uint32_t ERROR = 2 * (slice::HIGH_HALF_ERROR<W> + 8);
    return divide<ERROR>(env, a, b, to, [&](const Slice<W> & /*dividend*/, uint32_t /*next*/, uint32_t halved) {
        Guarded<W> q = slice::multiply_high(a.significand, inverse.limbs);
        q.guard &= ~1U;
        slice::add(q, {{}, uint32_t(uint64_t(G::from_top(a.significand.top())) * inverse.guard >> 32)});
        slice::shift_left(q.limbs, 1 - halved, q.guard);
        q.guard <<= 1 - halved;
        return q;
    });
}

} // namespace real
