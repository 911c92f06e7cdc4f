// sin, cos, sin_cos and tan. The argument is reduced to k pi / 2 + r, circular_core gives the cosine and sine of |r|,
// and k mod 4 picks between them and gives the sign. function/result.cuh explains Result, and
// docs/internals/function-algorithms.md, "Functions", has the errors.
#pragma once

#include "function/result.cuh"

namespace fpa {

namespace elementary {

// Arguments from 2^56 up fall back to the CPU, since `reduce` cannot take them.
constexpr int MOST_CIRCULAR_EXPONENT = 56;

template <class W>
FPA_DEVICE void circular_specials(Result<W> &result, const Real<W> &x)
{
    result.special(x.kind == KIND_NAN || x.kind == KIND_INF, KIND_NAN);
    result.leave(x.exponent > MOST_CIRCULAR_EXPONENT);
}

// An angle x as k pi / 2 + r, with the cosine and sine of |r|.
template <class W>
class Angle {
public:
    FPA_DEVICE Angle(Tables<W> tables, const Real<W> &x)
        : reduced(reduce(tables, x, HALF_PI_PARTS, 0xa2f9836e4e441529, 0)),
          point(circular_core(tables, with_sign(reduced.rest, 0)))
    {
    }

    // sin(x + quarters pi / 2): sin x for 0, and cos x for 1.
    FPA_DEVICE Real<W> sine(int quarters) const
    {
        const uint32_t quadrant = uint32_t(reduced.multiple + quarters) % 4;
        return with_sign(choose(quadrant % 2 != 0, point.x, point.y),
                         quadrant / 2 ^ (quadrant % 2 ? 0 : reduced.rest.negative));
    }

    // Offers sine(quarters) to the result. Where that is +-cos r for a very small r, it is just under 1 in magnitude.
    // If the reduction cancelled too many bits, the element falls back to the CPU.
    FPA_DEVICE void offer_sine(Result<W> &result, int quarters) const
    {
        const Real<W> y = sine(quarters);
        const bool flat =
            (reduced.multiple + quarters) % 2 != 0 && 2 * int64_t(reduced.rest.exponent) < -result.to.prec - 2;
        result.leave(!reduced.reliable);
        result.hugs(flat, with_sign(number<W>(1), y.negative), false);
        result.offer(y);
    }

    const Reduced<W> reduced;

private:
    const Point<W> point;
};

template <class W>
FPA_DEVICE void cosine_specials(Result<W> &result, const Real<W> &x)
{
    circular_specials(result, x);
    result.exactly(x.kind == KIND_ZERO, number<W>(1));
}

} // namespace elementary

namespace real {

template <class W>
FPA_DEVICE Real<W> sin(Environment &env, const Real<W> &x, Rounding to)
{
    using namespace elementary;
    Result<W> result(env, to, x);
    circular_specials(result, x);
    result.odd_near_zero(x, false);
    if (result.is_open_somewhere()) Angle<W>(result.tables, result.argument(x)).offer_sine(result, 0);
    return result.rounded();
}

template <class W>
FPA_DEVICE Real<W> cos(Environment &env, const Real<W> &x, Rounding to)
{
    using namespace elementary;
    Result<W> result(env, to, x);
    cosine_specials(result, x);
    if (result.is_open_somewhere()) Angle<W>(result.tables, result.argument(x)).offer_sine(result, 1);
    return result.rounded();
}

// Both from one reduction. The cosine is still open wherever the sine is, so its state decides whether the core runs.
template <class W>
FPA_DEVICE Both<Real<W>, Real<W>> sin_cos(Environment &env, const Real<W> &x, Rounding to, Rounding second_to)
{
    using namespace elementary;
    Result<W> sine(env, to, x);
    Result<W> cosine(env, second_to, x);
    circular_specials(sine, x);
    sine.odd_near_zero(x, false);
    cosine_specials(cosine, x);
    if (cosine.is_open_somewhere()) {
        const Angle<W> angle(cosine.tables, cosine.argument(x));
        angle.offer_sine(sine, 0);
        angle.offer_sine(cosine, 1);
    }
    return {sine.rounded(), cosine.rounded()};
}

template <class W>
FPA_DEVICE Real<W> tan(Environment &env, const Real<W> &x, Rounding to)
{
    using namespace elementary;
    Result<W> result(env, to, x);
    circular_specials(result, x);
    result.odd_near_zero(x, true);
    if (result.is_open_somewhere()) {
        const Angle<W> angle(result.tables, result.argument(x));
        result.leave(!angle.reduced.reliable);
        result.offer(angle.sine(0) / angle.sine(1));
    }
    return result.rounded();
}

} // namespace real

} // namespace fpa
