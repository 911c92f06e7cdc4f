// Remainders of floats, which are those of their significands as integers. For exponents that are far apart, the power
// of two between them is reduced first, by repeated squaring.
#pragma once

#include "integer/div.cuh"
#include "integer/mul.cuh"
#include "real/predicates.cuh"

namespace fpa {

namespace integer {

// a mod d, and the low 64 bits of the quotient. d has its top bit set, and is over a's high part.
template <class W>
FPA_OUT_OF_LINE Both<Slice<W>, uint64_t> reduced(const Integer<W, 2> &a, const Slice<W> &d)
{
    Environment quiet = inner_environment();
    Slice<W> rest = a.part[1];
    const Slice<W> q = divide_part(quiet, rest, a.part[0], d);
    return {rest, GroupOf<W>::word_from(0, join(q.limb[1], q.limb[0]))};
}

template <class W>
FPA_OUT_OF_LINE Slice<W> reduced_product(const Slice<W> &a, const Slice<W> &b, const Slice<W> &d)
{
    return reduced(product(a, b), d).first;
}

// a 2^bits mod d.
template <class W>
FPA_OUT_OF_LINE Slice<W> reduced_shift(const Slice<W> &a, uint32_t bits, const Slice<W> &d)
{
    Slice<W> power = from_word<W>(1);
    FPA_ROLLED
    for (int bit = 31 - ptx::leading_zeros(GroupOf<W>::most(bits)); bit >= 0; bit--) {
        const Slice<W> square = reduced_product(power, power, d);
        power = reduced(shifted_left(Integer<W>{square}, int(bits >> bit & 1)), d).first;
    }
    return reduced_product(a, power, d);
}

} // namespace integer

namespace real {

// |x| mod |y|, exactly, and the quotient's low 63 bits or more. It means nothing unless both are regular. The exponent
// may be under the range.
template <class W>
FPA_DEVICE Both<Real<W>, uint64_t> modulo(Real<W> x, const Real<W> &y)
{
    constexpr int MOST_SHIFT = W::BITS - 1;
    const int32_t gap = (x.kind | y.kind) == KIND_REGULAR ? x.exponent - y.exponent : -1;
    Slice<W> a = x.significand;
    if (GroupOf<W>::somewhere(gap > MOST_SHIFT))
        a = slice::select(gap > MOST_SHIFT,
                          integer::reduced_shift(a, uint32_t(greater(gap, MOST_SHIFT) - MOST_SHIFT), y.significand), a);
    const Both<Slice<W>, uint64_t> divided =
        integer::reduced(integer::shifted_left(Integer<W>{a}, lesser(greater(gap, 0), MOST_SHIFT)), y.significand);
    Real<W> rest = {divided.first, y.exponent, 0, KIND_REGULAR, 0};
    normalise(rest);
    if (GroupOf<W>::is_top()) rest.significand.top() |= TOP_BIT;
    if (rest.kind == KIND_ZERO) rest.exponent = 0;
    x.negative = 0;
    x.ternary = 0;
    return {choose(gap < 0, x, rest), gap < 0 ? 0 : divided.second};
}

// x - n y, rounded, and the low 63 bits of |n|. n is x / y, rounded to nearest or else toward zero.
template <bool Nearest, class W>
FPA_DEVICE Both<Real<W>, uint64_t> with_quotient(Environment &env, const Real<W> &x, Real<W> y, Rounding to)
{
    y.negative = 0;
    auto [rest, quotient] = modulo(x, y);
    if constexpr (Nearest) {
        const int32_t side = order<W>({rest.significand, rest.exponent + 1, 0, rest.kind, 0}, y);
        const bool passes = (rest.kind | y.kind) == KIND_REGULAR && side + int32_t(quotient & 1) > 0;
        Real<W> negated = choose(passes, y, rest);
        negated.negative = 1;
        Environment quiet = inner_environment();
        rest = choose<W>(passes, sum(quiet, rest, negated, TOWARD_ZERO).head, rest);
        quotient += passes;
    }
    rest.negative ^= x.negative;
    if (x.kind >= KIND_INF || y.kind == KIND_ZERO || y.kind == KIND_NAN) rest.kind = KIND_NAN;
    return {set(env, rest, to), quotient << 1 >> 1};
}

template <class W>
FPA_DEVICE Real<W> fmod(Environment &env, const Real<W> &x, const Real<W> &y, Rounding to)
{
    return with_quotient<false>(env, x, y, to).first;
}

template <class W>
FPA_DEVICE Real<W> remainder(Environment &env, const Real<W> &x, const Real<W> &y, Rounding to)
{
    return with_quotient<true>(env, x, y, to).first;
}

template <class W>
FPA_DEVICE Both<Real<W>, Real<W>> fmodquo(Environment &env, const Real<W> &x, const Real<W> &y, Rounding to,
                                          Rounding quotient_to)
{
    const Both<Real<W>, uint64_t> both = with_quotient<false>(env, x, y, to);
    return {both.first, counted<W>(env, both.second, x.negative ^ y.negative, quotient_to)};
}

template <class W>
FPA_DEVICE Both<Real<W>, Real<W>> remquo(Environment &env, const Real<W> &x, const Real<W> &y, Rounding to,
                                         Rounding quotient_to)
{
    const Both<Real<W>, uint64_t> both = with_quotient<true>(env, x, y, to);
    return {both.first, counted<W>(env, both.second, x.negative ^ y.negative, quotient_to)};
}

} // namespace real

} // namespace fpa
