// Taking a float apart, into its integer and its fraction or its exponent and its significand, and steps that replace
// one such part.
#pragma once

#include "abi/range.h"
#include "real/predicates.cuh"
#include "real/rint.cuh"

namespace fpa::real {

// mpfr_rint_floor and its kin: the exact integer in `first_mode`, which is then rounded as any number is.
template <class W>
FPA_DEVICE Real<W> rint_then(Environment &env, const Real<W> &x, uint64_t first_mode, Rounding to)
{
    Environment quiet = inner_environment();

    return set(env, rint(quiet, x, {W::BITS, int(first_mode)}), to);
}

template <class W>
FPA_DEVICE Both<Real<W>, Real<W>> modf(Environment &env, const Real<W> &x, Rounding to, Rounding second_to)
{
    return {rint_then(env, x, TOWARD_ZERO, to), frac(env, x, second_to)};
}

// The exponent is that of the rounded x, and 0 unless x is regular.
template <class W>
FPA_DEVICE Both<Real<W>, Real<W>> frexp(Environment &env, Real<W> x, Rounding exponent_to, Rounding to)
{
    int64_t exponent = x.exponent;
    x.exponent = 0;
    x = set(env, x, to);
    exponent += x.exponent;
    x.exponent = 0;
    return {counted<W>(env, uint64_t(exponent < 0 ? -exponent : exponent), exponent < 0, exponent_to), x};
}

// x stays as it is unless it is regular, and e is an integer in the range that the word describes.
template <class W>
FPA_DEVICE Real<W> set_exp(Environment & /*env*/, Real<W> x, const Real<W> &e, uint64_t word, Rounding /*to*/)
{
    Environment quiet = inner_environment();
    const exponent_range range = unpack_range(word);
    const int32_t exponent = int32_t(to_integer(quiet, e, TOWARD_ZERO, EXPONENT_MAX, -EXPONENT_MIN));
    if (x.kind == KIND_REGULAR && quiet.flags == 0 && exponent >= range.emin && exponent <= range.emax)
        x.exponent = exponent;
    x.ternary = 0;
    return x;
}

// If `tells` is 1, the ternary value is the direction of the step, for `confine`.
template <class W>
FPA_DEVICE Real<W> nexttoward(Environment &env, Real<W> x, const Real<W> &y, uint64_t tells, Rounding to)
{
    const int32_t direction = order(y, x);
    if (y.kind == KIND_NAN) x.kind = KIND_NAN;
    const bool stays = direction == 0 && x.kind != KIND_NAN;
    Real<W> r = choose(stays, x, next(env, x, {to.prec, direction > 0 ? UPWARD : DOWNWARD}));
    r.ternary = tells && r.kind != KIND_NAN ? direction : 0;
    return r;
}

} // namespace fpa::real
