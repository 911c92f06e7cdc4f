// sec, csc and cot, and their hyperbolic twins. function/result.cuh explains Result, and
// docs/internals/function-algorithms.md, "Functions", has the errors.
#pragma once

#include "function/circular.cuh"
#include "function/exp.cuh"

namespace fpa {

namespace elementary {

// The cases NaN, zero and a very small power of two, for an odd function 1 / x + c x + ..., where `larger` says that
// c > 0.
template <class W>
FPA_DEVICE void odd_pole_at_zero(Result<W> &result, const Real<W> &x, bool larger)
{
    result.special(x.kind == KIND_NAN, KIND_NAN);
    result.pole(x.kind == KIND_ZERO, x.negative);
    result.hugs_reciprocal(2 * x.exponent < -result.to.prec - 3, x, larger);
}

// Offers 1 / sin(x + quarters pi / 2).
template <class W>
FPA_DEVICE void offer_over_sine(Result<W> &result, const Real<W> &x, int quarters)
{
    const Angle<W> angle(result.tables, result.argument(x));
    const Real<W> y = number<W>(1) / angle.sine(quarters);
    result.leave(!angle.reduced.reliable);
    result.hugs(angle.is_flat(quarters, result.to.prec), with_sign(number<W>(1), y.negative), true);
    result.offer(y, angle.error_bits());
}

} // namespace elementary

namespace real {

template <class W>
FPA_DEVICE Real<W> sec(Environment &env, const Real<W> &x, Rounding to)
{
    using namespace elementary;
    Result<W> result(env, to, x);
    cosine_specials(result, x);
    if (result.is_open_somewhere()) offer_over_sine(result, x, 1);
    return result.rounded();
}

template <class W>
FPA_DEVICE Real<W> csc(Environment &env, const Real<W> &x, Rounding to)
{
    using namespace elementary;
    Result<W> result(env, to, x);
    circular_specials(result, x);
    odd_pole_at_zero(result, x, true);
    if (result.is_open_somewhere()) offer_over_sine(result, x, 0);
    return result.rounded();
}

template <class W>
FPA_DEVICE Real<W> cot(Environment &env, const Real<W> &x, Rounding to)
{
    using namespace elementary;
    Result<W> result(env, to, x);
    circular_specials(result, x);
    odd_pole_at_zero(result, x, false);
    if (result.is_open_somewhere()) Angle<W>(result.tables, result.argument(x)).offer_quotient(result, 1);
    return result.rounded();
}

template <class W>
FPA_DEVICE Real<W> sech(Environment &env, const Real<W> &x, Rounding to)
{
    using namespace elementary;
    Result<W> result(env, to, x);
    exponential_specials(result, with_sign(x, 1));
    result.hugs(2 * int64_t(x.exponent) < -to.prec - 2, number<W>(1), false);
    if (result.is_open_somewhere())
        result.offer(number<W>(1) / Hyperbola<W>(result.tables, result.argument(x)).cosine());
    return result.rounded();
}

template <class W>
FPA_DEVICE Real<W> csch(Environment &env, const Real<W> &x, Rounding to)
{
    using namespace elementary;
    Result<W> result(env, to, x);
    odd_pole_at_zero(result, x, false);
    result.special(x.kind == KIND_INF, KIND_ZERO, x.negative);
    if (result.is_open_somewhere())
        result.offer(number<W>(1) / Hyperbola<W>(result.tables, result.argument(x)).sine(x.negative));
    return result.rounded();
}

// (m + 2) / m, for m = expm1 |2 x|. It is over 1 by 2 / m.
template <class W>
FPA_DEVICE Real<W> coth(Environment &env, const Real<W> &x, Rounding to)
{
    using namespace elementary;
    Result<W> result(env, to, x);
    const Real<W> limit = with_sign(number<W>(1), x.negative);
    odd_pole_at_zero(result, x, true);
    result.exactly(x.kind == KIND_INF, limit);
    if (result.is_open_somewhere()) {
        const Real<W> m = expm1_of_twice(result.tables, result.argument(x));
        result.hugs(m.exponent > to.prec + 4, limit, true);
        result.offer(with_sign((m + number<W>(2)) / m, x.negative));
    }
    return result.rounded();
}

} // namespace real

} // namespace fpa
