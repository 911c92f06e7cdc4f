// log, log2, log1p, asinh, acosh and atanh. A logarithm splits its argument into 2^k m, with m near 1, and calls
// log_core on m. The inverse hyperbolic functions are built on log1p, in forms where nothing cancels.
// function/result.cuh explains Result, and docs/internals/function-algorithms.md, "Functions", has the errors.
#pragma once

#include "function/result.cuh"

namespace fpa {

namespace elementary {

// A logarithm as multiple log 2 + rest.
template <class W>
struct Logarithm {
    int64_t multiple;
    Real<W> rest;

    FPA_DEVICE Real<W> natural(Tables<W> tables) const { return tables[LOG_2] * multiple + rest; }
};

// log |x|, for a regular x, with m between sqrt(1/2) and sqrt(2). With `has_excess`, `excess` is x - 1, which keeps the
// bits that an x near 1 has lost.
template <class W>
FPA_DEVICE Logarithm<W> logarithm(Tables<W> tables, const Real<W> &x, const Real<W> &excess, bool has_excess)
{
    constexpr uint32_t ROOT_OF_HALF = 0xb504f333;
    const int32_t exponent = GroupOf<W>::from_top(x.significand.top()) <= ROOT_OF_HALF;
    const int64_t multiple = x.exponent - exponent;
    return {multiple,
            log_core<W>(tables, {x.significand, exponent, 0, KIND_REGULAR, 1}, excess, has_excess && multiple == 0)};
}

template <class W>
FPA_DEVICE Logarithm<W> logarithm(Tables<W> tables, const Real<W> &x)
{
    return logarithm(tables, x, x, false);
}

// log(1 + x) + scale log 2
template <class W>
FPA_DEVICE Real<W> log1p_of(Tables<W> tables, const Real<W> &x, int64_t scale = 0)
{
    Logarithm<W> y = logarithm(tables, x + number<W>(1), x, true);
    y.multiple += scale;
    return y.natural(tables);
}

template <class W>
FPA_DEVICE void logarithm_specials(Result<W> &result, const Real<W> &x)
{
    result.pole(x.kind == KIND_ZERO, 1);
    result.special(x.kind == KIND_NAN || x.negative, KIND_NAN);
    result.special(x.kind == KIND_INF, KIND_INF);
    result.special(against_one(x) == 0, KIND_ZERO);
}

template <class W>
FPA_DEVICE void log1p_specials(Result<W> &result, const Real<W> &x)
{
    const int size = against_one(x);
    result.pole(x.negative && size == 0, 1);
    result.special(x.negative && size > 0, KIND_NAN);
    result.special(x.kind != KIND_REGULAR, x.kind, x.negative);
}

// For x over 2^BITS, asinh x and acosh x are log 2x to the working width. This divides such an x by 2^scale, to bring
// it down to about 2^BITS, so that its square cannot overflow. Returns the scale, for log1p_of to add back.
template <class W>
FPA_DEVICE int32_t take_down(Real<W> &x)
{
    const int32_t scale = greater(x.exponent - W::BITS, 0);
    x.exponent -= scale;
    return scale;
}

} // namespace elementary

namespace real {

template <class W>
FPA_DEVICE Real<W> log(Environment &env, const Real<W> &x, Rounding to)
{
    using namespace elementary;
    Result<W> result(env, to, x);
    logarithm_specials(result, x);
    if (result.is_open_somewhere()) result.offer(logarithm(result.tables, result.argument(x)).natural(result.tables));
    return result.rounded();
}

template <class W>
FPA_DEVICE Real<W> log2(Environment &env, const Real<W> &x, Rounding to)
{
    using namespace elementary;
    Result<W> result(env, to, x);
    logarithm_specials(result, x);
    result.exactly(is_power_of_two(x.significand), number<W>(x.exponent - 1));
    if (result.is_open_somewhere()) {
        const Logarithm<W> y = logarithm(result.tables, result.argument(x));
        result.offer(number<W>(y.multiple) + y.rest * result.tables[LOG2_E]);
    }
    return result.rounded();
}

template <class W>
FPA_DEVICE Real<W> log1p(Environment &env, const Real<W> &x, Rounding to)
{
    using namespace elementary;
    Result<W> result(env, to, x);
    log1p_specials(result, x);
    result.hugs(x.exponent < -OPERAND_BITS<W> - 3, x, x.negative != 0);
    if (result.is_open_somewhere()) result.offer(log1p_of(result.tables, result.argument(x)));
    return result.rounded();
}

// log1p(x + x^2 / (1 + sqrt(1 + x^2)))
template <class W>
FPA_DEVICE Real<W> asinh(Environment &env, const Real<W> &x, Rounding to)
{
    using namespace elementary;
    Result<W> result(env, to, x);
    result.odd_near_zero(x, false);
    result.special(x.kind == KIND_INF, KIND_INF, x.negative);
    if (result.is_open_somewhere()) {
        Real<W> size = with_sign(result.argument(x), 0);
        const int32_t scale = take_down(size);
        const Real<W> one = number<W>(1);
        const Real<W> square = size * size;
        result.offer(with_sign(log1p_of(result.tables, size + square / (one + root(one + square)), scale), x.negative));
    }
    return result.rounded();
}

// log1p(d + sqrt(d (x + 1))), for d = x - 1
template <class W>
FPA_DEVICE Real<W> acosh(Environment &env, Real<W> x, Rounding to)
{
    using namespace elementary;
    Result<W> result(env, to, x);
    result.special(against_one(x) < 0, KIND_NAN);
    logarithm_specials(result, x);
    if (result.is_open_somewhere()) {
        x = result.argument(x, 3);
        const int32_t scale = take_down(x);
        const Real<W> d = x - number<W>(1);
        result.offer(log1p_of(result.tables, d + root(d * (x + number<W>(1))), scale));
    }
    return result.rounded();
}

// log1p(2 x / (1 - x)) / 2
template <class W>
FPA_DEVICE Real<W> atanh(Environment &env, const Real<W> &x, Rounding to)
{
    using namespace elementary;
    Result<W> result(env, to, x);
    const int against = against_one(x);
    result.odd_near_zero(x, true);
    result.pole(against == 0, x.negative);
    result.special(against > 0, KIND_NAN);
    if (result.is_open_somewhere()) {
        const Real<W> size = with_sign(result.argument(x), 0);
        result.offer(
            with_sign(scaled(log1p_of(result.tables, scaled(size / (number<W>(1) - size), 1)), -1), x.negative));
    }
    return result.rounded();
}

} // namespace real

} // namespace fpa
