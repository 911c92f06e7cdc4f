// Emmart's Sampled model: numbers are cut into samples of 20 to 22 bits, and each column of a product is summed by
// the 24-bit multiplier, with no carries.
#pragma once

#include "kernels/instructions.cuh"
#include "kernels/words.cuh"
#include "kernels/workloads.cuh"

namespace fpa::study {

// A sum under 2^48, as its bits 0 to 31 and, but for the carries that they missed, its bits 16 to 47.
template <int Bits>
class Column {
public:
    static constexpr uint32_t MASK = (1U << Bits) - 1;

    FPA_DEVICE explicit Column(uint32_t start) : low(start), high(start >> 16) {}
    FPA_DEVICE void add(uint32_t a, uint32_t b) { multiply_add_24(low, high, a, b); }
    FPA_DEVICE uint32_t sample() const { return low & MASK; }

    // The 16 bits that the two words share tell how many carries were missed.
    FPA_DEVICE uint32_t carry() const { return (high + (((low >> 16) - high) & 0xffff)) >> (Bits - 16); }

private:
    uint32_t low, high;
};

// R is at least 4 m, so values stay under 2 m with no subtraction.
template <int N, int Bits>
struct Sampled : Traits<N> {
    static constexpr int COUNT = (32 * N + 2 + Bits - 1) / Bits;
    static_assert(COUNT + 1 < 1 << (48 - 2 * Bits), "a column fits 48 bits");
    static constexpr int RADIX_BITS = COUNT * Bits;
    static constexpr int BLOCKS = N <= 8 ? 4 : 3;
    static constexpr bool SQUARES = true;
    using W = Layout<1, (COUNT + 3) / 4 * 4>;
    using Value = Integer<W>;
    using Sum = Column<Bits>;
    Element<N> element;
    Slice<W> m;
    uint32_t word;

    FPA_DEVICE explicit Sampled(const Element<N> &e)
        : element(e), m(load(INPUT_MODULUS).part[0]), word(*e[INPUT_NEGATED_INVERSE])
    {
    }

    FPA_DEVICE Value entry() const { return load(INPUT_R_SQUARED); }
    FPA_DEVICE Value unit() const { return {integer::from_word<W>(1)}; }

    FPA_DEVICE Value load(input which) const
    {
        const auto limb = [&](int i) { return i < N ? element[which][i] : 0; };
        Value x = {};
        FPA_UNROLL
        for (int k = 0; k < COUNT; k++)
            x.part[0].limb[k] = ptx::funnel_right(limb(k * Bits / 32), limb(k * Bits / 32 + 1), k * Bits) & Sum::MASK;
        return x;
    }

    // For a value that is no more than m, as one is after a product by 1.
    FPA_DEVICE void store(const Value &x) const
    {
        Limbs<N + 2> packed = {};
        FPA_UNROLL
        for (int k = 0; k < COUNT; k++) {
            const uint64_t moved = uint64_t(x.part[0].limb[k]) << k * Bits % 32;
            packed[k * Bits / 32] |= uint32_t(moved);
            packed[k * Bits / 32 + 1] |= uint32_t(moved >> 32);
        }
        Integer<Layout<1, N>> result;
        take(result.part[0].limb, packed);
        element.store(result);
    }

    FPA_DEVICE Value multiply(Environment & /*env*/, const Value &a, const Value &b) const
    {
        return reduced_product<false>(a.part[0], b.part[0]);
    }

    FPA_DEVICE Value square(Environment & /*env*/, const Value &a) const
    {
        return reduced_product<true>(a.part[0], a.part[0]);
    }

private:
    // A doubled sample still fits the multiplier.
    template <bool Square>
    FPA_DEVICE Value reduced_product(const Slice<W> &a, const Slice<W> &b) const
    {
        Limbs<2 * COUNT> product;
        uint32_t carry = 0;
        FPA_UNROLL
        for (int k = 0; k < 2 * COUNT; k++) {
            Sum sum(carry);
            FPA_UNROLL
            for (int i = 0; i < COUNT; i++) {
                const int j = k - i;
                if (j >= (Square ? i : 0) && j < COUNT) sum.add(a.limb[i], b.limb[j] << (Square && j > i));
            }
            product[k] = sum.sample();
            carry = sum.carry();
        }
        return reduced(product);
    }

    // By columns too. The multiples of m take the places of the low half.
    FPA_DEVICE Value reduced(Limbs<2 * COUNT> &product) const
    {
        Value x = {};
        uint32_t carry = 0;
        FPA_UNROLL
        for (int k = 0; k < 2 * COUNT; k++) {
            Sum sum(carry + product[k]);
            FPA_UNROLL
            for (int i = 0; i < COUNT; i++)
                if (i < k && k - i < COUNT) sum.add(product[i], m.limb[k - i]);
            if (k < COUNT) {
                product[k] = sum.sample() * word & Sum::MASK;
                sum.add(product[k], m.limb[0]);
            } else {
                x.part[0].limb[k - COUNT] = sum.sample();
            }
            carry = sum.carry();
        }
        return x;
    }
};

} // namespace fpa::study
