// gamma, lngamma, lgamma and digamma, by Stirling's series. A small argument is first moved up by the recurrence, and
// one under -1/2 is reflected. docs/internals/special-functions.md, "Gamma functions", has the errors.
#pragma once

#include "function/pow.cuh"
#include "function/turns.cuh"
#include "special/series.cuh"

namespace fpa {

namespace elementary {

// The errors are under 2 to this power, in ulps of the largest of the terms that are added.
constexpr int GAMMA_ERROR_BITS = 19;

template <class W>
FPA_DEVICE bool is_reflected(const Real<W> &x)
{
    return x.negative && x.exponent >= 0;
}

template <class W>
FPA_DEVICE bool is_negative_integer(const Real<W> &x)
{
    return lowest_bit(x) >= 0 && x.kind == KIND_REGULAR && x.negative;
}

// An x over -1/2, moved up by an even N to y, with the product of x to y - 1, and the sum of their reciprocals.
template <class W>
struct Shifted {
    Real<W> y, product, reciprocals;
};

// The factors are paired from both ends: (x + j)(x + N - 1 - j) = u + j (N - 1 - j), for u = x (x + N - 1).
template <bool WithReciprocals, class W>
FPA_DEVICE Shifted<W> shifted(const Real<W> &x)
{
    const int whole = int(nearest(scaled(x, lesser(20 - x.exponent, 0))));
    const int pairs = greater(STIRLING_START(W::BITS) + 2 - whole, 0) / 2;
    const Real<W> far_end = x + number<W>(2 * pairs - 1);
    const Real<W> u = choose(pairs > 0, x * far_end, number<W>(1));
    Shifted<W> s = {x + number<W>(2 * pairs), u, number<W>(pairs > 0)};
    FPA_ROLLED
    for (int j = 1, end = int(GroupOf<W>::most(uint32_t(pairs))); j < end; j++) {
        const Real<W> factor = u + number<W>(j * (2 * pairs - 1 - j));
        if constexpr (WithReciprocals)
            s.reciprocals = choose(j < pairs, s.reciprocals * factor + s.product, s.reciprocals);
        s.product = choose(j < pairs, s.product * factor, s.product);
    }
    if constexpr (WithReciprocals) s.reciprocals = s.reciprocals * (x + far_end) / s.product;
    return s;
}

// c(1) - c(2) w + c(3) w^2 - ..., for the coefficients from entry `first` on, and w = 1 / y^2. The first term that is
// left out is under 2^-BITS y.
template <class W>
FPA_DEVICE Real<W> stirling_sum(Tables<W> tables, uint32_t first, const Real<W> &y, const Real<W> &w)
{
    const int64_t gain = int64_t(2 * 1024 * rough_log2(y)) - 1; // from each w, in bits / 1024
    uint32_t terms = 1;
    while (terms < tables.directory(STIRLING_COUNT) &&
           int32_t(tables.extra(first + terms)[0]) - (terms * gain + gain / 2) / 1024 > -W::BITS)
        terms++;
    terms = GroupOf<W>::most(terms);
    Real<W> total = tables[first + terms - 1];
    FPA_ROLLED
    for (uint32_t k = terms - 1; k-- > 0;) total = tables[first + k] - total * w;
    return total;
}

// log gamma(y), for y >= STIRLING_START.
template <class W>
FPA_DEVICE Real<W> stirling(Tables<W> tables, const Real<W> &y)
{
    const Real<W> inverse = number<W>(1) / y;
    const Real<W> rest = stirling_sum(tables, tables.directory(FIRST_STIRLING), y, inverse * inverse) * inverse;
    const Real<W> leading = (y - number<W>(1, -1)) * logarithm(tables, y).natural(tables) - y;
    return leading + (rest + tables.special(HALF_LOG_TWO_PI));
}

// gamma(x) = factor exp(power), for a regular x that is no pole.
template <class W>
struct Gamma {
    Real<W> factor, power;
};

// The reflection is gamma(x) = pi / (|x| sin(pi x) gamma(|x|)).
template <class W>
FPA_OUT_OF_LINE Gamma<W> gamma_of(Tables<W> tables, const Real<W> &x)
{
    const bool reflects = is_reflected(x);
    const Shifted<W> s = shifted<false>(with_sign(x, x.negative && !reflects));
    Real<W> above = number<W>(1);
    Real<W> below = s.product;
    if (GroupOf<W>::somewhere(reflects)) {
        above = choose(reflects, scaled(s.product * tables[HALF_PI], 1), above);
        below = choose(reflects, x * half_turns(tables, x).angle.sine(0), below);
    }
    return {above / below, with_sign(stirling(tables, s.y), reflects)};
}

// Offers log |gamma(x)|, and returns whether gamma(x) is negative. With `NeedsPositive` the result is then NaN.
template <bool NeedsPositive, class W>
FPA_DEVICE uint32_t offer_log_gamma(Result<W> &result, const Real<W> &x)
{
    result.special(x.kind == KIND_NAN, KIND_NAN);
    result.special(x.kind == KIND_INF, KIND_INF);
    result.pole(is_negative_integer(x) || x.kind == KIND_ZERO, 0);
    const bool is_power = real::is_power_of_two(x.significand);
    result.special(is_power && !x.negative && (x.exponent == 1 || x.exponent == 2), KIND_ZERO);
    uint32_t negative = x.negative && (x.kind == KIND_ZERO || x.kind == KIND_INF);
    if constexpr (HAS_SPECIAL_FUNCTIONS<W>) {
        if (!result.is_open_somewhere()) return negative;
        const Gamma<W> g = gamma_of(result.tables, result.argument(x));
        if (result.is_open()) negative = g.factor.negative;
        result.special(NeedsPositive && negative, KIND_NAN);
        const Real<W> rest = logarithm(result.tables, g.factor).natural(result.tables);
        result.offer(
            Estimate<W>{g.power + rest, greater(g.power.exponent, rest.exponent) + GAMMA_ERROR_BITS - W::BITS});
    }
    return negative;
}

} // namespace elementary

namespace real {

template <class W>
FPA_DEVICE Real<W> gamma(Environment &env, Real<W> x, Rounding to)
{
    using namespace elementary;
    Result<W> result(env, to, x);
    result.special(is_negative_integer(x) || x.kind == KIND_NAN || (x.kind == KIND_INF && x.negative), KIND_NAN);
    result.special(x.kind == KIND_INF, KIND_INF);
    result.pole(x.kind == KIND_ZERO, x.negative);
    result.hugs_reciprocal(x.exponent < -to.prec - 3, x, x.negative != 0);
    if constexpr (HAS_SPECIAL_FUNCTIONS<W>) {
        if (!result.is_open_somewhere()) return result.rounded();
        x = result.argument(x);
        const Gamma<W> g = gamma_of(result.tables, x);
        result.offer(exp_of(result.tables, g.power, g.factor), lesser(g.power.exponent, 31) + GAMMA_ERROR_BITS);

        // A factorial that is a breakpoint has fewer than BITS factors.
        const int64_t n = nearest(x);
        const bool is_factorial = lowest_bit(x) >= 0 && n < W::BITS && result.is_open();
        if (GroupOf<W>::somewhere(is_factorial)) {
            const Real<W> y = factorial<W>(is_factorial ? uint32_t(n - 1) : 0);
            result.exactly(is_factorial && y.ternary == 0, y);
        }
    }
    return result.rounded();
}

template <class W>
FPA_DEVICE Real<W> lngamma(Environment &env, const Real<W> &x, Rounding to)
{
    elementary::Result<W> result(env, to, x);
    elementary::offer_log_gamma<true>(result, x);
    return result.rounded();
}

template <class W>
FPA_DEVICE Both<Real<W>, Real<W>> lgamma(Environment &env, const Real<W> &x, Rounding to, Rounding /*sign_to*/)
{
    elementary::Result<W> result(env, to, x);
    const uint32_t negative = elementary::offer_log_gamma<false>(result, x);
    return {result.rounded(), from_integer<W>(1, 0, negative)};
}

// log y - 1 / (2 y) - Stirling's sum - the reciprocals. The reflection is digamma(|x|) - 1 / x - pi cot(pi x).
template <class W>
FPA_DEVICE Real<W> digamma(Environment &env, Real<W> x, Rounding to)
{
    using namespace elementary;
    Result<W> result(env, to, x);
    result.special(is_negative_integer(x) || x.kind == KIND_NAN || (x.kind == KIND_INF && x.negative), KIND_NAN);
    result.special(x.kind == KIND_INF, KIND_INF);
    result.pole(x.kind == KIND_ZERO, x.negative ^ 1);
    result.hugs_reciprocal(x.exponent < -to.prec - 3, with_sign(x, x.negative ^ 1), !x.negative);
    if constexpr (HAS_SPECIAL_FUNCTIONS<W>) {
        if (!result.is_open_somewhere()) return result.rounded();
        const Tables<W> tables = result.tables;
        x = result.argument(x);
        const bool reflects = is_reflected(x);
        const Shifted<W> s = shifted<true>(with_sign(x, x.negative && !reflects));
        const Real<W> inverse = number<W>(1) / s.y;
        const Real<W> w = inverse * inverse;
        const Real<W> leading = logarithm(tables, s.y).natural(tables);
        Real<W> y = leading - scaled(inverse, -1) - stirling_sum(tables, tables.directory(FIRST_DIGAMMA), s.y, w) * w -
                    s.reciprocals;
        int peak = greater(greater(leading.exponent, s.reciprocals.exponent), 4);
        if (GroupOf<W>::somewhere(reflects)) {
            const Turn<W> turn = half_turns(tables, x);
            const Real<W> cotangent = scaled(turn.angle.sine(1) / turn.angle.sine(0) * tables[HALF_PI], 1);
            y = choose(reflects, y - number<W>(1) / x + cotangent, y);
            peak = reflects ? greater(peak, cotangent.exponent) : peak;
        }
        result.offer(Estimate<W>{y, peak + GAMMA_ERROR_BITS - W::BITS});
    }
    return result.rounded();
}

} // namespace real

} // namespace fpa
