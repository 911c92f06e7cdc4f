// Inverse circular functions, each as the angle of a point.
#pragma once

#include "function/result.cuh"

namespace elementary {

// From -pi to pi, with y's sign. One of the two may be zero.
template <class W>
FPA_DEVICE Real<W> angle_of(Tables<W> tables, const Real<W> &x, const Real<W> &y)
{
    const bool steep = real::order(with_sign(y, 0), with_sign(x, 0)) > 0;
    Point<W> p = {with_sign(choose(steep, y, x), 0), with_sign(choose(steep, x, y), 0)};
    p.y.exponent = p.y.kind == KIND_REGULAR ? within_reach(int64_t(p.y.exponent) - p.x.exponent) : 0;
    p.x.exponent = 0;
    const Real<W> near = angle_core(tables, p);
    const Real<W> axis = tables[HALF_PI] * int64_t(steep ? 1 : x.negative ? 2 : 0);
    return with_sign(sum(axis, near, steep != (x.negative != 0)), y.negative);
}

// sqrt(1 - x^2)
template <class W>
FPA_DEVICE Real<W> other_side(const Real<W> &x)
{
    return root((number<W>(1) - x) * (number<W>(1) + x));
}

// An infinite coordinate counts as 1, and beside it a finite one as 0.
template <class W>
FPA_DEVICE Real<W> direction(const Real<W> &x, bool far)
{
    return choose(far, with_sign(number<W>(x.kind == KIND_INF), x.negative), x);
}

} // namespace elementary

namespace real {

template <class W>
FPA_DEVICE Real<W> asin(Environment &env, Real<W> x, Rounding to)
{
    using namespace elementary;
    Result<W> result(env, to, x);
    result.odd_near_zero(x, true);
    result.special(against_one(x) > 0, KIND_NAN);
    x = result.argument(x);
    if (result.is_open_somewhere()) result.offer(angle_of(result.tables, other_side(x), x));
    return result.rounded();
}

template <class W>
FPA_DEVICE Real<W> acos(Environment &env, Real<W> x, Rounding to)
{
    using namespace elementary;
    Result<W> result(env, to, x);
    const int size = against_one(x);
    result.special(x.kind == KIND_NAN || size > 0, KIND_NAN);
    result.special(size == 0 && !x.negative, KIND_ZERO);
    x = result.argument(x);
    if (result.is_open_somewhere()) result.offer(angle_of(result.tables, x, other_side(x)));
    return result.rounded();
}

template <class W>
FPA_DEVICE Real<W> atan(Environment &env, Real<W> x, Rounding to)
{
    using namespace elementary;
    Result<W> result(env, to, x);
    result.odd_near_zero(x, false);
    const bool far = x.kind == KIND_INF;
    if (result.is_open_somewhere())
        result.offer(angle_of(result.tables, number<W>(!far), result.argument(direction(x, far))));
    return result.rounded();
}

// Where y / x is tiny, the angle hugs that quotient if it is short enough to be a breakpoint.
template <class W>
FPA_DEVICE Real<W> atan2(Environment &env, const Real<W> &y, const Real<W> &x, Rounding to)
{
    using namespace elementary;
    Result<W> result(env, to, y);
    result.leave(x.kind == KIND_TINY);
    result.special(either_is_nan(y, x), KIND_NAN);
    const bool far = y.kind == KIND_INF || x.kind == KIND_INF;
    Point<W> p = {direction(x, far), direction(y, far)};
    result.special(p.y.kind == KIND_ZERO && !x.negative, KIND_ZERO, y.negative);
    p = {result.argument(choose(p.y.kind == KIND_ZERO, number<W>(-1), p.x)), result.argument(p.y)};
    if (result.is_open_somewhere()) result.offer(angle_of(result.tables, p.x, p.y));

    const bool flat = !p.x.negative && p.x.kind == KIND_REGULAR &&
                      2 * (int64_t(p.y.exponent) - p.x.exponent + 1) < -OPERAND_BITS<W> - 3;
    if (GroupOf<W>::somewhere(flat && result.is_open())) {
        const Real<W> quotient = p.y / choose(flat, p.x, number<W>(1));
        result.hugs(flat && quotient.ternary == 0, quotient, false);
    }
    return result.rounded();
}

} // namespace real
