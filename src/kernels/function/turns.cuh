// The circular functions of x / u turns, and their inverses in units of a turn over u. sinpi and its kind have u = 2.
// The reduction is exact, so it takes any argument. function/result.cuh explains Result, and
// docs/internals/function-algorithms.md, "Functions", has the errors.
#pragma once

#include "function/angle.cuh"
#include "function/circular.cuh"
#include "integer/remainder.cuh"
#include "real/rint.cuh"

namespace fpa {

namespace elementary {

// The angle of r / u turns, for an exact r from 0 to under u, as k quarter turns and d / (4 u) of a turn.
template <class W>
class Turn {
public:
    FPA_DEVICE Turn(Tables<W> tables, const Real<W> &r, const Real<W> &its_u)
        : u(its_u), k(int(4 * rough(r) / rough(u) + 0.5)), d(scaled(r, 2) - u * k),
          angle(tables, Reduced<W>{over_short(d * tables[HALF_PI], u), k, true})
    {
    }

    // Offers (-1)^negative sin(angle + quarters pi / 2). A zero gets the sign `negative`.
    FPA_DEVICE void offer_sine(Result<W> &result, int quarters, uint32_t negative) const
    {
        const bool is_level = (k + quarters) % 2 != 0;
        const uint32_t sign = angle.sine(quarters).negative ^ negative;
        result.special(d.kind == KIND_ZERO && !is_level, KIND_ZERO, negative);
        result.exactly(d.kind == KIND_ZERO, with_sign(number<W>(1), sign));
        result.exactly(is_part_of_quarter(3) && !is_level, with_sign(number<W>(1, -1), sign));
        angle.offer_sine(result, quarters, negative);
    }

    FPA_DEVICE void offer_tangent(Result<W> &result, uint32_t negative) const
    {
        Real<W> y = angle.sine(0) / angle.sine(1);
        y.negative ^= negative;
        result.special(d.kind == KIND_ZERO && k % 2 == 0, KIND_ZERO, negative ^ (k == 2));
        result.pole(d.kind == KIND_ZERO, negative ^ (k == 3));
        result.exactly(is_part_of_quarter(2), with_sign(number<W>(1), y.negative));
        result.offer(y);
    }

private:
    // Whether the rest is a quarter turn over n.
    FPA_DEVICE bool is_part_of_quarter(int n) const { return real::order(with_sign(d, 0) * n, u) == 0; }

    const Real<W> u;
    const int k;
    const Real<W> d;

public:
    const Angle<W> angle;
};

// |x| half turns, for a regular x.
template <class W>
FPA_DEVICE Turn<W> half_turns(Tables<W> tables, const Real<W> &x)
{
    Environment quiet = inner_environment();
    const Real<W> turns = scaled(with_sign(x, 0), -1);
    return {tables, choose(x.exponent > 0, real::frac(quiet, turns, {W::BITS, TOWARD_ZERO}), turns), number<W>(1)};
}

enum circular { SINE, COSINE, TANGENT };

// `turn_of` makes the Turn of a regular argument.
template <circular Which, class W, class TurnOf>
FPA_DEVICE Real<W> of_turn(Result<W> &result, const Real<W> &x, TurnOf turn_of)
{
    result.special(x.kind == KIND_NAN || x.kind == KIND_INF, KIND_NAN);
    result.exactly(x.kind == KIND_ZERO, Which == COSINE ? number<W>(1) : x);
    if (result.is_open_somewhere()) {
        const Turn<W> turn = turn_of(result.argument(x));
        if constexpr (Which == TANGENT)
            turn.offer_tangent(result, x.negative);
        else
            turn.offer_sine(result, Which == COSINE, Which == SINE && x.negative);
    }
    return result.rounded();
}

template <circular Which, class W>
FPA_DEVICE Real<W> of_half_turns(Environment &env, const Real<W> &x, Rounding to)
{
    Result<W> result(env, to, x);
    return of_turn<Which>(result, x, [&](const Real<W> &regular) { return half_turns(result.tables, regular); });
}

template <circular Which, class W>
FPA_DEVICE Real<W> of_turns(Environment &env, const Real<W> &x, const Real<W> &u, Rounding to)
{
    Result<W> result(env, to, x);
    result.special(u.kind == KIND_ZERO, KIND_NAN);
    return of_turn<Which>(result, x, [&](const Real<W> &regular) {
        const Real<W> period = result.argument(u, 2);
        return Turn<W>(result.tables, real::modulo(regular, period).first, period);
    });
}

// Offers the angle of the point (x, y) in units of a turn over u, with y's sign. At most one of x and y is zero. If
// `twelfths` is not 0, the angle is known to be that many twelfths of a turn.
template <class W>
FPA_DEVICE void offer_turns(Result<W> &result, const Real<W> &x, const Real<W> &y, const Real<W> &u, int twelfths = 0)
{
    const Octant<W> octant = octant_of(result.tables, x, y);
    const bool on_axis = x.kind == KIND_ZERO || y.kind == KIND_ZERO;
    const bool diagonal = real::order(with_sign(x, 0), with_sign(y, 0)) == 0 && !x.ternary && !y.ternary;
    const int parts = twelfths ? 2 * twelfths : diagonal ? (x.negative ? 9 : 3) : 6 * octant.quarters; // of 24
    const Real<W> rational = with_sign(over_short(tracked_product(u, number<W>(parts)), number<W>(24)), y.negative);
    result.offer(rational, 4, twelfths || on_axis || diagonal);
    result.hugs(octant.quarters > 0 && octant.near.exponent < -greater(result.to.prec, 64) - 3, rational,
                !octant.subtracts);
    const Real<W> quarters =
        sum(number<W>(octant.quarters), octant.near * result.tables[TWO_OVER_PI], octant.subtracts);
    result.offer(with_sign(scaled(quarters * u, -2), y.negative));
}

template <class W>
FPA_DEVICE bool is_half(const Real<W> &x)
{
    return real::is_power_of_two(x.significand) && x.kind == KIND_REGULAR && x.exponent == 0;
}

} // namespace elementary

namespace real {

template <class W>
FPA_DEVICE Real<W> sinpi(Environment &env, const Real<W> &x, Rounding to)
{
    return elementary::of_half_turns<elementary::SINE>(env, x, to);
}

template <class W>
FPA_DEVICE Real<W> cospi(Environment &env, const Real<W> &x, Rounding to)
{
    return elementary::of_half_turns<elementary::COSINE>(env, x, to);
}

template <class W>
FPA_DEVICE Real<W> tanpi(Environment &env, const Real<W> &x, Rounding to)
{
    return elementary::of_half_turns<elementary::TANGENT>(env, x, to);
}

template <class W>
FPA_DEVICE Real<W> sinu(Environment &env, const Real<W> &x, const Real<W> &u, Rounding to)
{
    return elementary::of_turns<elementary::SINE>(env, x, u, to);
}

template <class W>
FPA_DEVICE Real<W> cosu(Environment &env, const Real<W> &x, const Real<W> &u, Rounding to)
{
    return elementary::of_turns<elementary::COSINE>(env, x, u, to);
}

template <class W>
FPA_DEVICE Real<W> tanu(Environment &env, const Real<W> &x, const Real<W> &u, Rounding to)
{
    return elementary::of_turns<elementary::TANGENT>(env, x, u, to);
}

// In the inverses, MPFR says what a u of 0 gives.

template <class W>
FPA_DEVICE Real<W> asinu(Environment &env, Real<W> x, const Real<W> &u, Rounding to)
{
    using namespace elementary;
    Result<W> result(env, to, x);
    result.leave(u.kind == KIND_ZERO);
    result.special(against_one(x) > 0 || x.kind == KIND_NAN, KIND_NAN);
    result.special(x.kind == KIND_ZERO, KIND_ZERO, x.negative);
    x = result.argument(x);
    if (result.is_open_somewhere()) offer_turns(result, other_side(x), x, u, is_half(x));
    return result.rounded();
}

template <class W>
FPA_DEVICE Real<W> acosu(Environment &env, Real<W> x, const Real<W> &u, Rounding to)
{
    using namespace elementary;
    Result<W> result(env, to, x);
    result.leave(u.kind == KIND_ZERO);
    result.special(against_one(x) > 0 || x.kind == KIND_NAN, KIND_NAN);
    result.special(against_one(x) == 0 && !x.negative, KIND_ZERO);
    x = result.argument(x);
    if (result.is_open_somewhere()) offer_turns(result, x, other_side(x), u, is_half(x) ? 2 << x.negative : 0);
    return result.rounded();
}

template <class W>
FPA_DEVICE Real<W> atan2u(Environment &env, const Real<W> &y, const Real<W> &x, const Real<W> &u, Rounding to)
{
    using namespace elementary;
    Result<W> result(env, to, y);
    result.leave(u.kind == KIND_ZERO);
    const Point<W> p = point_of(result, y, x);
    if (result.is_open_somewhere()) offer_turns(result, p.x, p.y, u);
    return result.rounded();
}

template <class W>
FPA_DEVICE Real<W> atanu(Environment &env, const Real<W> &x, const Real<W> &u, Rounding to)
{
    return atan2u(env, x, from_integer<W>(1), u, to);
}

template <class W>
FPA_DEVICE Real<W> asinpi(Environment &env, const Real<W> &x, Rounding to)
{
    return asinu(env, x, from_integer<W>(2), to);
}

template <class W>
FPA_DEVICE Real<W> acospi(Environment &env, const Real<W> &x, Rounding to)
{
    return acosu(env, x, from_integer<W>(2), to);
}

template <class W>
FPA_DEVICE Real<W> atanpi(Environment &env, const Real<W> &x, Rounding to)
{
    return atanu(env, x, from_integer<W>(2), to);
}

template <class W>
FPA_DEVICE Real<W> atan2pi(Environment &env, const Real<W> &y, const Real<W> &x, Rounding to)
{
    return atan2u(env, y, x, from_integer<W>(2), to);
}

} // namespace real

} // namespace fpa
