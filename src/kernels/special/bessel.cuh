// Bessel functions: j0, j1, jn, y0 and y1. The power series loses 1.44 |x| bits to cancellation, and Hankel's expansion
// can give 2.88 |x|. So at one and a half times the precision, one or the other serves.
// docs/internals/special-functions.md, "Bessel functions", has the errors.
#pragma once

#include "function/algebraic.cuh"
#include "function/circular.cuh"
#include "function/log.cuh"
#include "special/series.cuh"

namespace fpa {

namespace elementary {

// Orders from 2 to this power fall back to the CPU. So do arguments from twice that, where Hankel's expansion fails.
constexpr int MOST_ORDER_BITS = 12;

constexpr double LOG2_OF_E = 1.4427;

// J(n, x), or Y(n, x) with `Second`, by the power series, for a positive x. Y takes an n of 0 or 1:
//   J = (x / 2)^n / n! S, where S is the series of z = -x^2 / 4 and q(k) = k (k + n);
//   pi Y = (x / 2)^n ((2 log(x / 2) + 2 gamma - n) S + S') - 2 n / x, where S' is its slope.
template <bool Second, class W>
FPA_DEVICE void offer_by_series(Result<W> &result, const Real<W> &x, int n, uint32_t negative, bool wanted)
{
    const Tables<W> tables = result.tables;
    const Real<W> half = scaled(x, -1);
    const Real<W> z = with_sign(half * half, 1);
    const int lost = greater(lesser(-z.exponent, W::BITS), int(LOG2_OF_E * rough(x))); // to a run, or to cancellation
    const int depth = lesser(result.to.prec + 80 + lost, W::BITS);
    const Series<W> s = hypergeometric<Second>(z, {1, uint32_t(n), 0}, depth);
    if constexpr (Second) {
        const Real<W> weight =
            scaled(logarithm(tables, half).natural(tables) + tables.special(EULER), 1) - number<W>(n);
        Estimate<W> y = {weight * s.sum + s.slope, s.error + greater(weight.exponent, 6) + 2};
        if (n == 1)
            y = {(with_sign(z, 0) * y.value - number<W>(1)) / half,
                 greater(y.error + z.exponent, 4 - W::BITS) + 3 - half.exponent};
        result.offer(Estimate<W>{scaled(y.value * tables[TWO_OVER_PI], -1), y.error}, wanted);
    } else {
        const Real<W> first =
            with_sign(n > 0 ? power(half, uint64_t(n)) / factorial<W>(uint32_t(n)) : number<W>(1), negative);
        const int bits = n > 1 ? W::BITS : n == 1 ? OPERAND_BITS<W> + 2 : result.to.prec + 2;
        result.hugs(wanted && first.ternary == 0 && z.exponent < -bits, first, false);
        result.offer(s.sum * first, greater(s.error + W::BITS - s.sum.exponent, MOST_ORDER_BITS + 4) + 3, wanted);
    }
}

// The same by Hankel's expansion: sqrt(2 / (pi x)) (P cos w - Q sin w), for w = x - (2 n + 1) pi / 4, or for Y a
// quarter turn less. The terms go to P and to Q in turn.
template <bool Second, class W>
FPA_DEVICE void offer_by_hankel(Result<W> &result, const Real<W> &x, int n, uint32_t negative, bool wanted)
{
    const double size = rough(scaled(x, lesser(60 - x.exponent, 0)));
    const int early_bits = int(LOG2_OF_E * n * n / size) + 1; // by which the remainder may pass a term before the nth
    const Real<W> step = number<W>(1) / scaled(x, 3);
    Real<W> term = number<W>(wanted);
    Real<W> sums[2] = {number<W>(1), number<W>(0)};
    int peak = 1;
    int remainder = 0;
    int k = 1;
    FPA_ROLLED
    for (; GroupOf<W>::somewhere(term.kind == KIND_REGULAR); k++) {
        const int64_t factor = 4 * int64_t(n) * n - int64_t(2 * k - 1) * (2 * k - 1);
        term = over_short(term * step * factor, number<W>(k));
        if (term.kind == KIND_REGULAR) {
            peak = greater(peak, term.exponent);
            remainder = term.exponent + 3 + (k < n ? early_bits : 0);
            if (remainder < -result.to.prec - 48 || double(-factor) > 8 * size * k) term.kind = KIND_ZERO;
        }
        sums[k % 2] = sum(sums[k % 2], term, uint32_t(k / 2 % 2));
    }

    const Angle<W> angle(result.tables, x);
    const Real<W> sine = angle.sine(3 * (n + Second) % 4);
    const Real<W> cosine = angle.sine(3 * (n + Second) % 4 + 1);
    const Real<W> envelope = root(scaled(result.tables[TWO_OVER_PI], -1) / x);
    Real<W> y = envelope * (sums[0] * (cosine + sine) - sums[1] * (sine - cosine));
    y.negative ^= negative;
    const int rounding = peak + greater(2 * bit_length(uint64_t(k)) + 4, FAR_REDUCTION_ERROR_BITS) - W::BITS;
    result.offer(Estimate<W>{y, envelope.exponent + greater(rounding, remainder) + 4}, wanted);
}

// Offers the function at |x|, with that sign. The whole warp has one n.
template <bool Second, class W>
FPA_DEVICE void offer_bessel(Result<W> &result, Real<W> x, int n, uint32_t negative)
{
    if constexpr (HAS_SPECIAL_FUNCTIONS<W>) {
        result.leave(x.exponent > CIRCULAR_EXPONENT_MAX);
        x = with_sign(result.argument(x), 0);
        const double size = rough(scaled(x, lesser(60 - x.exponent, 0)));
        const int room = W::BITS - result.to.prec - 64;
        const bool is_far = LOG2_OF_E * size > room && LOG2_OF_E * n * n < 2 * size * room;
        result.leave(!is_far && x.exponent > MOST_ORDER_BITS + 1);
        const bool is_near = !is_far && result.is_open();
        if (GroupOf<W>::somewhere(is_near))
            offer_by_series<Second>(result, choose(is_near, x, number<W>(1)), n, negative, is_near);
        const bool wanted = is_far && result.is_open();
        if (GroupOf<W>::somewhere(wanted))
            offer_by_hankel<Second>(result, choose(wanted, x, number<W>(1, 20)), n, negative, wanted);
    }
}

template <class W>
FPA_DEVICE Real<W> first_kind(Result<W> &result, const Real<W> &x, int n, uint32_t negative)
{
    result.special(x.kind == KIND_NAN, KIND_NAN);
    result.special(x.kind == KIND_INF, KIND_ZERO);
    result.exactly(x.kind == KIND_ZERO, with_sign(number<W>(n == 0), negative));
    offer_bessel<false>(result, x, n, negative);
    return result.rounded();
}

template <class W>
FPA_DEVICE Real<W> second_kind(Environment &env, const Real<W> &x, int n, Rounding to)
{
    Result<W> result(env, to, x);
    result.pole(x.kind == KIND_ZERO, 1);
    result.special(x.kind == KIND_NAN || x.negative, KIND_NAN);
    result.special(x.kind == KIND_INF, KIND_ZERO);
    offer_bessel<true>(result, x, n, 0);
    return result.rounded();
}

} // namespace elementary

namespace real {

template <class W>
FPA_DEVICE Real<W> j0(Environment &env, const Real<W> &x, Rounding to)
{
    elementary::Result<W> result(env, to, x);
    return elementary::first_kind(result, x, 0, 0);
}

template <class W>
FPA_DEVICE Real<W> j1(Environment &env, const Real<W> &x, Rounding to)
{
    elementary::Result<W> result(env, to, x);
    return elementary::first_kind(result, x, 1, x.negative);
}

// The order is an integer of at most 64 bits, and the same for the whole warp.
template <class W>
FPA_DEVICE Real<W> jn(Environment &env, const Real<W> &order, const Real<W> &x, Rounding to)
{
    using namespace elementary;
    Result<W> result(env, to, x);
    result.leave(order.exponent > MOST_ORDER_BITS);
    const int n = int(lesser<int64_t>(nearest(with_sign(order, 0)), 1 << MOST_ORDER_BITS));
    return first_kind(result, x, n, uint32_t(n % 2) & (x.negative ^ order.negative));
}

template <class W>
FPA_DEVICE Real<W> y0(Environment &env, const Real<W> &x, Rounding to)
{
    return elementary::second_kind(env, x, 0, to);
}

template <class W>
FPA_DEVICE Real<W> y1(Environment &env, const Real<W> &x, Rounding to)
{
    return elementary::second_kind(env, x, 1, to);
}

} // namespace real

} // namespace fpa
