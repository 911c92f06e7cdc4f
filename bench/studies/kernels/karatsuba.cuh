// Karatsuba's three products of halves, for so many levels above another arithmetic.
#pragma once

#include "three_n.cuh"

namespace study {

// The middle product is of the halves' sums, or of their differences. A square always takes the differences.
enum Middle { OF_SUMS, OF_DIFFERENCES };

template <class Base, int ProductLevels, int SquareLevels, Middle Kind = OF_SUMS>
struct Karatsuba : Base {
    template <int N>
    static FPA_DEVICE void multiply(Limbs<2 * N> &product, const Limbs<N> &a, const Limbs<N> &b)
    {
        split<false, ProductLevels>(product, a, b);
    }

    template <int N>
    static FPA_DEVICE void square(Limbs<2 * N> &product, const Limbs<N> &a)
    {
        split<true, SquareLevels>(product, a, a);
    }

private:
    template <int H>
    struct Halves {
        Limbs<H> low, high;

        FPA_DEVICE explicit Halves(const Limbs<2 * H> &x)
        {
            take(low, x);
            take<H>(high, x);
        }

        // Returns the carry.
        FPA_DEVICE uint32_t sum(Limbs<H> &x) const
        {
            take(x, low);
            return limbs::add(x, high);
        }

        // |low - high|. Returns all ones if high is the larger.
        FPA_DEVICE uint32_t distance(Limbs<H> &x) const
        {
            take(x, low);
            const uint32_t sign = limbs::subtract(x, high);
            FPA_UNROLL
            for (int i = 0; i < H; i++) x[i] ^= sign;
            limbs::add_words(x, sign & 1);
            return sign;
        }
    };

    // These two give the whole product of the sums, or that of the differences negated, with its top limb as the value.
    template <int Levels, int H>
    static FPA_DEVICE uint32_t of_sums(Limbs<2 * H> &middle, const Halves<H> &a, const Halves<H> &b)
    {
        Limbs<H> x;
        Limbs<H> y;
        const uint32_t x_carry = a.sum(x);
        const uint32_t y_carry = b.sum(y);
        split<false, Levels>(middle, x, y);
        take_if(y_carry, x, x);
        take_if(x_carry, y, y);
        const uint32_t top = (x_carry & y_carry) + limbs::add(x, y);
        ptx::Chain chain;
        FPA_UNROLL
        for (int i = 0; i < H; i++) middle[H + i] = chain.add(middle[H + i], x[i]);
        return chain.finish(top);
    }

    // It lacks 1 if that limb is all ones.
    template <bool Square, int Levels, int H>
    static FPA_DEVICE uint32_t of_differences(Limbs<2 * H> &middle, const Halves<H> &a, const Halves<H> &b)
    {
        Limbs<H> x;
        Limbs<H> y = {};
        const uint32_t sign = a.distance(x);
        const uint32_t flip = Square ? ONES : ~(sign ^ b.distance(y));
        split<Square, Levels>(middle, x, y);
        FPA_UNROLL
        for (int i = 0; i < 2 * H; i++) middle[i] ^= flip;
        return flip;
    }

    template <bool Square, int Levels, int N>
    static FPA_DEVICE void split(Limbs<2 * N> &product, const Limbs<N> &a, const Limbs<N> &b)
    {
        if constexpr (Levels == 0) {
            whole_product<Square, Base>(product, a, b);
        } else {
            constexpr int H = N / 2;
            constexpr bool SUMS = !Square && Kind == OF_SUMS;
            const Halves<H> x(a);
            const Halves<H> y(b);
            Limbs<N> middle;
            Limbs<N> low;
            Limbs<N> high;
            uint32_t top = SUMS ? of_sums<Levels - 1>(middle, x, y) : of_differences<Square, Levels - 1>(middle, x, y);
            split<Square, Levels - 1>(low, x.low, y.low);
            split<Square, Levels - 1>(high, x.high, y.high);
            if constexpr (SUMS) {
                top = limbs::subtract(middle, low, top);
                top = limbs::subtract(middle, high, top);
            } else {
                top += limbs::add(middle, low, ptx::Chain(top & 1));
                top += limbs::add(middle, high);
            }

            ptx::Chain chain;
            FPA_UNROLL
            for (int i = 0; i < 2 * N; i++) {
                product[i] = i < N ? low[i] : high[i - N];
                if (i >= H) product[i] = chain.add(product[i], i < H + N ? middle[i - H] : i == H + N ? top : 0);
            }
        }
    }
};

} // namespace study
