// The library's arithmetic, in which both halves of a limb product go to an aligned pair of registers at once. Here the
// reduction follows the product, as in the papers; the library interleaves them.
#pragma once

#include "montgomery.cuh"
#include "words.cuh"

namespace study {

struct Paired {
    template <int N>
    static FPA_DEVICE void multiply(Limbs<2 * N> &product, const Limbs<N> &a, const Limbs<N> &b)
    {
        limbs::multiply<0>(product, a, b);
    }

    template <int N>
    static FPA_DEVICE void square(Limbs<2 * N> &product, const Limbs<N> &a)
    {
        limbs::square<0>(product, a);
    }

    template <int N>
    static FPA_DEVICE void reduce(Limbs<N> &x, const Limbs<2 * N> &product, const Limbs<N> &m, uint32_t word)
    {
        Slice<Layout<1, N>> modulus;
        take(modulus.limb, m);
        integer::RunningSum<1, N> sum;
        FPA_UNROLL
        for (int j = 0; j < N; j++) {
            sum.add(product, 1, j == 0 ? 0 : N); // the first row adds the low half, and the others nothing
            sum.reduce(m, word, product[N + j]);
        }
        take(x, sum.result(modulus).limb);
    }
};

} // namespace study
