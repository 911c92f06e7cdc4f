// The hypergeometric series from which erf and the Bessel functions are made: the sum over k of t(k), with t(0) = 1 and
// t(k) = t(k - 1) z / q(k), for a polynomial q. docs/internals/special-functions.md, "Series", derives the error.
#pragma once

#include "function/result.cuh"

namespace fpa::elementary {

// Whether special functions are computed at this width. Wider ones would take too long, and are left to the CPU.
template <class W>
constexpr bool HAS_SPECIAL_FUNCTIONS = W::BITS <= SPECIAL_BITS_MAX;

// q(k) = a k^2 + b k + c, which is positive, rising and under 2^31 for every k from 1 that is reached.
struct Denominators {
    uint32_t a, b, c;

    FPA_DEVICE uint32_t at(uint32_t k) const { return k == 0 ? 1 : (a * k + b) * k + c; }
    FPA_DEVICE uint32_t slope(uint32_t k) const { return k == 0 ? 0 : 2 * a * k + b; }
};

FPA_DEVICE int bit_length(uint64_t x)
{
    return x >> 32 ? 64 - ptx::leading_zeros(uint32_t(x >> 32)) : 32 - ptx::leading_zeros(uint32_t(x));
}

// A product's leading 32 bits, and its exponent.
struct RoughProduct {
    uint32_t top = TOP_BIT;
    int exponent = 0;

    FPA_DEVICE void multiply(uint32_t factor)
    {
        const uint64_t product = ptx::multiply_wide(top, factor);
        const int grown = bit_length(product) - 32;
        top = uint32_t(product >> grown);
        exponent += grown;
    }
};

struct Survey {
    uint32_t terms; // the next is under 2^-depth of the largest
    int peak;       // every term is under 2^(peak + 1)
};

template <class W>
FPA_DEVICE Survey survey(const Real<W> &z, Denominators q, int depth)
{
    const uint32_t top = GroupOf<W>::from_top(z.significand.top());
    RoughProduct above;
    RoughProduct below;
    Survey found = {0, 0};
    do {
        above.multiply(top);
        above.exponent += greater(z.exponent, -W::BITS) - 32;
        below.multiply(q.at(++found.terms));
        found.peak = greater(found.peak, above.exponent - below.exponent);
    } while (above.exponent - below.exponent > found.peak - depth);
    return found;
}

// The sum over j < terms of u[j] (+-zeta)^j, for integers u[j] under 2^(59 - shift). powers[j - 1] is the fraction
// zeta^j.
template <class W>
FPA_OUT_OF_LINE Real<W> polynomial(const uint64_t *u, int shift, const Slice<W> *powers, int terms, bool alternates)
{
    uint32_t coefficients[2 * MOST_BLOCK_TERMS];
    FPA_ROLLED
    for (int j = 0; j < terms; j++) {
        coefficients[2 * j] = uint32_t(u[j] << shift);
        coefficients[2 * j + 1] = uint32_t(u[j] << shift >> 32);
    }
    return from_signed_fraction(block_sum(coefficients, powers, terms, alternates), 64 - shift);
}

template <class W>
struct Series {
    Real<W> sum;
    Real<W> slope; // the sum's derivative as all of q's arguments move together
    int error;     // that of the sum is under 2^error, and that of the slope 64 times as large
};

// Sums the terms down to 2^-depth of the largest, for a regular z and a depth from 64 to BITS.
//
// Horner's rule runs from the last block of terms to the first. Over their common denominator a block's coefficients
// are integers of one word, so a block takes one long product and one division by a word.
template <bool WithSlope, class W>
FPA_OUT_OF_LINE Series<W> hypergeometric(const Real<W> &z, Denominators q, int depth)
{
    using G = GroupOf<W>;
    const Survey found = survey(z, q, depth);
    const uint32_t all = G::most(found.terms);
    const int scale = greater(z.exponent, 0); // z = zeta 2^scale
    const int factor_bits = int(G::most(uint32_t(greater(bit_length(q.at(all + MOST_BLOCK_TERMS)), scale + 1))));
    const int terms = lesser(60 / factor_bits, int(MOST_BLOCK_TERMS));

    Slice<W> powers[MOST_BLOCK_TERMS];
    powers[0] = integer::shifted_right(z.significand, scale - z.exponent);
    Real<W> step = z;
    FPA_ROLLED
    for (int j = 1; j < terms; j++) {
        step = step * z;
        powers[j] = integer::shifted_right(step.significand, (j + 1) * scale - step.exponent);
    }

    Series<W> s = {number<W>(0), number<W>(0), found.peak - depth + bit_length(all) + 23};
    FPA_ROLLED
    for (int first = int(all - 1) / terms * terms; first >= 0; first -= terms) {
        uint64_t u[MOST_BLOCK_TERMS];
        uint64_t slopes[MOST_BLOCK_TERMS];
        uint64_t product = 1;
        uint64_t slope = 0;
        uint64_t any = 0;
        FPA_ROLLED
        for (int j = terms - 1; j >= 0; j--) {
            u[j] = product << j * scale;
            if constexpr (WithSlope) slopes[j] = slope << j * scale;
            any |= u[j] | slope << j * scale;
            if constexpr (WithSlope) slope = slope * q.at(uint32_t(first + j)) + product * q.slope(uint32_t(first + j));
            product *= q.at(uint32_t(first + j));
        }
        const int shift = 59 - bit_length(any);
        const Real<W> denominator = number<W>(int64_t(product));
        s.sum = over_short(polynomial(u, shift, powers, terms, z.negative != 0) + step * s.sum, denominator);
        if constexpr (WithSlope)
            s.slope = over_short(polynomial(slopes, shift, powers, terms, z.negative != 0) + step * s.slope -
                                     s.sum * int64_t(slope),
                                 denominator);
    }
    return s;
}

} // namespace fpa::elementary
