// Points of y^2 = x^3 + a x + b over a prime field, in Jacobian coordinates: (X / Z^2, Y / Z^3), or infinity if Z is 0.
#pragma once

#include "integer_gcd.cuh"
#include "modular_power.cuh"

namespace integer {

template <class Engine, class W>
FPA_OUT_OF_LINE Slice<W> field_product(Engine engine, Slice<W> a, Slice<W> b)
{
    Environment quiet = {};
    return engine.multiply(quiet, {a}, {b}).part[0];
}

template <class Engine, class W>
FPA_OUT_OF_LINE Slice<W> field_square(Engine engine, Slice<W> a)
{
    Environment quiet = {};
    return engine.square(quiet, {a}).part[0];
}

// Residues in an engine's form. A point operation has too many products for a copy of each.
template <class W, class Engine>
struct Field {
    Engine engine;

    FPA_DEVICE Slice<W> mul(const Slice<W> &a, const Slice<W> &b) const { return field_product(engine, a, b); }
    FPA_DEVICE Slice<W> add(const Slice<W> &a, const Slice<W> &b) const { return add_residues(a, b, engine.m.value); }
    FPA_DEVICE Slice<W> twice(const Slice<W> &a) const { return add(a, a); }
    FPA_DEVICE Slice<W> enter(const Slice<W> &a) const { return mul(a, engine.entry().part[0]); }
    FPA_DEVICE Slice<W> leave(const Slice<W> &a) const { return mul(a, engine.unit().part[0]); }

    FPA_DEVICE Slice<W> sqr(const Slice<W> &a) const
    {
        if constexpr (Engine::SQUARES && BY_COLUMNS<W>) return field_square(engine, a);
        return mul(a, a);
    }

    FPA_DEVICE Slice<W> sub(const Slice<W> &a, const Slice<W> &b) const
    {
        return subtract_residues(a, b, engine.m.value);
    }
};

template <class W, class M>
FPA_DEVICE auto field_of(const M &p)
{
    return Field<W, decltype(engine_for(p))>{engine_for(p)};
}

// The curve's group, as an engine of `power`.
template <class W, class F>
struct CurveEngine {
    using Value = Integer<W, 3>;
    static constexpr bool SQUARES = true;
    F f;
    Slice<W> a;

    FPA_DEVICE Value entry() const { return {}; }
    FPA_DEVICE Value unit() const { return {}; }

    // Infinity and the points with Y = 0 give Z = 0, as they must.
    FPA_DEVICE Value square(Environment & /*env*/, const Value &p) const
    {
        const auto &[x, y, z] = p.part;
        const Slice<W> xx = f.sqr(x);
        const Slice<W> slope = f.add(f.add(f.twice(xx), xx), f.mul(a, f.sqr(f.sqr(z))));
        const Slice<W> two_yy = f.twice(f.sqr(y));
        const Slice<W> moved_x = f.twice(f.mul(x, two_yy));
        const Slice<W> new_x = f.sub(f.sqr(slope), f.twice(moved_x));
        const Slice<W> rise = f.mul(slope, f.sub(moved_x, new_x));
        return {{new_x, f.sub(rise, f.twice(f.sqr(two_yy))), f.twice(f.mul(y, z))}};
    }

    // Opposite points give Z = 0. Equal ones, and infinity, are told apart.
    FPA_DEVICE Value multiply(Environment &env, const Value &p, const Value &q) const
    {
        const Slice<W> p_zz = f.sqr(p.part[2]);
        const Slice<W> q_zz = f.sqr(q.part[2]);
        const Slice<W> x = f.mul(p.part[0], q_zz);
        const Slice<W> y = f.mul(p.part[1], f.mul(q.part[2], q_zz));
        const Slice<W> dx = f.sub(f.mul(q.part[0], p_zz), x);
        const Slice<W> dy = f.sub(f.mul(q.part[1], f.mul(p.part[2], p_zz)), y);
        const Slice<W> dx_squared = f.sqr(dx);
        const Slice<W> dx_cubed = f.mul(dx, dx_squared);
        const Slice<W> moved_x = f.mul(x, dx_squared);
        const Slice<W> new_x = f.sub(f.sub(f.sqr(dy), dx_cubed), f.twice(moved_x));
        const Slice<W> rise = f.mul(dy, f.sub(moved_x, new_x));
        Value sum = {{new_x, f.sub(rise, f.mul(y, dx_cubed)), f.mul(dx, f.mul(p.part[2], q.part[2]))}};

        const bool p_is_infinite = slice::is_zero(p.part[2]);
        const bool q_is_infinite = slice::is_zero(q.part[2]);
        const bool same = !GroupOf<W>::any((limbs::any_bits(dx.limb) | limbs::any_bits(dy.limb)) != 0);
        const bool doubles = same && !p_is_infinite && !q_is_infinite;
        if (GroupOf<W>::somewhere(doubles)) {
            sum = choose(doubles, square(env, p), sum);
            env.flags |= doubles ? RARE_EQUAL_POINTS : 0;
        }
        return choose(p_is_infinite, q, choose(q_is_infinite, p, sum));
    }
};

template <class W>
FPA_DEVICE bool is_origin(const Slice<W> &x, const Slice<W> &y)
{
    return !GroupOf<W>::any((limbs::any_bits(x.limb) | limbs::any_bits(y.limb)) != 0);
}

// a and b are residues, and (0, 0) is infinity.
template <class W, class X, class Y, class M>
FPA_DEVICE int32_t off_curve(Environment &env, const X &px, const Y &py, const Integer<W> &a, const Integer<W> &b,
                             const M &p)
{
    const auto f = field_of<W>(p);
    const Slice<W> x = f.enter(residue(env, px, p.value));
    const Slice<W> y = f.enter(residue(env, py, p.value));
    const Slice<W> x_squared = f.sqr(x);
    const Slice<W> cubic = f.mul(x, f.add(x_squared, f.enter(a.part[0])));
    const Slice<W> rest = f.leave(f.sub(f.sqr(y), cubic));
    const bool on = slice::is_zero(f.sub(rest, b.part[0]));
    return !is_origin(x, y) && !on;
}

// Infinity has no inverse of Z, and taking that as 0 gives (0, 0).
template <class W, class K, class X, class Y, class M>
FPA_DEVICE Both<Integer<W>, Integer<W>> ec_mul(Environment &env, const K &k, const X &px, const Y &py,
                                               const Integer<W> &a, const M &p, TableRoom room)
{
    const auto f = field_of<W>(p);
    const Slice<W> x = f.enter(residue(env, px, p.value));
    const Slice<W> y = f.enter(residue(env, py, p.value));
    const Integer<W, 3> point = {{x, y, f.enter(from_word<W>(!is_origin(x, y)))}};
    const CurveEngine<W, decltype(f)> curve = {f, f.enter(a.part[0])};
    const Integer<W, 3> r = power<false>(env, curve, point, k, room);

    Both<Slice<W>, bool> inverse = invert_mod_odd(f.leave(r.part[2]), p.value);
    slice::mask(inverse.first, inverse.second ? ONES : 0);
    const Slice<W> scale = f.enter(inverse.first);
    const Slice<W> scale_squared = f.sqr(scale);
    const Slice<W> rx = f.leave(f.mul(r.part[0], scale_squared));
    return {{rx}, {f.leave(f.mul(r.part[1], f.mul(scale, scale_squared)))}};
}

} // namespace integer
