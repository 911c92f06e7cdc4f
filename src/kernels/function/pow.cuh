// pow, powr, exp10 and log10, from the exponential and the natural logarithm. A result that is exactly a breakpoint,
// such as 10^3 at 64 bits, always fails Ziv's test, so exact results are looked for only after that test has failed.
// function/result.cuh explains Result, and docs/internals/function-algorithms.md, "Functions", has the errors.
#pragma once

#include "function/algebraic.cuh"
#include "function/exp.cuh"
#include "function/log.cuh"

namespace fpa {

namespace elementary {

// An exponential that is in range multiplies the relative error of its argument by less than 2^30.
constexpr int AMPLIFIED_BITS = 30;

// Offers (-1)^negative exp(x), for an x that is itself an approximation. After a reduction even the sign of a small
// rest is then unknown, so the rest counts as reliable only if nothing was subtracted.
template <class W>
FPA_DEVICE void offer_exp_of(Result<W> &result, const Real<W> &x, uint32_t negative, int error_bits)
{
    Reduced<W> r = reduce_by_log_2(result.tables, x);
    r.reliable = r.multiple == 0;
    offer_exponential(result, r, negative, error_bits);
}

// Closes the result of log10 x, which is near y, if x is marked exact and is a power of ten.
template <class W>
FPA_DEVICE void try_power_of_ten(Result<W> &result, const Real<W> &x, const Real<W> &y)
{
    const int64_t whole = greater<int64_t>(nearest(y), 0);
    const Real<W> tens = power(number<W>(10), result.is_open() ? uint64_t(whole) : 0);
    result.exactly(is_exactly(tens, x) && x.ternary == 0, number<W>(whole));
}

} // namespace elementary

namespace real {

template <class W>
FPA_DEVICE Real<W> exp10(Environment &env, Real<W> x, Rounding to)
{
    using namespace elementary;
    Result<W> result(env, to, x);
    exponential_specials(result, x);
    x = result.argument(x);
    if (result.is_open_somewhere()) offer_exp_of(result, x * result.tables[LOG_10], 0, AMPLIFIED_BITS + 6);
    const bool whole = lowest_bit(x) >= 0 && x.exponent <= 64;
    if (result.is_open_somewhere()) offer_power(result, number<W>(10), x, 0, whole);
    return result.rounded();
}

template <class W>
FPA_DEVICE Real<W> log10(Environment &env, Real<W> x, Rounding to)
{
    using namespace elementary;
    Result<W> result(env, to, x);
    logarithm_specials(result, x);
    if (!result.is_open_somewhere()) return result.rounded();

    x = result.argument(x);
    const Real<W> y = logarithm(result.tables, x).natural(result.tables) * result.tables[LOG10_E];
    result.offer(y);
    if (result.is_open_somewhere()) try_power_of_ten(result, x, y);
    return result.rounded();
}

// x^y = exp(y log x). If Ziv's test fails, it takes a square root of x and doubles y, for as long as the roots are
// exact and y is not an integer. x^y can be exact only if that ends with an integer y, and then offer_power computes
// it.
template <class W>
FPA_DEVICE Real<W> pow(Environment &env, Real<W> x, Real<W> y, Rounding to)
{
    using namespace elementary;
    Result<W> result(env, to, x);
    const uint32_t negative = power_specials(result, x, y);
    if (!result.is_open_somewhere()) return result.rounded();

    x = result.argument(x);
    y = result.argument(y);
    offer_exp_of(result, y * logarithm(result.tables, x).natural(result.tables), negative,
                 ERROR_BITS<W> + AMPLIFIED_BITS);
    if (!result.is_open_somewhere()) return result.rounded();

    int32_t lowest = lowest_bit(y);
    for (bool halving = false;
         halving = result.is_open() && lowest < 0 && x.ternary == 0, GroupOf<W>::somewhere(halving);) {
        x = choose(halving, root(x), x);
        y.exponent += halving;
        lowest += halving;
    }
    offer_power(result, x, y, negative, x.ternary == 0 && y.exponent <= 64);
    return result.rounded();
}

// pow, with the special cases of exp(y log x).
template <class W>
FPA_DEVICE Real<W> powr(Environment &env, Real<W> x, Real<W> y, Rounding to)
{
    const bool is_one = elementary::against_one(x) == 0;
    const bool is_nan = either_is_nan(x, y) || (x.negative && x.kind != KIND_ZERO) ||
                        (y.kind == KIND_ZERO && x.kind != KIND_REGULAR) || (y.kind == KIND_INF && is_one);
    x.negative = 0;
    if (is_nan) x.kind = y.kind = KIND_NAN;
    return pow(env, x, y, to);
}

} // namespace real

} // namespace fpa
