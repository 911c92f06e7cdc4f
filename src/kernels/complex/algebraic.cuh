// Complex quotients, square roots and integer powers. They track whether each step is exact. complex/results.cuh
// explains Results, and docs/internals/complex.md, "Functions", has the errors.
#pragma once

#include "complex/results.cuh"

namespace fpa {

namespace elementary {

// The sign of x as 1 or -1, or its zero.
template <class W>
FPA_DEVICE Real<W> unit_of(const Real<W> &x)
{
    return with_sign(number<W>(x.kind == KIND_REGULAR), x.negative);
}

} // namespace elementary

namespace real {

// A divisor on an axis is replaced by its direction in the products, so that those are exact.
template <class W>
FPA_DEVICE Parts<W> complex_div(Environment &env, const Real<W> &a, const Real<W> &b, const Real<W> &c,
                                const Real<W> &d, Rounding to, Rounding second_to)
{
    using namespace elementary;
    Results<W> results(env, to, second_to, {a, b});
    results.admit({c, d});
    results.leave(is_zero<W>({c, d}));
    const Point<W> p = results.argument({a, b}), q = results.argument({c, d});
    const bool on_axis = is_on_axis(q);
    const Point<W> by = {choose(on_axis, unit_of(q.x), q.x), choose(on_axis, unit_of(q.y), q.y)};
    Point<W> z = quotient_by(p, q, by);
    z.x.ternary &= z.x.kind == KIND_REGULAR;
    z.y.ternary &= z.y.kind == KIND_REGULAR;
    results.offer(z, 4);
    if (results.is_open_somewhere()) {
        z = results.candidate(z);
        results.verify(z, times(z, q), p);
    }
    return results.rounded();
}

// With w = sqrt((|z| + |a|) / 2), the parts are w and |b| / (2 w), in an order that depends on a's sign.
template <class W>
FPA_DEVICE Parts<W> complex_sqrt(Environment &env, const Real<W> &a, const Real<W> &b, Rounding to, Rounding second_to)
{
    using namespace elementary;
    Results<W> results(env, to, second_to, {a, b});
    results.re.special(is_zero<W>({a, b}), KIND_ZERO);
    results.im.special(is_zero<W>({a, b}), KIND_ZERO, b.negative);
    const Point<W> p = results.argument({a, b});
    const Real<W> x = with_sign(p.x, 0), y = with_sign(p.y, 0);
    const Real<W> size = choose(is_on_axis(p), x + y, root(products(x, x, y, y)));
    const Real<W> w = root(scaled(size + x, -1));
    Real<W> t = scaled(y, -1) / w;
    t.ternary &= t.kind == KIND_REGULAR;
    Point<W> z = {choose(p.x.negative != 0, t, w), with_sign(choose(p.x.negative != 0, w, t), p.y.negative)};
    results.offer(z, 4);
    if (results.is_open_somewhere()) {
        z = results.candidate(z);
        results.verify(z, times(z, z), p);
    }
    return results.rounded();
}

// z^n, for an integer n with |n| from 1 to under 2^16 that is the same for the whole warp.
template <class W>
FPA_DEVICE Parts<W> complex_pow_short(Environment &env, const Real<W> &a, const Real<W> &b, const Real<W> &n,
                                      Rounding to, Rounding second_to)
{
    using namespace elementary;
    Results<W> results(env, to, second_to, {a, b});
    const int32_t most = COMPLEX_EXPONENT_MAX >> n.exponent;
    results.leave(is_zero<W>({a, b}) || greater(a.exponent, b.exponent) > most ||
                  lesser(a.exponent, b.exponent) < -most);
    const Point<W> base = results.argument({a, b});
    const uint64_t count = top_word(n) >> (64 - n.exponent);
    Point<W> z = base;
    FPA_ROLLED
    for (int bit = n.exponent - 2; bit >= 0; bit--) {
        z = times(z, z);
        if (count >> bit & 1) z = times(z, base);
    }
    if (n.negative) z = quotient_by<W>({number<W>(1), number<W>(0)}, z, z);

    // MPC's own steps decide the sign of any other zero. Near an axis nothing cancels, and each error is relative.
    results.real_power(base.y.kind == KIND_ZERO, base.y, n);
    results.leave(is_on_axis(z) && base.y.kind != KIND_ZERO);
    const int32_t gap = size_of(base.x) - size_of(base.y);
    const bool is_near_axis = greater(gap, -gap) > n.exponent + 3;
    results.re.offer(z.x, n.exponent + 6 + (is_near_axis ? 0 : cancelled(size_of(z), z.x)));
    results.im.offer(z.y, n.exponent + 6 + (is_near_axis ? 0 : cancelled(size_of(z), z.y)));
    return results.rounded();
}

} // namespace real

} // namespace fpa
