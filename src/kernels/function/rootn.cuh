// Roots of any degree, by the iteration of function/cbrt.cuh with its coefficients made here. function/result.cuh
// explains Result, and docs/internals/function-algorithms.md, "Functions", has the error.
//
// With y near m^(-1/n) and e = 1 - m y^n, that reciprocal is y (1 - e)^(-1/n), and the root is
// m y^(n - 1) (1 - e)^(-(n - 1)/n). `bits` is a lower bound on -log2 |e|.
#pragma once

#include "function/cbrt.cuh"

namespace fpa {

namespace elementary {

// Higher degrees fall back to the CPU, since a step's coefficients would not fit a word.
constexpr int MOST_DEGREE_BITS = 14;

// x (1 - e)^(-a/n), to `terms` terms, which are put over one denominator.
template <class V>
FPA_DEVICE Real<V> binomial_step(const Real<V> &x, const Real<V> &e, int64_t a, int64_t n, int terms)
{
    Real<V> series = {};
    int64_t denominator = 1;
    FPA_ROLLED
    for (int j = terms - 1; j > 0; j--) {
        int64_t numerator = denominator;
        for (int i = 0; i < j; i++) numerator *= a + i * n;
        series = j == terms - 1 ? e * numerator : (series + number<V>(numerator)) * e;
        denominator *= j * n;
    }
    return x + over_short(x * series, number<V>(denominator));
}

// As refine_inverse. The rounding errors of m y^n leave e up to 2^(MOST_DEGREE_BITS + 8) ulps.
template <class V, class W>
FPA_DEVICE void refine_root(const Real<W> &whole_m, int n, Real<W> &whole_y, int &bits, int wanted)
{
    constexpr int MOST_BITS = V::BITS - MOST_DEGREE_BITS - 8;
    wanted = lesser(wanted, MOST_BITS);
    if (bits >= wanted) return;
    const Real<V> m = converted<V>(whole_m);
    Real<V> y = converted<V>(whole_y);
    FPA_ROLLED
    while (bits < wanted) {
        const int terms = terms_for(wanted, bits);
        y = binomial_step(y, number<V>(1) - m * power(y, uint64_t(n)), 1, n, terms);
        bits = lesser(terms * bits - STEP_LOSS, MOST_BITS);
    }
    whole_y = converted<W>(y);
}

// m^(1/n), or its reciprocal if `inverts`, for m from 1 to 2^n. The relative error is under 2^(1 - wanted), where
// `wanted` is at most BITS - 32.
template <class W>
FPA_DEVICE Real<W> root_of_degree(const Real<W> &m, int n, bool inverts, int wanted)
{
    constexpr int LAST_TERMS = 4;
    const int start = (wanted + STEP_LOSS + LAST_TERMS - 1) / LAST_TERMS;
    Real<W> y = real::from_bits<W, FORMAT_DOUBLE>(ptx::double_to_bits(ptx::rough_exp2(-rough_log2(m) / n)));
    int bits = 17 + ptx::leading_zeros(uint32_t(n));
    if constexpr (W::LANES > 1) refine_root<Lone>(m, n, y, bits, lesser(start, MOST_STEP_TERMS * bits - STEP_LOSS));
    refine_root<Narrower<W>>(m, n, y, bits, start);
    const Real<W> estimate = m * power(y, uint64_t(n - 1));
    return binomial_step(choose(inverts, y, estimate), number<W>(1) - estimate * y, inverts ? 1 : n - 1, n,
                         terms_for(wanted, bits));
}

} // namespace elementary

namespace real {

// The degree is an integer of at most 64 bits, of either sign, and the same for the whole warp. An exact root has under
// half the working width's bits, which gives the one candidate if Ziv's test fails.
template <class W>
FPA_DEVICE Real<W> rootn(Environment &env, const Real<W> &x, const Real<W> &degree, uint64_t keeps_zero, Rounding to)
{
    using namespace elementary;
    Result<W> result(env, to, x);
    const bool is_odd = lowest_bit(degree) == 0;
    const uint32_t negative = x.negative && (is_odd || keeps_zero);
    result.special(degree.kind == KIND_ZERO || x.kind == KIND_NAN || (x.negative && !is_odd && x.kind != KIND_ZERO),
                   KIND_NAN);
    result.pole(x.kind == KIND_ZERO && degree.negative, negative);
    result.special(x.kind != KIND_REGULAR, x.kind == KIND_INF && !degree.negative ? KIND_INF : KIND_ZERO, negative);
    result.exactly(degree.exponent == 1 && !degree.negative, x);
    result.leave(degree.exponent > MOST_DEGREE_BITS);
    if (!result.is_open_somewhere()) return result.rounded();

    const int n = int(nearest(with_sign(degree, 0)));
    Real<W> m = with_sign(result.argument(x), 0);
    const int32_t whole = (m.exponent > 0 ? m.exponent - 1 : m.exponent - n) / n;
    m.exponent -= n * whole;
    const auto placed = [&](const Real<W> &y) {
        return with_sign(scaled(y, degree.negative ? -whole : whole), negative);
    };
    result.exactly(against_one(m) == 0, placed(m));

    const int wanted = greater(to.prec + 64, W::BITS / 2 + 8);
    Real<W> y = root_of_degree(m, n, degree.negative != 0, wanted);
    result.offer(placed(y), W::BITS - wanted + 2);
    if (result.is_open_somewhere() && !degree.negative) {
        y = y + number<W>(1, -W::BITS / 2);
        fill_low_bits(y.significand, W::BITS / 2 + 32, 0);
        y.ternary = 0;
        result.exactly(is_exactly(power(y, uint64_t(n)), m), placed(y));
    }
    return result.rounded();
}

} // namespace real

} // namespace fpa
