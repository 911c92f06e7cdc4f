// Float products and quotients by a number of at most 64 bits, in time linear in the width: fpa_mul_ui, fpa_div_d and
// their kin. Only the top 64 bits of b's significand are read. See docs/internals/algorithms.md, "A 64-bit operand".
#pragma once

#include "real/mul.cuh"
#include "slice/short.cuh"

namespace fpa::real {

template <class W>
FPA_DEVICE Real<W> mul_short(Environment &env, const Real<W> &a, const Real<W> &b, Rounding to)
{
    return round(env, normalise_product(outline_product(a, b), slice::multiply_by_word(a.significand, top_word(b))), to,
                 CellsOf{product_kinds});
}

// a / b. The host computes `reciprocal` from b's top 64 bits, as slice::WordDivisor defines it.
template <class W>
FPA_DEVICE Real<W> div_short(Environment &env, const Real<W> &a, const Real<W> &b, uint64_t reciprocal, Rounding to)
{
    const CellsInOneLane<W> kinds = {{quotient_kinds}};
    const uint32_t kind = kinds.of(a.kind, b.kind, env.options);

    // Halving a dividend that is not under the divisor puts the quotient in [1/2, 1).
    const slice::WordDivisor divisor = {top_word(b), reciprocal};
    const uint32_t halved = top_word(a) >= divisor.word;
    Slice<W> dividend = a.significand;
    const uint32_t next = slice::shift_right(dividend, halved);
    const Guarded<W> q = slice::divide_by_word(dividend, next, divisor);
    const int32_t exponent = lesser(a.exponent - b.exponent, EXPONENT_MAX + 1) + int32_t(halved);
    return round<W>(env, {{q.limbs, exponent, a.negative ^ b.negative, kind, 0}, q.guard}, to, kinds);
}

template <class W>
FPA_DEVICE Real<W> div_narrow(Environment &env, const Real<W> &a, const Real<W> &b, Rounding to)
{
    return div_short(env, a, b, slice::word_reciprocal(top_word(b)), to);
}

} // namespace fpa::real
