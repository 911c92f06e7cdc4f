// Karatsuba's product within one lane: a0 b1 + a1 b0 = a0 b0 + a1 b1 - (a0 - a1) (b0 - b1). A level trades a quarter of
// the limb products for additions, which the integer ALU does while the multiplier is busy. B is 2^32.
#pragma once

#include "warp/limbs.cuh"

namespace fpa::limbs {

template <int H>
struct Halves {
    uint32_t low[H], high[H];

    FPA_DEVICE explicit Halves(const uint32_t (&x)[2 * H])
    {
        FPA_UNROLL
        for (int i = 0; i < H; i++) {
            low[i] = x[i];
            high[i] = x[H + i];
        }
    }

    // Sets x to |low - high|. Returns all ones if high is the larger, and otherwise 0.
    FPA_DEVICE uint32_t distance(uint32_t (&x)[H]) const
    {
        ptx::BorrowChain chain;
        FPA_UNROLL
        for (int i = 0; i < H; i++) x[i] = chain.subtract(low[i], high[i]);
        const uint32_t sign = chain.finish();
        FPA_UNROLL
        for (int i = 0; i < H; i++) x[i] ^= sign;
        add_words(x, sign & 1);
        return sign;
    }
};

// product = low + (top B^N + middle) B^(N / 2) + high B^N.
template <int N>
FPA_DEVICE void join_products(uint32_t (&product)[2 * N], const uint32_t (&low)[N], const uint32_t (&middle)[N],
                              uint32_t top, const uint32_t (&high)[N])
{
    constexpr int H = N / 2;
    ptx::Chain chain;
    FPA_UNROLL
    for (int i = 0; i < 2 * N; i++) {
        product[i] = i < N ? low[i] : high[i - N];
        if (i >= H) product[i] = chain.add(product[i], i < H + N ? middle[i - H] : i == H + N ? top : 0);
    }
}

struct Schoolbook {
    template <int N>
    static FPA_DEVICE void multiply(uint32_t (&product)[2 * N], const uint32_t (&a)[N], const uint32_t (&b)[N])
    {
        limbs::multiply<0>(product, a, b);
    }

    template <int N>
    static FPA_DEVICE void square(uint32_t (&product)[2 * N], const uint32_t (&a)[N])
    {
        limbs::square<0>(product, a);
    }
};

// product = a * b, exactly, by `Levels` levels of recursion above the products of `Base`. N is a multiple of 2^Levels.
// `Square` promises that a and b are equal.
template <bool Square, int Levels, class Base = Schoolbook, int N>
FPA_DEVICE void karatsuba(uint32_t (&product)[2 * N], const uint32_t (&a)[N], const uint32_t (&b)[N])
{
    if constexpr (Levels == 0 && Square) {
        Base::square(product, a);
    } else if constexpr (Levels == 0) {
        Base::multiply(product, a, b);
    } else {
        static_assert(N % 2 == 0, "the factors have halves");
        const Halves<N / 2> x(a);
        const Halves<N / 2> y(b);
        uint32_t x_distance[N / 2];
        uint32_t y_distance[N / 2] = {};
        const uint32_t x_sign = x.distance(x_distance);
        const uint32_t negates = Square ? ONES : ~(x_sign ^ y.distance(y_distance));

        uint32_t middle[N];
        uint32_t low[N];
        uint32_t high[N];
        karatsuba<Square, Levels - 1, Base>(middle, x_distance, y_distance);
        FPA_UNROLL
        for (int i = 0; i < N; i++) middle[i] ^= negates;
        karatsuba<Square, Levels - 1, Base>(low, x.low, y.low);
        uint32_t top = negates + add(middle, low, ptx::Chain(negates & 1));
        karatsuba<Square, Levels - 1, Base>(high, x.high, y.high);
        top += add(middle, high);
        join_products(product, low, middle, top, high);
    }
}

} // namespace fpa::limbs
