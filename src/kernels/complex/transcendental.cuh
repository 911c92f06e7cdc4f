// Complex exp, log and pow, and the circular and hyperbolic functions, from the real functions of the parts.
// complex/results.cuh explains Results, and docs/internals/complex.md, "Functions", has the errors.
#pragma once

#include "complex/results.cuh"
#include "function/angle.cuh"
#include "function/circular.cuh"
#include "function/exp.cuh"
#include "function/log.cuh"

namespace fpa {

namespace elementary {

// A factor of one part of a result. If it is a sine or a cosine that is `flat`, it is just under 1 in size.
template <class W>
struct Factor {
    Real<W> value;
    bool flat;
};

// The cosine and the sine of a finite angle. They are exact at zero.
template <class W>
struct Circle {
    Factor<W> cosine, sine;
    int error_bits;

    // An angle that cannot be reduced sends the element to the CPU.
    FPA_DEVICE Circle(Results<W> &results, const Real<W> &x)
    {
        const bool is_far = x.exponent > CIRCULAR_EXPONENT_MAX, is_zero = x.kind == KIND_ZERO;
        const Angle<W> angle(results.tables, choose(is_zero || is_far, number<W>(1), x));
        const int prec = greater(results.re.to.prec, results.im.to.prec);
        results.leave(is_far || !angle.reduced.reliable);
        cosine = {choose(is_zero, number<W>(1), angle.sine(1)), angle.is_flat(1, prec)};
        sine = {choose(is_zero, x, angle.sine(0)), angle.is_flat(0, prec)};
        error_bits = angle.error_bits();
    }

    // Offers one of those times y, which is a hyperbolic function or an exponential.
    FPA_DEVICE void offer(Result<W> &result, const Factor<W> &factor, const Real<W> &y) const
    {
        const Real<W> z = tracked_product(factor.value, y);
        result.special(z.kind == KIND_ZERO, KIND_ZERO, z.negative);
        result.hugs(factor.flat && y.ternary == 0, with_sign(y, z.negative), false);
        result.offer(z, error_bits + 1);
    }
};

// cosh y and sinh y, as a point. They are exact at zero. A y whose exponential might saturate sends the element to the
// CPU.
template <class W>
FPA_DEVICE Point<W> hyperbola_of(Results<W> &results, const Real<W> &y)
{
    const bool is_far = y.exponent > 26, is_zero = y.kind == KIND_ZERO;
    results.leave(is_far);
    const Hyperbola<W> h(results.tables, choose(is_zero || is_far, number<W>(1), y));
    return {choose(is_zero, number<W>(1), h.cosine()), choose(is_zero, y, h.sine(y.negative))};
}

// log |z|, for a z that is not zero. Near the unit circle it takes the exact |z|^2 - 1.
template <class W>
FPA_DEVICE Real<W> log_of_size(Tables<W> tables, const Point<W> &z)
{
    const Real<W> norm = products(z.x, z.x, z.y, z.y);
    const double size = rough(scaled(norm, lesser(3 - norm.exponent, 0)));
    const bool is_near_one = size > 0.999 && size < 1.001;
    Real<W> excess = norm;
    if (GroupOf<W>::somewhere(is_near_one)) {
        const Unrounded<W> s =
            real::three_terms(inner_environment().options, z.x, z.x, z.y, z.y, number<W>(-1), NEAREST_EVEN);
        excess = choose(is_near_one, tidied(s.head, true), norm);
    }
    const Real<W> y = scaled(logarithm(tables, norm, excess, is_near_one).natural(tables), -1);
    return choose(excess.kind == KIND_ZERO, number<W>(0), y);
}

// sin z, or with `Cosine` cos z. The real part of z is the `angle`.
template <bool Cosine, class W>
FPA_DEVICE Parts<W> circular_of(Environment &env, const Real<W> &angle, const Real<W> &height, Rounding to,
                                Rounding second_to)
{
    Results<W> results(env, to, second_to, {angle, height});
    const Point<W> z = results.argument({angle, height});
    const Circle<W> circle(results, z.x);
    const Point<W> h = hyperbola_of(results, z.y);
    circle.offer(results.re, Cosine ? circle.cosine : circle.sine, h.x);
    circle.offer(results.im, Cosine ? circle.sine : circle.cosine, with_sign(h.y, h.y.negative ^ Cosine));
    return results.rounded();
}

} // namespace elementary

namespace real {

template <class W>
FPA_DEVICE Parts<W> complex_exp(Environment &env, const Real<W> &a, const Real<W> &b, Rounding to, Rounding second_to)
{
    using namespace elementary;
    Results<W> results(env, to, second_to, {a, b});
    results.leave(a.exponent > 26);
    const Point<W> z = results.argument({a, b});
    const Circle<W> circle(results, z.y);
    const bool is_zero = z.x.kind == KIND_ZERO;
    const Real<W> size = choose(is_zero, number<W>(1), exp_of(results.tables, choose(is_zero, number<W>(1), z.x)));
    // exp(a) cos b - 1 has a's sign, if a is very small and b^2 is smaller.
    results.re.hugs(!is_zero && z.x.exponent < -to.prec - 3 && 2 * size_of(z.y) < z.x.exponent - 2, number<W>(1),
                    !z.x.negative);
    circle.offer(results.re, circle.cosine, size);
    circle.offer(results.im, circle.sine, size);
    return results.rounded();
}

template <class W>
FPA_DEVICE Parts<W> complex_log(Environment &env, const Real<W> &a, const Real<W> &b, Rounding to, Rounding second_to)
{
    using namespace elementary;
    Results<W> results(env, to, second_to, {a, b});
    results.leave(is_zero<W>({a, b}));
    const Point<W> z = results.argument({a, b});
    results.re.offer(log_of_size(results.tables, z), ERROR_BITS<W> + 1);
    return {results.re.rounded(), atan2(env, z.y, z.x, second_to)};
}

// exp(u + v i), for u + v i = w log z. The errors of u and v are absolute ones, in proportion to their larger terms.
template <class W>
FPA_DEVICE Parts<W> complex_pow(Environment &env, const Real<W> &a, const Real<W> &b, const Real<W> &c,
                                const Real<W> &d, Rounding to, Rounding second_to)
{
    using namespace elementary;
    Results<W> results(env, to, second_to, {a, b});
    results.admit({c, d});
    results.leave(is_zero<W>({a, b}) || is_zero<W>({c, d}));
    const Point<W> z = results.argument({a, b}), w = results.argument({c, d});
    const bool is_first = against_one(w.x) == 0 && !w.x.negative && w.y.kind == KIND_ZERO && !is_on_axis(z);
    results.re.exactly(is_first, z.x);
    results.im.exactly(is_first, z.y);
    const Point<W> l = {log_of_size(results.tables, z), angle_of(results.tables, z.x, z.y)};
    const Point<W> power = times(w, l);
    const int32_t u_size = greater(size_of(w.x) + size_of(l.x), size_of(w.y) + size_of(l.y));
    const int32_t v_size = greater(size_of(w.x) + size_of(l.y), size_of(w.y) + size_of(l.x));
    results.leave(greater(u_size, v_size) > 26);
    const bool is_real = z.y.kind == KIND_ZERO && !z.x.negative && w.y.kind == KIND_ZERO;
    results.real_power(is_real, z.y, w.x);
    results.leave(power.y.kind == KIND_ZERO && !is_real);

    const Point<W> p = {choose(results.is_open() && power.x.kind == KIND_REGULAR, power.x, number<W>(1, -4 * W::BITS)),
                        choose(results.is_open(), tidied(power.y, false), number<W>(1))};
    const Circle<W> circle(results, p.y);
    const Real<W> size = exp_of(results.tables, p.x);
    const auto offer = [&](Result<W> &result, const Real<W> &own, const Real<W> &other) {
        const int amplified = greater(greater(u_size, 0), cancelled(int64_t(v_size) + size_of(other), own));
        result.offer(own * size, ERROR_BITS<W> + 5 + amplified);
    };
    offer(results.re, circle.cosine.value, circle.sine.value);
    offer(results.im, circle.sine.value, circle.cosine.value);
    return results.rounded();
}

template <class W>
FPA_DEVICE Parts<W> complex_sin(Environment &env, const Real<W> &a, const Real<W> &b, Rounding to, Rounding second_to)
{
    return elementary::circular_of<false>(env, a, b, to, second_to);
}

template <class W>
FPA_DEVICE Parts<W> complex_cos(Environment &env, const Real<W> &a, const Real<W> &b, Rounding to, Rounding second_to)
{
    return elementary::circular_of<true>(env, a, b, to, second_to);
}

// (sin a cos a + i sinh b cosh b) / (cos^2 a + sinh^2 b). Far from the real axis, the imaginary part's size is under 1
// by about 2 exp(-2 |b|) cos 2 a.
template <class W>
FPA_DEVICE Parts<W> complex_tan(Environment &env, const Real<W> &a, const Real<W> &b, Rounding to, Rounding second_to)
{
    using namespace elementary;
    Results<W> results(env, to, second_to, {a, b});
    const Point<W> z = results.argument({a, b});
    const Circle<W> circle(results, z.x);
    const Point<W> h = hyperbola_of(results, z.y);
    const Real<W> &cosine = circle.cosine.value, &sine = circle.sine.value;
    const Real<W> square = cosine * cosine;
    const Real<W> below = square + h.y * h.y;
    const Real<W> half_cosine = square - number<W>(1, -1);
    const bool is_sure = circle.error_bits < W::BITS - 32 && size_of(half_cosine) > -24;
    results.im.hugs(is_sure && 2 * h.x.exponent > greater(second_to.prec, 32) + 8,
                    with_sign(number<W>(1), z.y.negative), half_cosine.negative != 0);
    const Point<W> t = {sine * cosine / below, h.x * h.y / below};
    results.re.special(t.x.kind == KIND_ZERO, KIND_ZERO, t.x.negative);
    results.im.special(t.y.kind == KIND_ZERO, KIND_ZERO, t.y.negative);
    results.offer(t, circle.error_bits + 3);
    return results.rounded();
}

template <class W>
FPA_DEVICE Parts<W> swapped(const Parts<W> &z)
{
    return {z.second, z.first};
}

template <class W>
FPA_DEVICE Parts<W> complex_sinh(Environment &env, const Real<W> &a, const Real<W> &b, Rounding to, Rounding second_to)
{
    return swapped<W>(complex_sin(env, b, a, second_to, to));
}

template <class W>
FPA_DEVICE Parts<W> complex_cosh(Environment &env, const Real<W> &a, const Real<W> &b, Rounding to, Rounding second_to)
{
    return complex_cos(env, negated(b), a, to, second_to);
}

template <class W>
FPA_DEVICE Parts<W> complex_tanh(Environment &env, const Real<W> &a, const Real<W> &b, Rounding to, Rounding second_to)
{
    return swapped<W>(complex_tan(env, b, a, second_to, to));
}

} // namespace real

} // namespace fpa
