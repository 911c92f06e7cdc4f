// erf, by a series of positive terms, and erfc, by that series near 0 and by the trapezoidal rule elsewhere.
// docs/internals/special-functions.md, "Error functions", has the errors.
#pragma once

#include "function/exp.cuh"
#include "special/series.cuh"

namespace fpa {

namespace elementary {

// erfc takes the series for |x| under 2 to this power, where 1 - erf x loses at most 26 bits.
constexpr int ERFC_SERIES_EXPONENT = 2;

// Whether erfc |x| < 2^-(prec + 2).
template <class W>
FPA_DEVICE bool is_saturated(const Real<W> &x, int prec)
{
    const double size = rough(scaled(x, lesser(20 - x.exponent, 0)));
    return size * size * 1.4426 > prec + 2;
}

// erf x = 2 / sqrt(pi) x exp(-x^2) (1 + 2 x^2 / 3 + (2 x^2)^2 / (3 5) + ...), for x^2 < 2^14. `gaussian` is the
// exponential.
template <class W>
FPA_DEVICE Estimate<W> erf_by_series(Tables<W> tables, const Real<W> &x, const Real<W> &gaussian, int depth)
{
    const Series<W> s = hypergeometric<false>(scaled(x * x, 1), {0, 2, 1}, lesser(depth, W::BITS));
    const Real<W> y = s.sum * gaussian * x * tables.special(TWO_OVER_ROOT_PI);
    return {y, y.exponent + s.error - s.sum.exponent + 3};
}

// erfc x for x >= 4, from its integral of exp(-t^2) / (t^2 + x^2), with steps of 1 / sqrt(M). With v = x sqrt(M), it is
//   v / pi exp(-x^2) (1 / v^2 + 2 sum of exp(-n^2 / M) / (v^2 + n^2)) - 2 / expm1(2 pi v),
// without the last term from v = pi M on. The sum is kept as one fraction.
template <class W>
FPA_DEVICE Real<W> erfc_by_trapezoids(Tables<W> tables, const Real<W> &x, const Real<W> &gaussian)
{
    const Real<W> v = x * tables.special(ROOT_OF_DENSITY);
    const Real<W> square = v * v;
    Real<W> above = number<W>(1, -1);
    Real<W> below = square;
    FPA_ROLLED
    for (int n = 1; n <= int(tables.directory(NODE_COUNT)); n++) {
        const Real<W> factor = square + number<W>(n * n);
        above = above * factor + below * tables[tables.directory(FIRST_WEIGHT) + uint32_t(n - 1)];
        below = below * factor;
    }
    const Real<W> y = above / below * v * tables[TWO_OVER_PI] * gaussian;
    const bool has_pole = rough(v) < 3.1416 * NODE_DENSITY(W::BITS);
    if (!GroupOf<W>::somewhere(has_pole)) return y;
    const Real<W> pole = number<W>(2) / expm1_of(tables, reduce_by_log_2(tables, scaled(v * tables[HALF_PI], 2)));
    return choose(has_pole, y - pole, y);
}

} // namespace elementary

namespace real {

template <class W>
FPA_DEVICE Real<W> erf(Environment &env, Real<W> x, Rounding to)
{
    using namespace elementary;
    Result<W> result(env, to, x);
    const Real<W> limit = with_sign(number<W>(1), x.negative);
    result.exactly(x.kind == KIND_INF, limit);
    result.special(x.kind != KIND_REGULAR, x.kind, x.negative);
    result.hugs(is_saturated(x, to.prec), limit, false);
    if constexpr (HAS_SPECIAL_FUNCTIONS<W>) {
        x = result.argument(x);
        if (result.is_open_somewhere())
            result.offer(erf_by_series(result.tables, x, exp_of(result.tables, with_sign(x * x, 1)), to.prec + 80));
    }
    return result.rounded();
}

template <class W>
FPA_DEVICE Real<W> erfc(Environment &env, Real<W> x, Rounding to)
{
    using namespace elementary;
    Result<W> result(env, to, x);
    result.special(x.kind == KIND_NAN, KIND_NAN);
    result.exactly(x.kind != KIND_REGULAR, number<W>(x.kind == KIND_ZERO ? 1 : x.negative ? 2 : 0));
    result.hugs(x.exponent < -to.prec - 3, number<W>(1), x.negative != 0);
    result.hugs(is_saturated(x, to.prec) && x.negative, number<W>(2), false);
    if constexpr (HAS_SPECIAL_FUNCTIONS<W>) {
        if (!result.is_open_somewhere()) return result.rounded();
        x = result.argument(x);
        x.exponent = lesser(x.exponent, 20); // it underflows just the same
        const Real<W> gaussian = exp_of(result.tables, with_sign(x * x, 1));
        const bool is_near = x.exponent <= ERFC_SERIES_EXPONENT;
        if (GroupOf<W>::somewhere(is_near && result.is_open())) {
            const Estimate<W> e =
                erf_by_series(result.tables, choose(is_near, x, number<W>(1)), gaussian, to.prec + 106);
            result.offer(Estimate<W>{number<W>(1) - e.value, greater(e.error, 3 - W::BITS) + 1}, is_near);
        }
        if (GroupOf<W>::somewhere(!is_near && result.is_open())) {
            const Real<W> y =
                erfc_by_trapezoids(result.tables, with_sign(choose(is_near, number<W>(4), x), 0), gaussian);
            result.offer(choose(x.negative != 0, number<W>(2) - y, y), greater(2 * x.exponent, 16) + 4, !is_near);
        }
    }
    return result.rounded();
}

} // namespace real

} // namespace fpa
