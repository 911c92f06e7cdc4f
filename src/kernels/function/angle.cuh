// asin, acos, atan and atan2. Each is the angle of a point, which is reflected into the first octant for angle_core.
// function/result.cuh explains Result, and docs/internals/function-algorithms.md, "Functions", has the errors.
#pragma once

#include "function/result.cuh"

namespace fpa {

namespace elementary {

// The magnitude of a point's angle: some quarter turns, plus or less an angle of the first octant.
template <class W>
struct Octant {
    Real<W> near;
    int quarters;
    uint32_t subtracts;
};

// At most one of x and y is zero.
template <class W>
FPA_DEVICE Octant<W> octant_of(Tables<W> tables, const Real<W> &x, const Real<W> &y)
{
    const bool steep = real::order(with_sign(y, 0), with_sign(x, 0)) > 0;
    Point<W> p = {with_sign(choose(steep, y, x), 0), with_sign(choose(steep, x, y), 0)};
    p.y.exponent = p.y.kind == KIND_REGULAR ? within_reach(int64_t(p.y.exponent) - p.x.exponent) : 0;
    p.x.exponent = 0;
    return {angle_core(tables, p), steep ? 1 : x.negative ? 2 : 0, steep != (x.negative != 0)};
}

// The angle of the point (x, y), from -pi to pi and with y's sign.
template <class W>
FPA_DEVICE Real<W> angle_of(Tables<W> tables, const Real<W> &x, const Real<W> &y)
{
    const Octant<W> octant = octant_of(tables, x, y);
    return with_sign(sum(tables[HALF_PI] * int64_t(octant.quarters), octant.near, octant.subtracts), y.negative);
}

// sqrt(1 - x^2), factored so that it stays accurate near |x| = 1.
template <class W>
FPA_DEVICE Real<W> other_side(const Real<W> &x)
{
    return root((number<W>(1) - x) * (number<W>(1) + x));
}

// A coordinate of a point. If the point is `far`, that is, has an infinite coordinate, an infinite x becomes +-1 and a
// finite one +-0, which keeps the angle.
template <class W>
FPA_DEVICE Real<W> direction(const Real<W> &x, bool far)
{
    return choose(far, with_sign(number<W>(x.kind == KIND_INF), x.negative), x);
}

// Closes the result of atan2(y, x) where it is NaN or zero, and elsewhere returns a finite point with that angle.
template <class W>
FPA_DEVICE Point<W> point_of(Result<W> &result, const Real<W> &y, const Real<W> &x)
{
    result.leave(x.kind == KIND_TINY);
    result.special(real::either_is_nan(y, x), KIND_NAN);
    const bool far = y.kind == KIND_INF || x.kind == KIND_INF;
    const Point<W> p = {direction(x, far), direction(y, far)};
    result.special(p.y.kind == KIND_ZERO && !x.negative, KIND_ZERO, y.negative);
    return {result.argument(choose(p.y.kind == KIND_ZERO, number<W>(-1), p.x)), result.argument(p.y)};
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

// For x > 0 and a very small y / x, the angle is just under that quotient in magnitude. If the quotient is a
// breakpoint, Ziv's test fails, so the last lines look for a quotient that is exact.
template <class W>
FPA_DEVICE Real<W> atan2(Environment &env, const Real<W> &y, const Real<W> &x, Rounding to)
{
    using namespace elementary;
    Result<W> result(env, to, y);
    const Point<W> p = point_of(result, y, x);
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

} // namespace fpa
