// exp2m1, exp10m1, log2p1, log10p1 and compound: the powers and logarithms that take or give their distance from 1.
// function/result.cuh explains Result, and docs/internals/function-algorithms.md, "Functions", has the errors.
#pragma once

#include "function/pow.cuh"

namespace fpa {

namespace elementary {

// Offers p - 1 where p, which is marked exact, is the power.
template <class W>
FPA_DEVICE void offer_less_one(Result<W> &result, const Real<W> &p, bool wanted)
{
    wanted = wanted && p.ternary == 0;
    result.hugs(wanted && p.exponent > W::BITS, p, false);
    result.offer(p - number<W>(1), 2, wanted);
}

} // namespace elementary

namespace real {

template <class W>
FPA_DEVICE Real<W> exp2m1(Environment &env, Real<W> x, Rounding to)
{
    using namespace elementary;
    Result<W> result(env, to, x);
    expm1_specials(result, x);
    x = saturated(result.argument(x));
    const int64_t whole = nearest(x);
    const Real<W> fraction = x - number<W>(whole);
    result.hugs(whole < -to.prec - 3, number<W>(-1), false);
    offer_less_one(result, scaled(number<W>(1), whole), fraction.kind == KIND_ZERO);
    if (result.is_open_somewhere())
        result.offer(expm1_of(result.tables, Reduced<W>{fraction * result.tables[LOG_2], whole, true}));
    return result.rounded();
}

template <class W>
FPA_DEVICE Real<W> exp10m1(Environment &env, Real<W> x, Rounding to)
{
    using namespace elementary;
    Result<W> result(env, to, x);
    expm1_specials(result, x);
    if (!result.is_open_somewhere()) return result.rounded();

    x = result.argument(x);
    const Reduced<W> r = reduce_by_log_2(result.tables, x * result.tables[LOG_10]);
    result.hugs(r.multiple < -to.prec - 3, number<W>(-1), false);
    result.offer(expm1_of(result.tables, r), greater(ERROR_BITS<W>, AMPLIFIED_BITS + 6) + 1);
    const bool whole = lowest_bit(x) >= 0 && x.exponent <= 16 && !x.negative && result.is_open();
    const int64_t n = nearest(x);
    if (GroupOf<W>::somewhere(whole)) offer_less_one(result, power(number<W>(10), whole ? uint64_t(n) : 0), whole);
    return result.rounded();
}

template <class W>
FPA_DEVICE Real<W> log2p1(Environment &env, Real<W> x, Rounding to)
{
    using namespace elementary;
    Result<W> result(env, to, x);
    log1p_specials(result, x);
    if (!result.is_open_somewhere()) return result.rounded();

    x = result.argument(x);
    const Real<W> whole = x + number<W>(1);
    result.exactly(is_power_of_two(whole.significand) && whole.ternary == 0, number<W>(whole.exponent - 1));
    result.hugs(is_power_of_two(x.significand) && x.exponent > greater(to.prec, 32) + 3, number<W>(x.exponent - 1),
                true);
    const Logarithm<W> y = logarithm(result.tables, whole, x, true);
    result.offer(number<W>(y.multiple) + y.rest * result.tables[LOG2_E]);
    return result.rounded();
}

template <class W>
FPA_DEVICE Real<W> log10p1(Environment &env, Real<W> x, Rounding to)
{
    using namespace elementary;
    Result<W> result(env, to, x);
    log1p_specials(result, x);
    if (!result.is_open_somewhere()) return result.rounded();

    x = result.argument(x);
    const Real<W> y = log1p_of(result.tables, x) * result.tables[LOG10_E];
    result.offer(y);
    if (result.is_open_somewhere()) try_power_of_ten(result, x + number<W>(1), y);
    return result.rounded();
}

// (1 + x)^n = exp(n log1p x), for an integer n of at most 64 bits. If Ziv's test fails, the power of 1 + x may be
// exact, or for a huge x that of x may be.
template <class W>
FPA_DEVICE Real<W> compound_si(Environment &env, Real<W> x, const Real<W> &n, Rounding to)
{
    using namespace elementary;
    Result<W> result(env, to, x);
    const int size = against_one(x);
    result.special(x.negative && size > 0, KIND_NAN);
    result.exactly(n.kind == KIND_ZERO || x.kind == KIND_ZERO, number<W>(1));
    result.special(x.kind == KIND_NAN, KIND_NAN);
    result.pole(x.negative && size == 0 && n.negative, 0);
    result.special((x.negative && size == 0) || (x.kind == KIND_INF && n.negative), KIND_ZERO);
    result.special(x.kind == KIND_INF, KIND_INF);
    if (!result.is_open_somewhere()) return result.rounded();

    x = result.argument(x);
    offer_exp_of(result, n * log1p_of(result.tables, x), 0, ERROR_BITS<W> + AMPLIFIED_BITS);
    if (!result.is_open_somewhere()) return result.rounded();

    const bool is_huge = x.exponent > W::BITS + 66;
    const Real<W> base = choose(is_huge, x, x + number<W>(1));
    const Real<W> z = signed_power(base, n, result.is_open());
    result.hugs(is_huge && z.ternary == 0, z, !n.negative);
    result.exactly(z.ternary == 0, z);
    return result.rounded();
}

} // namespace real

} // namespace fpa
