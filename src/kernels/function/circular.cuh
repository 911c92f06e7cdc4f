// sin, cos, sin_cos and tan. The argument is reduced to k pi / 2 + r, circular_core gives the cosine and sine of |r|,
// and k mod 4 picks between them and gives the sign. function/result.cuh explains Result, and
// docs/internals/function-algorithms.md, "Functions", has the errors.
#pragma once

#include "function/result.cuh"

namespace fpa {

namespace elementary {

// `reduce` takes arguments under 2 to this power, and reduce_far the others.
constexpr int NEAR_EXPONENT = 56;

// The absolute error of the rest from reduce_far is under 2^(this - BITS).
constexpr int FAR_REDUCTION_ERROR_BITS = 48;

// Payne and Hanek's reduction by pi / 2, for an x whose lowest limb is zero. Each limb of x multiplies only those limbs
// of 1 / (2 pi) that give it a fraction of a turn, and the sum is kept modulo 1. The multiple is right modulo 4.
template <class W>
FPA_DEVICE Reduced<W> reduce_far(Tables<W> tables, const Real<W> &x)
{
    using G = GroupOf<W>;
    const int whole_limbs = (greater(x.exponent, 0) + 31) / 32;
    Slice<W> aligned = x.significand;
    slice::shift_right(aligned, uint32_t(-x.exponent) % 32);
    const uint32_t *window =
        tables.words + tables.directory(INVERSE_TURN) + INVERSE_TURN_LIMBS(W::WIDTH) - whole_limbs + slice::offset<W>();
    Slice<W> turn = {};
    uint64_t spill = 0;
    FPA_ROLLED
    for (int i = 0; i < W::WIDTH; i++, window--) {
        const uint32_t limb = G::from(uint32_t(i / W::LIMBS), aligned.limb[i % W::LIMBS]);
        uint64_t carry = 0;
        FPA_UNROLL
        for (int j = 0; j < W::LIMBS; j++) {
            carry += ptx::multiply_wide(limb, window[j]) + turn.limb[j];
            turn.limb[j] = uint32_t(carry);
            carry >>= 32;
        }
        spill += carry;
    }
    slice::add(turn, Slice<W>{{G::from_below(uint32_t(spill)), G::from_below(uint32_t(spill >> 32))}});

    const int64_t quadrant = (G::from_top(turn.top()) + (TOP_BIT >> 2)) >> 30;
    slice::shift_left(turn, 2);
    Real<W> rest = from_signed_fraction(turn, 0) * tables[HALF_PI];
    rest.negative ^= x.negative;
    const int error_bits = FAR_REDUCTION_ERROR_BITS - rest.exponent;
    return {rest, x.negative ? -quadrant : quadrant, rest.kind == KIND_REGULAR && error_bits < W::BITS - 8, error_bits};
}

template <class W>
FPA_DEVICE Reduced<W> reduce_near(Tables<W> tables, const Real<W> &x)
{
    return reduce(tables, x, HALF_PI_PARTS, 0xa2f9836e4e441529, 0);
}

// For a warp that has arguments of both sizes.
template <class W>
FPA_OUT_OF_LINE Reduced<W> reduce_any(Tables<W> tables, const Real<W> &x)
{
    const Reduced<W> far = reduce_far(tables, x);
    if constexpr (W::LANES == 1) return far;
    const Reduced<W> near = reduce_near(tables, scaled(x, lesser(NEAR_EXPONENT - x.exponent, 0)));
    return x.exponent > NEAR_EXPONENT ? far : near;
}

template <class W>
FPA_DEVICE void circular_specials(Result<W> &result, const Real<W> &x)
{
    result.special(x.kind == KIND_NAN || x.kind == KIND_INF, KIND_NAN);
    result.leave(x.exponent > CIRCULAR_EXPONENT_MAX);
}

// An angle x as k pi / 2 + r, with the cosine and sine of |r|.
template <class W>
class Angle {
public:
    FPA_DEVICE Angle(Tables<W> tables, const Reduced<W> &r)
        : reduced(r), point(circular_core(tables, with_sign(reduced.rest, 0)))
    {
    }

    FPA_DEVICE Angle(Tables<W> tables, const Real<W> &x)
        : reduced(GroupOf<W>::somewhere(x.exponent > NEAR_EXPONENT) ? reduce_any(tables, x) : reduce_near(tables, x)),
          point(circular_core(tables, with_sign(reduced.rest, 0)))
    {
    }

    // The error of a sine, or of the quotient of two.
    FPA_DEVICE int error_bits() const { return greater(ERROR_BITS<W>, reduced.error_bits + 3); }

    // Whether sine(quarters) is +-cos r for so small an r that it is just under 1 in magnitude.
    FPA_DEVICE bool is_flat(int quarters, int prec) const
    {
        return (reduced.multiple + quarters) % 2 != 0 && 2 * int64_t(reduced.rest.exponent) < -prec - 2;
    }

    // sin(x + quarters pi / 2): sin x for 0, and cos x for 1.
    FPA_DEVICE Real<W> sine(int quarters) const
    {
        const uint32_t quadrant = uint32_t(reduced.multiple + quarters) % 4;
        return with_sign(choose(quadrant % 2 != 0, point.x, point.y),
                         quadrant / 2 ^ (quadrant % 2 ? 0 : reduced.rest.negative));
    }

    // Offers (-1)^negative sine(quarters) to the result. If the reduction cancelled too many bits, the element falls
    // back to the CPU.
    FPA_DEVICE void offer_sine(Result<W> &result, int quarters, uint32_t negative = 0) const
    {
        Real<W> y = sine(quarters);
        y.negative ^= negative;
        result.leave(!reduced.reliable);
        result.hugs(is_flat(quarters, result.to.prec), with_sign(number<W>(1), y.negative), false);
        result.offer(y, error_bits());
    }

    // Likewise the tangent for 0, and the cotangent for 1.
    FPA_DEVICE void offer_quotient(Result<W> &result, int quarters) const
    {
        result.leave(!reduced.reliable);
        result.offer(sine(quarters) / sine(1 - quarters), error_bits());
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
    if (result.is_open_somewhere()) Angle<W>(result.tables, result.argument(x)).offer_quotient(result, 0);
    return result.rounded();
}

} // namespace real

} // namespace fpa
