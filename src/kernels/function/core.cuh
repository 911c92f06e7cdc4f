// The four *cores* from which the transcendental functions are built: exp, log, sin with cos, and atan, each on a short
// interval. A core splits its argument, or for log and atan its result, into a multiple of 2^-REDUCED_BITS and a small
// rest. Tables give the function at that multiple, and a fixed-point Taylor series deals with the rest.
//
// Errors are relative, in the units of function/arithmetic.cuh. docs/internals/function-algorithms.md, "Cores", derives
// them.
#pragma once

#include "function/arithmetic.cuh"
#include "function/tables.cuh"

namespace fpa::elementary {

// The errors of circular_core and angle_core, and of exp_core, are under 2 to these powers, in units.
constexpr int CIRCULAR_ERROR_BITS = 9;
constexpr int EXP_ERROR_BITS = 4;

// The same for expm1 and log, which lose up to REDUCED_BITS to cancellation where the table's argument is small but not
// 0.
template <class W>
constexpr int LOG_ERROR_BITS = Tables<W>::REDUCED_BITS + 7;

// One block of a series, as a fraction: the sum over j < terms of u(j) z^j / 2^64, with the odd terms subtracted if it
// `alternates`. u(j) is the 64-bit integer at coefficients[2 j], and powers[j - 1] is the fraction z^j. Each lane
// accumulates its own slice, and carries cross lanes once, at the end.
template <class W>
FPA_DEVICE Slice<W> block_sum(const uint32_t *coefficients, const Slice<W> *powers, int terms, bool alternates)
{
    using G = GroupOf<W>;
    constexpr int N = W::LIMBS;
    uint32_t total[N + 2] = {};
    uint64_t whole = join(coefficients[1], coefficients[0]);
    FPA_ROLLED
    for (int j = 1; j < terms; j++) {
        const uint64_t u = join(coefficients[2 * j + 1], coefficients[2 * j]);
        const bool subtracts = alternates && j % 2; // -p is its complement, less 1
        Slice<W> power = powers[j - 1];
        slice::flip(power, subtracts ? ONES : 0);
        whole -= subtracts ? u : 0;
        uint32_t upper[N + 1];
        const uint32_t lowest = limbs::multiply_by_word(upper, power.limb, u);
        ptx::Chain chain;
        FPA_UNROLL
        for (int i = 0; i < N + 2; i++) total[i] = chain.add(total[i], i > 0 ? upper[i - 1] : lowest);
    }

    Slice<W> x;
    FPA_UNROLL
    for (int i = 0; i < N; i++) x.limb[i] = total[i + 2];
    const uint32_t arrived[] = {G::from_above(total[0], uint32_t(whole)),
                                G::from_above(total[1], uint32_t(whole >> 32))};
    ptx::Chain chain;
    x.limb[N - 2] = chain.add(x.limb[N - 2], arrived[0]);
    x.limb[N - 1] = chain.add(x.limb[N - 1], arrived[1]);
    slice::ripple(x, chain.finish());
    return x;
}

// expm1, log1p, sin or atan of z, as `which` says, for |z| < 2^-REDUCED_BITS. The error is within 2^7 + 2 units.
//
// Rectangular splitting: with the first m powers of z at hand, or of z^2 for sin and atan, a block of m terms takes
// only products by words. Horner's rule joins the blocks, with two long products each: by the mth power, and by the
// block's fraction (abi/functions.h). Each fraction is stored halved, so the mth power is doubled, and the total ends
// as f(z) / (32 z).
template <class W>
FPA_OUT_OF_LINE Real<W> by_series(Tables<W> tables, series which, const Real<W> &z)
{
    const int terms = int(tables.extra(which)[0]);
    const uint32_t first = tables.extra(which)[2];
    const bool alternates = which >= SIN_SERIES || (which == EXPM1_SERIES) == (z.negative != 0);
    Slice<W> powers[MOST_BLOCK_TERMS];
    powers[0] = integer::shifted_right(z.significand, z.kind == KIND_REGULAR ? -z.exponent : W::BITS);
    if (which >= SIN_SERIES) powers[0] = high_half(powers[0], powers[0]).limbs;
    const uint32_t blocks = tables.extra(which)[1];
    FPA_ROLLED
    for (int j = 1; j < terms - (blocks == 1); j++) powers[j] = high_half(powers[j - 1], powers[0]).limbs;
    if (blocks > 1) slice::shift_left(powers[terms - 1], 1);

    Slice<W> total = {};
    FPA_ROLLED
    for (uint32_t block = blocks; block-- > 0;) {
        if (block < blocks - 1) total = high_half(total, powers[terms - 1]).limbs;
        slice::add(total, block_sum(tables.extra(first + block), powers, terms, alternates));
        total = high_half(total, tables.fraction(first + block)).limbs;
    }
    const int zeros = ptx::leading_zeros(GroupOf<W>::from_top(total.top()));
    slice::shift_left(total, uint32_t(zeros));
    return z * Real<W>{total, 5 - zeros, 0, KIND_REGULAR, 1};
}

// An argument x as multiple * c + rest, for a constant c.
template <class W>
struct Reduced {
    Real<W> rest;
    int64_t multiple;
    bool reliable;      // false if too many of the rest's bits cancelled
    int error_bits = 3; // a rest that is reliable is within 2 to this power ulps
};

// Cody and Waite's reduction of x, for |x| < 2^56, by the constant whose three parts start at entry `parts`. The
// constant's reciprocal is about inverse 2^(exponent - 64).
template <class W>
FPA_DEVICE Reduced<W> reduce(Tables<W> tables, const Real<W> &x, constant parts, uint64_t inverse, int exponent)
{
    Reduced<W> r = {x, nearest(ptx::multiply_high(real::top_word(x), inverse), x.exponent + exponent, x.negative),
                    true};
    if (!GroupOf<W>::somewhere(r.multiple != 0)) return r;
    FPA_ROLLED
    for (uint32_t part = 0; part < 3; part++) r.rest = r.rest - tables[parts + part] * r.multiple;
    r.reliable = r.multiple == 0 || (r.rest.kind == KIND_REGULAR && r.rest.exponent > 190 - 2 * W::BITS);
    return r;
}

// exp(t / 2^REDUCED_BITS), as the product of one entry for each digit of t. It is within 2 LEVELS units, and 1 for
// t = 0.
template <class W>
FPA_DEVICE Real<W> exp_by_tables(Tables<W> tables, int64_t t)
{
    Real<W> product = tables.at(EXP_TABLE, 0, t);
    FPA_ROLLED
    for (int level = 1; level < tables.LEVELS; level++) product = product * tables.at(EXP_TABLE, level, t);
    return product;
}

// exp(r) as head + excess, where `head` comes from the tables. Kept apart, they also give expm1(r) as
// (head - 1) + excess, with no cancellation if head is 1.
template <class W>
struct Exponential {
    Real<W> head, excess;
};

// exp(r), for |r| < 0.4.
template <class W>
FPA_OUT_OF_LINE Exponential<W> exp_core(Tables<W> tables, const Real<W> &r)
{
    const int64_t t = nearest(r, tables.REDUCED_BITS);
    const Real<W> head = exp_by_tables(tables, t);
    return {head, head * by_series(tables, EXPM1_SERIES, r - number<W>(t, -tables.REDUCED_BITS))};
}

// log(m), for m from 0.7 to 1.42, as t + log1p(m exp(-t) - 1), where t is a short estimate from a double. With
// `has_excess`, `excess` is m - 1, perhaps to more bits than m has, and is used if t is 0.
template <class W>
FPA_OUT_OF_LINE Real<W> log_core(Tables<W> tables, const Real<W> &m, const Real<W> &excess, bool has_excess)
{
    const double estimate = ptx::rough_log(rough(m)) * double(1LL << tables.REDUCED_BITS);
    const int64_t t = int64_t(estimate + (estimate < 0 ? -0.5 : 0.5));
    const Real<W> z = choose(t == 0 && has_excess, excess, m * exp_by_tables(tables, -t) - number<W>(1));
    return number<W>(t, -tables.REDUCED_BITS) + by_series(tables, LOG1P_SERIES, z);
}

template <class W>
struct Point {
    Real<W> x, y;
};

// The complex product p q, which rotates p by the angle of q; or if `back` is 1, p times the conjugate of q.
template <class W>
FPA_OUT_OF_LINE Point<W> turned(const Point<W> &p, const Point<W> &q, uint32_t back)
{
    return {sum(p.x * q.x, p.y * q.y, back ^ 1), sum(p.y * q.x, p.x * q.y, back)};
}

// The cosine and the sine of t / 2^REDUCED_BITS, which is from 0 to 0.82, by one rotation for each digit of t.
template <class W>
FPA_DEVICE Point<W> point_by_tables(Tables<W> tables, int64_t t)
{
    Point<W> p = {tables.at(COS_TABLE, 0, t), tables.at(SIN_TABLE, 0, t)};
    FPA_ROLLED
    for (int level = 1; level < tables.LEVELS; level++)
        p = turned(p, {tables.at(COS_TABLE, level, t), tables.at(SIN_TABLE, level, t)}, 0);
    return p;
}

// The cosine and the sine of an r from 0 to 0.82.
template <class W>
FPA_OUT_OF_LINE Point<W> circular_core(Tables<W> tables, const Real<W> &r)
{
    const int64_t t = nearest(r, tables.REDUCED_BITS);
    const Real<W> sine = by_series(tables, SIN_SERIES, r - number<W>(t, -tables.REDUCED_BITS));
    return turned(point_by_tables(tables, t), {root(number<W>(1) - sine * sine), sine}, 0);
}

// atan(p.y / p.x), for p.x from 1/2 to 1 and p.y from 0 to p.x. It rotates p back by a short estimate t of its angle,
// and adds the arctangent of the small slope that is left.
template <class W>
FPA_OUT_OF_LINE Real<W> angle_core(Tables<W> tables, const Point<W> &p)
{
    const int64_t t = int64_t(ptx::rough_atan(rough(p.y) / rough(p.x)) * double(1LL << tables.REDUCED_BITS) + 0.5);
    const Point<W> near_axis = turned(p, point_by_tables(tables, t), 1);
    return number<W>(t, -tables.REDUCED_BITS) + by_series(tables, ATAN_SERIES, near_axis.y / near_axis.x);
}

} // namespace fpa::elementary
