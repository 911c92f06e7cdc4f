// Constant-time scalar multiplication on y^2 = x^3 + a x + b over a prime field. Scalars and points are secret, and the
// curve is public. See docs/internals/integer-algorithms.md, "Curves".
//
// A point is held in Jacobian coordinates (X, Y, Z), which stand for (X / Z^2, Y / Z^3), or for infinity if Z is 0. The
// group is written multiplicatively, so that SecretPower computes multiples: `square` doubles, and `multiply` adds.
#pragma once

#include "secret/power.cuh"

namespace fpa::integer {

template <class W>
FPA_DEVICE bool are_zero(const Slice<W> &x, const Slice<W> &y)
{
    return !GroupOf<W>::any((limbs::any_bits(x.limb) | limbs::any_bits(y.limb)) != 0);
}

// The curve's group, as an engine for SecretPower. A Value's three parts are X, Y and Z, in the form of the Field F.
template <class W, class F>
class CurveEngine {
public:
    using Value = Integer<W, 3>;
    static constexpr bool SQUARES = true;

    // `coefficient` is a. All of a warp's groups must have the same curve, since products branch on it.
    FPA_DEVICE CurveEngine(const F &field, const Integer<W> &coefficient)
        : f(field), a(f.enter(coefficient)), a_is_zero(slice::is_zero(a)),
          a_is_minus_three(slice::is_zero(f.add(a, f.small(3))))
    {
    }

    // 2 p. Infinity and the points with Y = 0 give Z = 0, as they must.
    FPA_DEVICE Value square(Environment & /*env*/, const Value &p) const
    {
        const auto &[x, y, z] = p.part;
        const Slice<W> slope = tangent(x, z);
        const Slice<W> two_yy = f.twice(f.sqr(y));
        const Slice<W> moved_x = f.twice(f.mul(x, two_yy));
        const Slice<W> new_x = f.sub(f.sqr(slope), f.twice(moved_x));
        const Slice<W> rise = f.mul(slope, f.sub(moved_x, new_x));
        return {{new_x, f.sub(rise, f.twice(f.sqr(two_yy))), f.twice(f.mul(y, z))}};
    }

    // p + q, for any two points and with no branch on them. Both are brought to a common Z. The slope dy / dx is then
    // the chord's, or for equal points the tangent's, and one formula serves both. Opposite points give Z = 0.
    FPA_DEVICE Value multiply(Environment & /*env*/, const Value &p, const Value &q) const
    {
        const Slice<W> p_zz = f.sqr(p.part[2]);
        const Slice<W> q_zz = f.sqr(q.part[2]);
        const Slice<W> x = f.mul(p.part[0], q_zz);
        const Slice<W> y = f.mul(p.part[1], f.mul(q.part[2], q_zz));
        Slice<W> dx = f.sub(f.mul(q.part[0], p_zz), x);
        Slice<W> dy = f.sub(f.mul(q.part[1], f.mul(p.part[2], p_zz)), y);
        const Slice<W> z = f.mul(p.part[2], q.part[2]);

        // If either is infinity, the other is the sum.
        const bool p_is_infinite = slice::is_zero(p.part[2]);
        const Value other = choose(p_is_infinite, q, p);

        const bool same = are_zero(dx, dy);
        dy = slice::select(same, tangent(x, z), dy);
        dx = slice::select(same, f.twice(y), dx);
        const Slice<W> dx_squared = f.sqr(dx);
        const Slice<W> dx_cubed = f.mul(dx, dx_squared);
        const Slice<W> moved_x = f.mul(x, dx_squared);
        const Slice<W> new_x = f.sub(f.sub(f.sqr(dy), slice::select(same, {}, dx_cubed)), f.twice(moved_x));
        const Slice<W> rise = f.mul(dy, f.sub(moved_x, new_x));
        const Value sum = {{new_x, f.sub(rise, f.mul(y, dx_cubed)), f.mul(dx, z)}};
        return choose(slice::is_zero(z), other, sum);
    }

private:
    // 3 X^2 + a Z^4, the numerator of the tangent's slope, with fewer products if a is 0 or -3.
    FPA_DEVICE Slice<W> tangent(const Slice<W> &x, const Slice<W> &z) const
    {
        Slice<W> zz = {};
        if (!a_is_zero) zz = f.sqr(z);
        const Slice<W> third = a_is_minus_three ? f.mul(f.sub(x, zz), f.add(x, zz)) : f.sqr(x);
        const Slice<W> slope = f.add(f.twice(third), third);
        return a_is_zero || a_is_minus_three ? slope : f.add(slope, f.mul(a, f.sqr(zz)));
    }

    F f;
    Slice<W> a;
    bool a_is_zero, a_is_minus_three;
};

// The field's products as an engine for SecretPower, for the inverse by Fermat's little theorem.
template <class W, class F>
struct FieldEngine {
    using Value = Integer<W>;
    static constexpr bool SQUARES = true;
    F f;

    FPA_DEVICE Value square(Environment & /*env*/, const Value &a) const { return {f.sqr(a.part[0])}; }

    FPA_DEVICE Value multiply(Environment & /*env*/, const Value &a, const Value &b) const
    {
        return {f.mul(a.part[0], b.part[0])};
    }
};

// 1 if the affine point (px, py) is not on the curve, and otherwise 0. (0, 0) stands for infinity, which is on it. The
// answer is public.
template <class W, class X, class Y, class M>
FPA_DEVICE int32_t off_curve(Environment & /*env*/, const X &px, const Y &py, const Integer<W> &a, const Integer<W> &b,
                             const M &p)
{
    const auto f = field_of(p);
    const Slice<W> x = f.enter(px);
    const Slice<W> y = f.enter(py);
    const Slice<W> x_squared = f.sqr(x);
    const Slice<W> cubic = f.mul(x, f.add(x_squared, f.enter(a)));
    const Slice<W> rest = f.leave(f.sub(f.sqr(y), cubic));
    const bool on = slice::is_zero(f.sub(rest, b.part[0]));
    return int32_t(ptx::reveal(ptx::select(are_zero(x, y), 0, !on)));
}

// k times the affine point (px, py), as affine x and y, for k < 2^bits. (0, 0) stands for infinity. 1 / Z is computed
// as Z^(p - 2), which is 0 for Z = 0, and so gives (0, 0) with no special case.
template <class W, class K, class X, class Y, class M>
FPA_DEVICE Both<Integer<W>, Integer<W>> ec_mul(Environment & /*env*/, const K &k, uint64_t bits, const X &px,
                                               const Y &py, const Integer<W> &a, const M &p, SecretRoom room)
{
    const SecretPower<W, 3> multiple(k, int(bits), room);
    const auto f = field_of(p);
    const CurveEngine<W, decltype(f)> curve(f, a);
    const Slice<W> x = f.enter(px);
    const Slice<W> y = f.enter(py);
    const Integer<W, 3> point = {{x, y, f.small(!are_zero(x, y))}};
    const Integer<W, 3> r = multiple.of(point, {}, curve);

    Integer<W> exponent = {p.value};
    slice::subtract(exponent.part[0], from_word<W>(2));
    const SecretPower<W, 1> inverse(exponent, 32 * M::LIMBS, room);
    const Slice<W> scale = inverse.of({{r.part[2]}}, {{f.small(1)}}, FieldEngine<W, decltype(f)>{f}).part[0];
    const Slice<W> scale_squared = f.sqr(scale);
    const Slice<W> rx = f.leave(f.mul(r.part[0], scale_squared));
    return {{rx}, {f.leave(f.mul(r.part[1], f.mul(scale, scale_squared)))}};
}

} // namespace fpa::integer
