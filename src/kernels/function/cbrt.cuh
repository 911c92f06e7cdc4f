// Cube roots, by a high-order Newton iteration with no division, whose early steps run in narrower layouts.
// function/result.cuh explains Result, and docs/internals/function-algorithms.md, "Functions", has the error.
//
// With y near 1 / cbrt(m) and e = 1 - m y^3, that reciprocal is y (1 - e)^(-1/3), and the root is m y^2 (1 - e)^(-2/3).
// A step takes up to five terms of one of those binomial series: the last step of the root's, and the others of the
// reciprocal's.
#pragma once

#include "function/algebraic.cuh"

namespace fpa {

namespace elementary {

// A step of n terms turns b correct bits into n b - STEP_LOSS, but never more than its layout's BITS - STEP_LOSS.
constexpr int STEP_LOSS = 7;
constexpr int MOST_STEP_TERMS = 5;

// The layout of the first step in a group of several lanes. Each lane computes that step alone, with the same result.
using Lone = Layout<1, 8, METHOD_TRUNCATED>;

// The layout of the other steps before the last: a third as wide as W.
template <class W, int Limbs = (W::LIMBS + 11) / 12 * 4>
using Narrower =
    Layout<W::LANES, Limbs, (W::METHOD == METHOD_TENSOR && W::LANES * Limbs < 32 ? METHOD_EXACT : W::METHOD), W::ACCESS,
           W::SCRATCH>;

// x in the layout V, truncated or padded with zeros, and marked inexact. V and W have as many lanes, or one of them has
// one.
template <class V, class W>
FPA_DEVICE Real<V> converted(const Real<W> &x)
{
    Real<V> y = {{}, x.exponent, x.negative, x.kind, 1};
    if constexpr (V::LANES > 1 && W::LANES > 1) {
        y.significand = slice::resize<V>(x.significand);
    } else {
        FPA_UNROLL
        for (int k = 1; k <= lesser(V::WIDTH, W::WIDTH); k++) {
            const uint32_t limb =
                GroupOf<W>::from((W::WIDTH - k) / W::LIMBS, x.significand.limb[(W::WIDTH - k) % W::LIMBS]);
            if (GroupOf<V>::lane() == (V::WIDTH - k) / V::LIMBS) y.significand.limb[(V::WIDTH - k) % V::LIMBS] = limb;
        }
    }
    return y;
}

// x (1 + c1 e + c2 e^2 + ...), to `terms` terms, where c1 is the constant at entry `first`.
template <class V, class W>
FPA_DEVICE Real<V> corrected(Tables<W> tables, constant first, int terms, const Real<V> &x, const Real<V> &e)
{
    Real<V> series = converted<V>(tables[first + terms - 2]) * e;
    FPA_ROLLED
    for (int j = terms - 3; j >= 0; j--) series = (series + converted<V>(tables[first + j])) * e;
    return x + x * series;
}

// The terms of a step from `bits` correct bits toward `wanted`.
FPA_DEVICE int terms_for(int wanted, int bits)
{
    return greater(lesser((wanted + STEP_LOSS + bits - 1) / bits, MOST_STEP_TERMS), 2);
}

// Improves whole_y, which is 1 / cbrt(whole_m) to `bits` bits, in the layout V. It stops at `wanted` bits, or at as
// many as V allows, and updates `bits`.
template <class V, class W>
FPA_DEVICE void refine_inverse(Tables<W> tables, const Real<W> &whole_m, Real<W> &whole_y, int &bits, int wanted)
{
    wanted = lesser(wanted, V::BITS - STEP_LOSS);
    if (bits >= wanted) return;
    const Real<V> m = converted<V>(whole_m);
    Real<V> y = converted<V>(whole_y);
    FPA_ROLLED
    while (bits < wanted) {
        const int terms = terms_for(wanted, bits);
        y = corrected(tables, INVERSE_CUBE_ROOT_TERMS, terms, y, number<V>(1) - m * y * y * y);
        bits = lesser(terms * bits - STEP_LOSS, V::BITS - STEP_LOSS);
    }
    whole_y = converted<W>(y);
}

// cbrt(m), for m from 1/2 to 4, with a relative error under 2^(1 - wanted).
template <class W>
FPA_DEVICE Real<W> cube_root(Tables<W> tables, const Real<W> &m, int wanted)
{
    constexpr int LAST_TERMS = 4;
    const int start = (wanted + STEP_LOSS + LAST_TERMS - 1) / LAST_TERMS;
    Real<W> y = real::from_bits<W, FORMAT_DOUBLE>(ptx::double_to_bits(1 / ptx::rough_cbrt(rough(m))));
    int bits = 50;
    if constexpr (W::LANES > 1)
        refine_inverse<Lone>(tables, m, y, bits, lesser(start, MOST_STEP_TERMS * bits - STEP_LOSS));
    refine_inverse<Narrower<W>>(tables, m, y, bits, start);
    const Real<W> estimate = m * y * y;
    return corrected(tables, CUBE_ROOT_TERMS, terms_for(wanted, bits), estimate, number<W>(1) - estimate * y);
}

} // namespace elementary

namespace real {

// If Ziv's test fails, the root may be exact. It then has at most a third of the working width's bits, so an
// approximation to half the width gives the one candidate, which is cubed to check it.
template <class W>
FPA_DEVICE Real<W> cbrt(Environment &env, const Real<W> &x, Rounding to)
{
    using namespace elementary;
    Result<W> result(env, to, x);
    result.special(x.kind != KIND_REGULAR, x.kind, x.negative);
    if (!result.is_open_somewhere()) return result.rounded();

    Real<W> m = with_sign(result.argument(x), 0);
    const int32_t third = (m.exponent < 0 ? m.exponent - 2 : m.exponent) / 3;
    m.exponent -= 3 * third;
    const int wanted = greater(to.prec + 64, W::BITS / 2 + 8);
    Real<W> y = cube_root(result.tables, m, wanted);
    result.offer(with_sign(scaled(y, third), x.negative), W::BITS - wanted + 2);
    if (result.is_open_somewhere()) {
        y = y + number<W>(1, -W::BITS / 2);
        fill_low_bits(y.significand, W::BITS - W::BITS / 3, 0);
        y.ternary = 0;
        result.exactly(is_exactly(power(y, 3), m), with_sign(scaled(y, third), x.negative));
    }
    return result.rounded();
}

} // namespace real

} // namespace fpa
