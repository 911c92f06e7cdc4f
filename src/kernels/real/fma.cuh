// a b + c and a b + c d, and the differences, with one rounding. Each first adds the high halves of its products, and
// keeps that if its error cannot change the rounding. Otherwise exact products are added at twice the working width.
// See docs/internals/algorithms.md, "Products".
#pragma once

#include "real/add.cuh"
#include "real/mul.cuh"

namespace fpa::real {

// outline_product, with the true kind in place of a cell.
template <class W>
FPA_DEVICE Real<W> classify_product(const Environment &env, const Real<W> &a, const Real<W> &b)
{
    Real<W> p = outline_product(a, b);
    if (p.kind != KIND_REGULAR) p.kind = look_up(product_kinds, a.kind, b.kind, env.options);
    return p;
}

// The layout that holds a whole product. Only additions are done in it.
template <class W>
using Doubled = Layout<W::LANES, 2 * W::LIMBS>;

// A product as one number of the doubled layout. Of its 2 LANES slices, lane j takes numbers 2 j and 2 j + 1.
template <class W>
FPA_DEVICE Slice<Doubled<W>> widen(const Product<W> &p)
{
    using G = GroupOf<W>;
    Slice<Doubled<W>> wide;
    FPA_UNROLL
    for (int i = 0; i < 2 * W::LIMBS; i++) {
        const uint32_t source = 2 * G::lane() + i / W::LIMBS;
        const uint32_t low = G::from(source, p.low.limb[i % W::LIMBS]);
        const uint32_t high = G::from(source, p.high.limb[i % W::LIMBS]);
        wide.limb[i] = source < W::LANES ? low : high;
    }
    return wide;
}

// The low half of a wide number if `half` is 0, and the high half if it is 1.
template <class W>
FPA_DEVICE Slice<W> half_of(const Slice<Doubled<W>> &wide, int half)
{
    using G = GroupOf<W>;
    const uint32_t wanted = G::lane() + half * W::LANES;
    Slice<W> x;
    FPA_UNROLL
    for (int i = 0; i < W::LIMBS; i++) {
        const uint32_t even = G::from(wanted / 2, wide.limb[i]);
        const uint32_t odd = G::from(wanted / 2, wide.limb[W::LIMBS + i]);
        x.limb[i] = wanted % 2 ? odd : even;
    }
    return x;
}

// A normalised float of the doubled layout: `significand`, which is in [1/4, 1), with the sign, exponent and kind of
// `term`.
template <class W>
FPA_DEVICE Real<Doubled<W>> wide_term(const Real<W> &term, const Product<W> &significand)
{
    const Real<Doubled<W>> wide = {{}, term.exponent, term.negative, term.kind, 0};
    return normalise_product<Doubled<W>>(wide, {widen(significand), 0}).head;
}

// More bits than any sum can cancel, or keep.
constexpr int32_t FAR_APART = 1 << 20;

// Clamps the exponents of two terms, which for products can be anywhere in int32_t, so that `sum` cannot overflow them.
// The larger comes to within FAR_APART of the exponent range, and the smaller to within FAR_APART of the larger. The
// rounded sum is the same: such a result still overflows or underflows, and such a term is still only a sticky bit.
template <class W>
FPA_DEVICE void limit_exponents(Real<W> &a, Real<W> &b)
{
    if (a.kind != KIND_REGULAR) a.exponent = b.exponent;
    if (b.kind != KIND_REGULAR) b.exponent = a.exponent;
    const int32_t top = greater(a.exponent, b.exponent);
    const int32_t limited = lesser(greater(top, EXPONENT_MIN - FAR_APART), EXPONENT_MAX + FAR_APART);
    a.exponent = limited - int32_t(lesser<uint32_t>(uint32_t(top) - uint32_t(a.exponent), FAR_APART));
    b.exponent = limited - int32_t(lesser<uint32_t>(uint32_t(top) - uint32_t(b.exponent), FAR_APART));
}

// a + b in the doubled layout, as a head and a tail of the layout W.
template <class W>
FPA_DEVICE Unrounded<W> wide_sum(Environment &env, const Real<Doubled<W>> &a, const Real<Doubled<W>> &b, int mode)
{
    const Sum<Doubled<W>> s = sum(env, a, b, mode);
    const Guarded<W> high =
        slice::high_half_of<W>({half_of<W>(s.head.significand, 1), half_of<W>(s.head.significand, 0)});
    return {{high.limbs, s.head.exponent, s.head.negative, s.head.kind, s.head.ternary}, high.guard | (s.tail != 0)};
}

// Whether a sum rounds as the exact one does, if its guard was off by at most `error` before normalising. That error,
// shifted as the sum was, must not take the tail across a multiple of 2^31. Only the bottom lane's answer counts.
template <class W>
FPA_DEVICE bool is_sure(const Sum<W> &s, uint32_t error)
{
    const uint32_t margin = error << lesser(s.shift, 20U);
    return s.shift <= 20 && (s.tail + margin & ~TOP_BIT) > 2 * margin;
}

// Whether the product p of a and b is special, or is all in the head of its high `half`.
template <class W>
FPA_DEVICE bool is_short_product(const Real<W> &p, const Guarded<W> &half, const Real<W> &a, const Real<W> &b)
{
    const int zeros = slice::trailing_zeros(a.significand) + slice::trailing_zeros(b.significand);
    return p.kind != KIND_REGULAR || (zeros >= W::BITS && half.guard == 0);
}

// a * b + c, rounded once.
template <class W>
FPA_DEVICE Real<W> fma(Environment &env, const Real<W> &a, const Real<W> &b, Real<W> c, Rounding to)
{
    using G = GroupOf<W>;
    Real<W> p = classify_product(env, a, b);
    limit_exponents(p, c);
    const Guarded<W> half = slice::multiply_high(a.significand, b.significand);
    const Unrounded<W> rough = normalise_product(p, half);
    Unrounded<W> result;

    // The error is the product's, and 4 for the bits lost from both terms.
    constexpr uint32_t ERROR = slice::HIGH_HALF_ERROR<W> + 4;
    const Sum<W> s = sum(env, rough.head, c, to.mode, rough.tail);
    bool sure = is_sure(s, ERROR);
    result = s;

    if (G::somewhere(G::is_bottom() && !sure)) {
        // The sum is also right if the product is special; if it is exact in its head; or if it lies a limb or more
        // under c, so that its tail is only a sticky bit, and its error can neither clear that tail nor reach the head.
        const bool head_is_sure = rough.tail != 0 && rough.tail <= ONES - 2 * ERROR;
        sure = is_short_product(p, half, a, b) || sure ||
               (c.kind == KIND_REGULAR && c.exponent - rough.head.exponent >= 31 && head_is_sure);
        if (G::somewhere(G::is_bottom() && !sure)) {
            env.rare |= RARE_EXACT_FMA;
            const Product<W> whole = slice::complete_product(half, a.significand, b.significand);
            result = wide_sum<W>(env, wide_term(p, whole), wide_term<W>(c, {c.significand, {}}), to.mode);
        }
    }
    return round(env, result, to);
}

template <class W>
FPA_DEVICE Real<W> fms(Environment &env, const Real<W> &a, const Real<W> &b, Real<W> c, Rounding to)
{
    c.negative ^= 1;
    return fma(env, a, b, c, to);
}

// a * b + c * d, from the whole products. The sources go by value, so that the caller's can stay in registers.
template <class W>
FPA_OUT_OF_LINE Unrounded<W> exact_products(uint32_t options, Real<W> a, Real<W> b, Real<W> c, Real<W> d, int mode)
{
    Environment quiet = {options, 0, 0, 0, 0, nullptr};
    Real<W> p = classify_product(quiet, a, b);
    Real<W> q = classify_product(quiet, c, d);
    limit_exponents(p, q);
    const Real<Doubled<W>> first = wide_term(p, slice::multiply(a.significand, b.significand));
    const Real<Doubled<W>> second = wide_term(q, slice::multiply(c.significand, d.significand));
    return wide_sum<W>(quiet, first, second, mode);
}

// The same, from their high halves where those serve.
template <class W>
FPA_DEVICE Unrounded<W> two_products(Environment &env, const Real<W> &a, const Real<W> &b, const Real<W> &c,
                                     const Real<W> &d, int mode)
{
    using G = GroupOf<W>;
    Real<W> p = classify_product(env, a, b);
    Real<W> q = classify_product(env, c, d);
    limit_exponents(p, q);
    const Guarded<W> p_half = slice::multiply_high(a.significand, b.significand);
    const Guarded<W> q_half = slice::multiply_high(c.significand, d.significand);
    const Unrounded<W> first = normalise_product(p, p_half);
    const Unrounded<W> second = normalise_product(q, q_half);
    const Sum<W> s = sum(env, first.head, second.head, mode, first.tail, second.tail);
    Unrounded<W> result = s;

    bool sure = is_sure(s, 2 * slice::HIGH_HALF_ERROR<W> + 6);
    if (G::somewhere(G::is_bottom() && !sure)) {
        const bool first_is_short = is_short_product(p, p_half, a, b);
        const bool second_is_short = is_short_product(q, q_half, c, d);
        if (G::somewhere(G::is_bottom() && !sure && !(first_is_short && second_is_short))) {
            env.rare |= RARE_EXACT_FMA;
            result = exact_products(env.options, a, b, c, d, mode);
        }
    }
    return result;
}

template <class W>
FPA_DEVICE Real<W> fmma(Environment &env, const Real<W> &a, const Real<W> &b, const Real<W> &c, const Real<W> &d,
                        Rounding to)
{
    return round(env, two_products(env, a, b, c, d, to.mode), to);
}

template <class W>
FPA_DEVICE Real<W> fmms(Environment &env, const Real<W> &a, const Real<W> &b, Real<W> c, const Real<W> &d, Rounding to)
{
    c.negative ^= 1;
    return fmma(env, a, b, c, d, to);
}

} // namespace fpa::real
