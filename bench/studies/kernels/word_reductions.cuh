// Harrison and Waldron's six ways to multiply two words modulo a third. Factors are under the modulus.
#pragma once

#include "kernels/harness.cuh"

namespace fpa::study {

// 1. Long division by two 16-bit digits, for a modulus whose top bit is set.
struct ByLongDivision {
    using Word = uint32_t;
    uint32_t d;

    FPA_DEVICE explicit ByLongDivision(const uint32_t *modulus) : d(*modulus) {}

    FPA_DEVICE Word multiply(Word x, Word y) const
    {
        const uint64_t product = uint64_t(x) * y;
        return step(step(uint32_t(product >> 32), uint32_t(product) >> 16), uint32_t(product) & 0xffff);
    }

private:
    // The estimate from the top digit is at most 2 too large.
    FPA_DEVICE uint32_t step(uint32_t rest, uint32_t digit) const
    {
        int64_t left = int64_t((uint64_t(rest) << 16 | digit) - uint64_t(rest / (d >> 16)) * d);
        left += left < 0 ? d : 0;
        return uint32_t(left + (left < 0 ? d : 0));
    }
};

// 2. By a reciprocal, after Granlund and Montgomery, for the same moduli.
struct ByReciprocal {
    using Word = uint32_t;
    uint32_t d, reciprocal;

    FPA_DEVICE explicit ByReciprocal(const uint32_t *modulus) : d(*modulus), reciprocal(uint32_t(~0ULL / d)) {}

    FPA_DEVICE Word multiply(Word x, Word y) const
    {
        const uint64_t product = uint64_t(x) * y;
        const uint32_t high = uint32_t(product >> 32);
        const uint32_t rounds_up = uint32_t(product) >> 31;
        const uint32_t adjusted = uint32_t(product) + (d & (0 - rounds_up));
        const uint32_t quotient = high + uint32_t((uint64_t(reciprocal) * (high + rounds_up) + adjusted) >> 32);
        const uint64_t rest = product - join(d, 0) + uint64_t(~quotient) * d;
        return uint32_t(rest) + (d & uint32_t(rest >> 32));
    }
};

// 3. By multiplying the high word by 2^32 mod d, twice. That gap is under 2^11.
struct ByGap {
    using Word = uint32_t;
    uint32_t gap;

    FPA_DEVICE explicit ByGap(uint32_t its_gap) : gap(its_gap) {}
    FPA_DEVICE explicit ByGap(const uint32_t *modulus) : gap(0 - *modulus) {}
    FPA_DEVICE Word multiply(Word x, Word y) const { return reduce(uint64_t(x) * y); }

    // Of any 64 bits. After two folds a carry leaves a small word, which has room for the gap.
    FPA_DEVICE Word reduce(uint64_t n) const
    {
        const uint64_t once = (n >> 32) * gap + uint32_t(n);
        const uint32_t twice = uint32_t(once >> 32) * gap + uint32_t(once);
        return twice < uint32_t(once) || twice >= 0 - gap ? twice + gap : twice;
    }
};

// 4. Modulo p q, by the native remainders modulo each, and the Chinese remainder theorem. p < q < 2^16.
struct ByTwoFactors {
    using Word = uint32_t;
    uint32_t p, q, inverse; // 1 / p mod q

    FPA_DEVICE explicit ByTwoFactors(const uint32_t *modulus) : p(modulus[1]), q(modulus[2]), inverse(modulus[3]) {}

    FPA_DEVICE Word multiply(Word x, Word y) const
    {
        const uint32_t first = x % p * (y % p) % p;
        const uint32_t second = x % q * (y % q) % q;
        return first + p * ((second - first + (second < first ? q : 0)) * inverse % q);
    }
};

// 5. The native remainder, for a modulus of 16 bits.
struct Native {
    using Word = uint32_t;
    uint32_t d;

    FPA_DEVICE explicit Native(const uint32_t *modulus) : d(*modulus) {}
    FPA_DEVICE Word multiply(Word x, Word y) const { return x * y % d; }
};

// 6. In single precision, for a modulus of 12 bits, where products are exact.
struct InFloats {
    using Word = float;
    float d, reciprocal;

    FPA_DEVICE explicit InFloats(const uint32_t *modulus) : d(float(*modulus)), reciprocal(1 / d) {}

    FPA_DEVICE Word multiply(Word x, Word y) const
    {
        constexpr float ROUNDER = 3 << 22; // a sum with it has no fraction
        const float product = x * y;
        const float rest = product - (product * reciprocal + ROUNDER - ROUNDER) * d;
        return rest < 0 ? rest + d : rest;
    }
};

// Each pass makes x = x y and then y = y x, so that neither factor is a constant.
template <class Reduction>
struct WordProducts : Traits<WORD_CHAINS> {
    static constexpr int RESULT_WORDS = 2 * WORD_CHAINS;
    using Word = typename Reduction::Word;

    static FPA_DEVICE void compute(const Element<WORD_CHAINS> &element)
    {
        const Reduction reduction(element[INPUT_MODULUS]);
        Word x[WORD_CHAINS];
        Word y[WORD_CHAINS];
        FPA_UNROLL
        for (int k = 0; k < WORD_CHAINS; k++) {
            x[k] = Word(element[INPUT_X][k]);
            y[k] = Word(element[INPUT_Y][k]);
        }
        FPA_ROLLED
        for (uint32_t pass = 0; pass < element.passes; pass++) {
            FPA_UNROLL
            for (int k = 0; k < WORD_CHAINS; k++) {
                x[k] = reduction.multiply(x[k], y[k]);
                y[k] = reduction.multiply(y[k], x[k]);
            }
        }
        FPA_UNROLL
        for (int k = 0; k < WORD_CHAINS; k++) {
            element.result[k] = uint32_t(x[k]);
            element.result[WORD_CHAINS + k] = uint32_t(y[k]);
        }
    }
};

} // namespace fpa::study
