// What the complex functions share. Each part is a Result of function/result.cuh, with its own error bound and its own
// Ziv's test. If either stays open, MPC computes the element on the host. See docs/internals/complex.md, "Functions".
#pragma once

#include "complex/arithmetic.cuh"
#include "function/result.cuh"

namespace fpa::elementary {

// Arguments with larger exponents fall back to the CPU, so that no intermediate exponent saturates.
constexpr int32_t COMPLEX_EXPONENT_MAX = 1 << 26;

// a b + c d, within a unit however much cancels, and marked exact if it is. `mode` picks the sign of a zero.
template <class W>
FPA_DEVICE Real<W> products(const Real<W> &a, const Real<W> &b, const Real<W> &c, const Real<W> &d,
                            int mode = NEAREST_EVEN)
{
    const Unrounded<W> s = real::exact_products(inner_environment().options, a, b, c, d, mode);
    return tidied(s.head, (GroupOf<W>::from_bottom(s.tail) != 0) | a.ternary | b.ternary | c.ternary | d.ternary);
}

// p q, with each part as `products` gives it.
template <class W>
FPA_OUT_OF_LINE Point<W> times(const Point<W> &p, const Point<W> &q)
{
    return {products(p.x, q.x, real::negated(p.y), q.y), products(p.x, q.y, p.y, q.x)};
}

// p conj(q) / (d . q), which for d = q is p / d.
template <class W>
FPA_DEVICE Point<W> quotient_by(const Point<W> &p, const Point<W> &d, const Point<W> &q)
{
    const Point<W> above = times(p, {q.x, real::negated(q.y)});
    const Real<W> below = products(d.x, q.x, d.y, q.y);
    return {above.x / below, above.y / below};
}

template <class W>
FPA_DEVICE bool is_zero(const Point<W> &p)
{
    return p.x.kind == KIND_ZERO && p.y.kind == KIND_ZERO;
}

template <class W>
FPA_DEVICE bool is_on_axis(const Point<W> &p)
{
    return p.x.kind == KIND_ZERO || p.y.kind == KIND_ZERO;
}

// The exponent of x, or a very low one if it is zero.
template <class W>
FPA_DEVICE int32_t size_of(const Real<W> &x)
{
    return x.kind == KIND_REGULAR ? x.exponent : -8 * COMPLEX_EXPONENT_MAX;
}

template <class W>
FPA_DEVICE int32_t size_of(const Point<W> &p)
{
    return greater(size_of(p.x), size_of(p.y));
}

template <class W>
class Results {
public:
    Result<W> re, im;
    const Tables<W> tables;

    // An argument that is not finite falls back to the CPU.
    FPA_DEVICE Results(Environment &env, Rounding to, Rounding second_to, const Point<W> &z)
        : re(env, to, z.x), im(env, second_to, z.x), tables{env.constants}
    {
        admit(z);
    }

    FPA_DEVICE void admit(const Point<W> &z) { leave(!is_ordinary(z.x) || !is_ordinary(z.y)); }

    FPA_DEVICE void leave(bool condition)
    {
        re.leave(condition);
        im.leave(condition);
    }

    FPA_DEVICE bool is_open() const { return re.is_open() || im.is_open(); }
    FPA_DEVICE bool is_open_somewhere() const { return GroupOf<W>::somewhere(is_open()); }

    // z, marked exact; or in a group that is closed, a point inside every function's domain.
    FPA_DEVICE Point<W> argument(Point<W> z) const
    {
        z.x.ternary = z.y.ternary = 0;
        return {choose(is_open(), z.x, number<W>(1, -1)), choose(is_open(), z.y, number<W>(1, -2))};
    }

    FPA_DEVICE void offer(const Point<W> &z, int error_bits)
    {
        re.offer(z.x, error_bits);
        im.offer(z.y, error_bits);
    }

    // Closes the imaginary part of a real number to a real power, with the zero that MPC gives it.
    FPA_DEVICE void real_power(bool condition, const Real<W> &zero, const Real<W> &exponent)
    {
        im.special(condition, KIND_ZERO, (zero.negative ^ exponent.negative) | (im.to.mode == DOWNWARD));
    }

    // The one value near z that an exact result can have, if its parts are breakpoints.
    FPA_DEVICE Point<W> candidate(const Point<W> &z) const
    {
        Environment quiet = inner_environment();
        const Rounding to = {greater(re.to.prec, im.to.prec) + 1, NEAREST_EVEN};
        return {tidied(real::round<W>(quiet, {z.x, 0}, to), false), tidied(real::round<W>(quiet, {z.y, 0}, to), false)};
    }

    // Closes both parts with z, if the `image` of z under the inverse function is marked exact and is `wanted`.
    FPA_DEVICE void verify(const Point<W> &z, const Point<W> &image, const Point<W> &wanted)
    {
        const int32_t orders[] = {real::order(image.x, wanted.x), real::order(image.y, wanted.y)};
        const bool holds = (orders[0] | orders[1] | image.x.ternary | image.y.ternary) == 0;
        re.exactly(holds, z.x);
        im.exactly(holds, z.y);
    }

    FPA_DEVICE Parts<W> rounded() { return {re.rounded(), im.rounded()}; }

private:
    static FPA_DEVICE bool is_ordinary(const Real<W> &x)
    {
        return x.kind <= KIND_ZERO && x.exponent <= COMPLEX_EXPONENT_MAX && x.exponent >= -COMPLEX_EXPONENT_MAX;
    }
};

} // namespace fpa::elementary
