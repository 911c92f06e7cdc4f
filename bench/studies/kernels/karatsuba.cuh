// Karatsuba's three products of halves, for so many levels above another arithmetic. The form with the halves'
// differences is the library's. Emmart takes their sums for a product, at one level.
#pragma once

#include "kernels/words.cuh"
#include "warp/karatsuba.cuh"

namespace fpa::study {

template <class Base, int ProductLevels, int SquareLevels>
struct Karatsuba : Base {
    template <int N>
    static FPA_DEVICE void multiply(Limbs<2 * N> &product, const Limbs<N> &a, const Limbs<N> &b)
    {
        limbs::karatsuba<false, ProductLevels, Base>(product, a, b);
    }

    template <int N>
    static FPA_DEVICE void square(Limbs<2 * N> &product, const Limbs<N> &a)
    {
        limbs::karatsuba<true, SquareLevels, Base>(product, a, a);
    }
};

template <class Base, int SquareLevels>
struct AdditiveKaratsuba : Karatsuba<Base, 0, SquareLevels> {
    template <int N>
    static FPA_DEVICE void multiply(Limbs<2 * N> &product, const Limbs<N> &a, const Limbs<N> &b)
    {
        const limbs::Halves<N / 2> x(a);
        const limbs::Halves<N / 2> y(b);
        Limbs<N> middle;
        Limbs<N> low;
        Limbs<N> high;
        uint32_t top = multiply_sums(middle, x, y);
        Base::multiply(low, x.low, y.low);
        top = limbs::subtract(middle, low, top);
        Base::multiply(high, x.high, y.high);
        top = limbs::subtract(middle, high, top);
        limbs::join_products(product, low, middle, top, high);
    }

private:
    // Each sum may carry, and then the other is added a half higher. Returns the limb above.
    template <int H>
    static FPA_DEVICE uint32_t multiply_sums(Limbs<2 * H> &middle, limbs::Halves<H> x, limbs::Halves<H> y)
    {
        const uint32_t x_carry = limbs::add(x.low, x.high);
        const uint32_t y_carry = limbs::add(y.low, y.high);
        Base::multiply(middle, x.low, y.low);
        take_if(y_carry, x.low, x.low);
        take_if(x_carry, y.low, y.low);
        const uint32_t top = (x_carry & y_carry) + limbs::add(x.low, y.low);
        ptx::Chain chain;
        FPA_UNROLL
        for (int i = 0; i < H; i++) middle[H + i] = chain.add(middle[H + i], x.low[i]);
        return chain.finish(top);
    }
};

} // namespace fpa::study
