// Complex products and norms, which are exact before each part is rounded once, and never fall back to the CPU. A
// complex operand is two floats, with the real part first. See docs/internals/complex.md, "Products".
#pragma once

#include "real/fma.cuh"
#include "real/set.cuh"

namespace fpa {

template <class W>
using Parts = Both<Real<W>, Real<W>>;

namespace real {

template <class W>
FPA_DEVICE Real<W> negated(Real<W> x)
{
    x.negative ^= 1;
    return x;
}

// The kind and the sign of a float.
struct Outline {
    uint32_t kind, negative;
};

// What C's Annex G puts in the place of one part of a factor, to find the direction of an infinite product: 0 or +-1.
FPA_DEVICE int direction_of(Outline part, Outline other)
{
    const bool counts = part.kind == KIND_INF || (part.kind == KIND_REGULAR && other.kind != KIND_INF);
    return counts ? 1 - 2 * int(part.negative) : 0;
}

FPA_DEVICE Outline infinity_toward(int direction)
{
    return {direction ? KIND_INF : KIND_NAN, direction < 0};
}

// MPC's rules for a product's special parts, which are given as the sums of the real products. One that is NaN in both
// parts, of an infinite factor, is infinite. An exact zero that is rounded downward is negative. If a and c are
// infinite and b is regular, a d alone decides the imaginary part.
template <class W>
FPA_DEVICE void settle_product(Real<W> &re, Real<W> &im, Outline a, Outline b, Outline c, Outline d, int re_mode,
                               int im_mode)
{
    if (re.kind == KIND_ZERO && re_mode == DOWNWARD) re.negative = 1;
    if (im.kind == KIND_ZERO && im_mode == DOWNWARD) im.negative = 1;
    const bool has_direction = d.kind == KIND_REGULAR || d.kind == KIND_INF;
    if (a.kind == KIND_INF && b.kind == KIND_REGULAR && c.kind == KIND_INF && has_direction) {
        im.kind = KIND_INF;
        im.negative = a.negative ^ d.negative;
    }
    const bool is_infinite = a.kind == KIND_INF || b.kind == KIND_INF || c.kind == KIND_INF || d.kind == KIND_INF;
    if (!is_infinite || re.kind != KIND_NAN || im.kind != KIND_NAN) return;
    const int x = direction_of(a, b), y = direction_of(b, a), u = direction_of(c, d), v = direction_of(d, c);
    const Outline first = infinity_toward(x * u - y * v), second = infinity_toward(x * v + y * u);
    re.kind = first.kind;
    re.negative = first.negative;
    im.kind = second.kind;
    im.negative = second.negative;
}

// (a + b i)(c + d i)
template <class W>
FPA_DEVICE Parts<W> complex_mul(Environment &env, const Real<W> &a, const Real<W> &b, const Real<W> &c,
                                const Real<W> &d, Rounding to, Rounding second_to)
{
    Unrounded<W> re = two_products(env, a, c, negated(b), d, to.mode);
    Unrounded<W> im = two_products(env, a, d, b, c, second_to.mode);
    if ((re.head.kind | im.head.kind) != KIND_REGULAR)
        settle_product(re.head, im.head, {a.kind, a.negative}, {b.kind, b.negative}, {c.kind, c.negative},
                       {d.kind, d.negative}, to.mode, second_to.mode);
    return {round(env, re, to), round(env, im, second_to)};
}

template <class W>
FPA_DEVICE Parts<W> complex_sqr(Environment &env, const Real<W> &a, const Real<W> &b, Rounding to, Rounding second_to)
{
    Unrounded<W> re = two_products(env, a, a, negated(b), b, to.mode);
    if (re.head.kind == KIND_ZERO) re.head.negative = 0;
    Real<W> twice = a;
    twice.exponent += a.kind == KIND_REGULAR && a.exponent + b.exponent <= EXPONENT_MAX + 2; // or it overflows anyway
    return {round(env, re, to), mul(env, twice, b, second_to)};
}

// A term of the doubled layout, whose exponent is kept apart since it may be far out of the range.
template <class W>
struct FarTerm {
    Real<Doubled<W>> value;
    int64_t exponent;

    FPA_DEVICE FarTerm(const Real<Doubled<W>> &x, int64_t scale)
        : value(x), exponent(x.kind == KIND_REGULAR ? scale + x.exponent : -(int64_t(1) << 40))
    {
    }

    // With the exponent that it has beside one of `top`, which becomes `base`. As in limit_exponents, a term that is
    // very much smaller is only a sticky bit wherever it lies.
    FPA_DEVICE Real<Doubled<W>> placed(int64_t top, int32_t base) const
    {
        Real<Doubled<W>> x = value;
        x.exponent = base - int32_t(lesser<int64_t>(top - exponent, FAR_APART));
        return x;
    }

    static FPA_DEVICE FarTerm of(const Environment &env, const Real<W> &a, const Real<W> &b)
    {
        return {wide_term(classify_product(env, a, b), slice::multiply(a.significand, b.significand)), 0};
    }
};

// a b + c d + e, for operands of at most BITS - 2 bits. If the two largest terms are close, their sum is exact in the
// doubled layout. Otherwise the two smallest are added first, and rounded to odd under the largest's last bit.
template <class W>
FPA_OUT_OF_LINE Unrounded<W> three_terms(uint32_t options, Real<W> a, Real<W> b, Real<W> c, Real<W> d, Real<W> e,
                                         int mode)
{
    using T = FarTerm<W>;
    Environment quiet = {options, 0, 0, 0, 0, nullptr};
    const T terms[] = {T::of(quiet, a, b), T::of(quiet, c, d), {wide_term<W>(e, {e.significand, {}}), 0}};
    int largest = 0;
    int smallest = 2;
    for (int k = 0; k < 3; k++) {
        if (terms[k].exponent > terms[largest].exponent) largest = k;
        if (terms[k].exponent < terms[smallest].exponent) smallest = k;
    }
    const int last = terms[largest].exponent - terms[3 - largest - smallest].exponent <= 2 ? smallest : largest;
    const T &x = terms[(last + 1) % 3], &y = terms[(last + 2) % 3];

    const int64_t pair_top = greater(x.exponent, y.exponent);
    Sum<Doubled<W>> s = sum(quiet, x.placed(pair_top, 0), y.placed(pair_top, 0), mode);
    if (GroupOf<W>::is_bottom()) s.head.significand.limb[0] |= s.tail != 0;
    const T pair(s.head, pair_top);

    const int64_t top = greater(pair.exponent, terms[last].exponent);
    const int32_t base =
        int32_t(lesser<int64_t>(greater<int64_t>(top, EXPONENT_MIN - FAR_APART), EXPONENT_MAX + FAR_APART));
    return wide_sum<W>(quiet, pair.placed(top, base), terms[last].placed(top, base), mode);
}

// (a + b i)(c + d i) + (x + y i)
template <class W>
FPA_DEVICE Parts<W> complex_fma(Environment &env, const Real<W> &a, const Real<W> &b, const Real<W> &c,
                                const Real<W> &d, const Real<W> &x, const Real<W> &y, Rounding to, Rounding second_to)
{
    const Unrounded<W> re = three_terms(env.options, a, c, negated(b), d, x, to.mode);
    const Unrounded<W> im = three_terms(env.options, a, d, b, c, y, second_to.mode);
    return {round(env, re, to), round(env, im, second_to)};
}

// a^2 + b^2, which is infinite if either is, even beside a NaN.
template <class W>
FPA_DEVICE Real<W> norm(Environment &env, const Real<W> &a, const Real<W> &b, Rounding to)
{
    Unrounded<W> total = two_products(env, a, a, b, b, to.mode);
    if (a.kind == KIND_INF || b.kind == KIND_INF) total.head.kind = KIND_INF;
    total.head.negative = 0;
    return round(env, total, to);
}

// |a| + |b|
template <class W>
FPA_DEVICE Real<W> taxicab(Environment &env, Real<W> a, Real<W> b, Rounding to)
{
    a.negative = b.negative = 0;
    return add(env, a, b, to);
}

// The projection onto Riemann's sphere.
template <class W>
FPA_DEVICE Parts<W> complex_proj(Environment &env, Real<W> a, Real<W> b, Rounding to, Rounding second_to)
{
    if (a.kind == KIND_INF || b.kind == KIND_INF) {
        a = {a.significand, 0, 0, KIND_INF, 0};
        b = {b.significand, 0, b.negative, KIND_ZERO, 0};
    }
    return {set(env, a, to), set(env, b, second_to)};
}

} // namespace real

} // namespace fpa
