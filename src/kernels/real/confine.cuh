// Brings a rounded result into a narrower exponent range, as mpfr_check_range and mpfr_subnormalize do. Its ternary
// value tells on which side the exact result lies, so the two roundings give what one would. See
// docs/internals/algorithms.md, "Narrow ranges".
#pragma once

#include "abi/range.h"
#include "real/real.cuh"

namespace fpa::real {

// mpfr_check_range, for a range within the kernels' own.
template <class W>
FPA_DEVICE void check_range(Environment &env, Real<W> &x, int64_t emin, int64_t emax, Rounding to)
{
    const bool outside = x.kind == KIND_REGULAR && (x.exponent < emin || x.exponent > emax);
    if (!GroupOf<W>::somewhere(outside)) return;
    const bool over = x.exponent > emax;
    if (outside) x.exponent = over ? EXPONENT_MAX + 1 : EXPONENT_MIN - int32_t(lesser<int64_t>(emin - x.exponent, 2));
    apply_range(env, x, x.negative ? -x.ternary : x.ternary, outside, to);
    if (outside && x.kind == KIND_REGULAR) x.exponent = int32_t(over ? emax : emin);
}

// mpfr_subnormalize, for an exponent of at least emin: x keeps only its bits from 2^(emin - 1) up. The result may be
// one binade higher.
template <class W>
FPA_DEVICE void subnormalize(Environment &env, Real<W> &x, int64_t emin, Rounding to)
{
    const bool subnormal = x.kind == KIND_REGULAR && x.exponent - emin < to.prec - 1;
    if (!GroupOf<W>::somewhere(subnormal)) return;
    if (subnormal) to.prec = int(x.exponent - emin) + 1;
    const bool is_midpoint = cut<W, true>(x.significand, 0, W::BITS - to.prec).tail == TOP_BIT;
    if (is_midpoint && is_nearest(to.mode) && x.ternary != 0) to.mode = x.ternary > 0 ? DOWNWARD : UPWARD;
    Environment inner = inner_environment();
    x = choose(subnormal, round<W, true>(inner, {x, 0}, to), x);
    if (subnormal) env.flags |= UNDERFLOWED | inner.flags | (x.ternary ? INEXACT : 0);
}

// x, with its ternary value, in the range that the word describes (abi/range.h).
template <class W>
FPA_DEVICE Real<W> confine(Environment &env, Real<W> x, uint64_t word, Rounding to)
{
    const exponent_range range = unpack_range(word);
    const bool is_step = word & RANGE_OF_STEP;
    Environment own = {is_step ? uint32_t(UNDERFLOW_TO_ZERO) : env.options, 0, 0, 0, 0, nullptr};
    if (is_step && x.ternary != 0) to.mode = x.ternary > 0 ? UPWARD : DOWNWARD;
    check_range(own, x, range.emin, range.emax, to);
    if (range.subnormal) subnormalize(own, x, range.emin, to);
    if (range.subnormal) check_range(own, x, range.emin, range.emax, to);
    if (is_step) x.ternary = 0;
    env.flags |= is_step ? 0 : own.flags;
    return x;
}

} // namespace fpa::real
