// exp, exp2, expm1, sinh, cosh, sinh_cosh and tanh. Each reduces its argument to k log 2 + r and calls exp_core on r.
// The hyperbolic functions are built on expm1, so that nothing cancels near 0. function/result.cuh explains Result, and
// docs/internals/function-algorithms.md, "Functions", has the errors.
#pragma once

#include "function/result.cuh"

namespace fpa {

namespace elementary {

// Replaces an x with |x| >= 2^31 by one of about 0.75 * 2^31, whose exponential overflows or underflows just the same.
template <class W>
FPA_DEVICE Real<W> saturated(const Real<W> &x)
{
    return choose(x.exponent > 31, with_sign(number<W>((3LL << 31) + 1, -2), x.negative), x);
}

template <class W>
FPA_DEVICE Reduced<W> reduce_by_log_2(Tables<W> tables, const Real<W> &x)
{
    return reduce(tables, saturated(x), LOG_2_PARTS, 0xb8aa3b295c17f0bb, 1);
}

// factor exp(x), within 2^5 units.
template <class W>
FPA_DEVICE Real<W> exp_of(Tables<W> tables, const Real<W> &x, const Real<W> &factor = number<W>(1))
{
    const Reduced<W> r = reduce_by_log_2(tables, x);
    const Exponential<W> e = exp_core(tables, r.rest);
    return scaled((e.head + e.excess) * factor, r.multiple);
}

// Offers (-1)^negative 2^multiple exp(rest) to the result. If the rest is very small, and reliable so that its sign is
// known, the value is just beside that power of two.
template <class W>
FPA_DEVICE void offer_exponential(Result<W> &result, const Reduced<W> &r, uint32_t negative = 0,
                                  int error_bits = ERROR_BITS<W>)
{
    const Real<W> power = scaled(with_sign(number<W>(1), negative), r.multiple);
    result.hugs(r.reliable && r.rest.exponent < -result.to.prec - 3, power, !r.rest.negative);
    const Exponential<W> e = exp_core(result.tables, r.rest);
    result.offer(scaled(with_sign(e.head + e.excess, negative), r.multiple), error_bits);
}

template <class W>
FPA_DEVICE void exponential_specials(Result<W> &result, const Real<W> &x)
{
    result.special(x.kind == KIND_NAN, KIND_NAN);
    result.special(x.kind == KIND_INF, x.negative ? KIND_ZERO : KIND_INF);
    result.exactly(x.kind == KIND_ZERO, number<W>(1));
}

template <class W>
FPA_DEVICE void expm1_specials(Result<W> &result, const Real<W> &x)
{
    result.exactly(x.kind == KIND_INF && x.negative, number<W>(-1));
    result.special(x.kind != KIND_REGULAR, x.kind, x.negative);
}

// expm1 of a reduced argument: 2^multiple exp(rest) - 1. Where |multiple| is over twice the working width, the smaller
// of the two terms is negligible, so the multiple is clamped for the subtraction.
template <class W>
FPA_DEVICE Real<W> expm1_of(Tables<W> tables, const Reduced<W> &r)
{
    const Exponential<W> e = exp_core(tables, r.rest);
    const int64_t multiple = lesser<int64_t>(greater<int64_t>(r.multiple, -2 * W::BITS), 2 * W::BITS);
    const Real<W> y = (scaled(e.head, multiple) - number<W>(1)) + scaled(e.excess, multiple);
    return scaled(y, greater<int64_t>(r.multiple - multiple, 0));
}

// expm1 |2 x|
template <class W>
FPA_DEVICE Real<W> expm1_of_twice(Tables<W> tables, const Real<W> &x)
{
    return expm1_of(tables, reduce_by_log_2(tables, scaled(with_sign(x, 0), 1)));
}

// sinh |x| and cosh x from m = expm1 |x|. The multiple of log 2 is clamped where e^-|x| is negligible, and the rest of
// it scales the results.
template <class W>
class Hyperbola {
public:
    FPA_DEVICE Hyperbola(Tables<W> tables, const Real<W> &x)
    {
        Reduced<W> r = reduce_by_log_2(tables, with_sign(x, 0));
        beyond = greater<int64_t>(r.multiple - W::BITS, 0);
        r.multiple -= beyond;
        m = expm1_of(tables, r);
        e = m + number<W>(1);
    }

    FPA_DEVICE Real<W> sine(uint32_t negative) const { return with_sign(scaled(m + m / e, beyond - 1), negative); }
    FPA_DEVICE Real<W> cosine() const { return scaled(e + number<W>(1) / e, beyond - 1); }

private:
    Real<W> m, e;
    int64_t beyond;
};

template <class W>
FPA_DEVICE void sinh_specials(Result<W> &result, const Real<W> &x)
{
    result.odd_near_zero(x, true);
    result.special(x.kind == KIND_INF, KIND_INF, x.negative);
}

template <class W>
FPA_DEVICE void cosh_specials(Result<W> &result, const Real<W> &x)
{
    exponential_specials(result, with_sign(x, 0));
    result.hugs(2 * int64_t(x.exponent) < -result.to.prec - 2, number<W>(1), true);
}

} // namespace elementary

namespace real {

template <class W>
FPA_DEVICE Real<W> exp(Environment &env, const Real<W> &x, Rounding to)
{
    using namespace elementary;
    Result<W> result(env, to, x);
    exponential_specials(result, x);
    if (result.is_open_somewhere()) offer_exponential(result, reduce_by_log_2(result.tables, result.argument(x)));
    return result.rounded();
}

template <class W>
FPA_DEVICE Real<W> exp2(Environment &env, Real<W> x, Rounding to)
{
    using namespace elementary;
    Result<W> result(env, to, x);
    exponential_specials(result, x);
    x = saturated(result.argument(x));
    const int64_t whole = nearest(x);
    const Real<W> fraction = x - number<W>(whole);
    result.exactly(fraction.kind == KIND_ZERO, scaled(number<W>(1), whole));
    if (result.is_open_somewhere()) offer_exponential(result, {fraction * result.tables[LOG_2], whole, true});
    return result.rounded();
}

template <class W>
FPA_DEVICE Real<W> expm1(Environment &env, const Real<W> &x, Rounding to)
{
    using namespace elementary;
    Result<W> result(env, to, x);
    expm1_specials(result, x);
    result.hugs(x.exponent < -OPERAND_BITS<W> - 3, x, !x.negative);
    if (result.is_open_somewhere()) {
        const Reduced<W> r = reduce_by_log_2(result.tables, result.argument(x));
        result.hugs(r.multiple < -to.prec - 3, number<W>(-1), false);
        result.offer(expm1_of(result.tables, r));
    }
    return result.rounded();
}

template <class W>
FPA_DEVICE Real<W> sinh(Environment &env, const Real<W> &x, Rounding to)
{
    using namespace elementary;
    Result<W> result(env, to, x);
    sinh_specials(result, x);
    if (result.is_open_somewhere()) result.offer(Hyperbola<W>(result.tables, result.argument(x)).sine(x.negative));
    return result.rounded();
}

template <class W>
FPA_DEVICE Real<W> cosh(Environment &env, const Real<W> &x, Rounding to)
{
    using namespace elementary;
    Result<W> result(env, to, x);
    cosh_specials(result, x);
    if (result.is_open_somewhere()) result.offer(Hyperbola<W>(result.tables, result.argument(x)).cosine());
    return result.rounded();
}

// Both from one exponential. The sine is still open wherever the cosine is, so its state decides whether the core runs.
template <class W>
FPA_DEVICE Both<Real<W>, Real<W>> sinh_cosh(Environment &env, const Real<W> &x, Rounding to, Rounding second_to)
{
    using namespace elementary;
    Result<W> sine(env, to, x);
    Result<W> cosine(env, second_to, x);
    sinh_specials(sine, x);
    cosh_specials(cosine, x);
    if (sine.is_open_somewhere()) {
        const Hyperbola<W> hyperbola(sine.tables, sine.argument(x));
        sine.offer(hyperbola.sine(x.negative));
        cosine.offer(hyperbola.cosine());
    }
    return {sine.rounded(), cosine.rounded()};
}

// m / (m + 2), for m = expm1 |2 x|. It is under 1 by 2 / (m + 2).
template <class W>
FPA_DEVICE Real<W> tanh(Environment &env, const Real<W> &x, Rounding to)
{
    using namespace elementary;
    Result<W> result(env, to, x);
    const Real<W> limit = with_sign(number<W>(1), x.negative);
    result.odd_near_zero(x, false);
    result.exactly(x.kind == KIND_INF, limit);
    if (result.is_open_somewhere()) {
        const Real<W> m = expm1_of_twice(result.tables, result.argument(x));
        result.hugs(m.exponent > to.prec + 4, limit, false);
        result.offer(with_sign(m / (m + number<W>(2)), x.negative));
    }
    return result.rounded();
}

} // namespace real

} // namespace fpa
