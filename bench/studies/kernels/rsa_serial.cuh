// Harrison and Waldron's serial method: a thread for each half of a decryption, and a Montgomery product that is three
// products of numbers. The first may be a square, and the second needs only its low half.
#pragma once

#include "kernels/three_n.cuh"
#include "kernels/traditional.cuh"

namespace fpa::study {

template <int N>
struct Serial : OneLane<N, Serial<N>> {
    using OneLane<N, Serial>::OneLane;

    template <bool Square>
    FPA_DEVICE void product(Limbs<N> &x, const Limbs<N> &a, const Limbs<N> &b) const
    {
        using W = Layout<1, N>;
        Limbs<2 * N> sum;
        whole_product<Square, Traditional>(sum, a, b);

        const Slice<W> inverse = this->load(INPUT_NEGATED_INVERSE).part[0];
        Limbs<N> q = {};
        FPA_UNROLL
        for (int j = 0; j < N; j++) add_multiple(q, j, inverse.limb, sum[j]);

        const Slice<W> m = this->load(INPUT_MODULUS).part[0];
        Limbs<2 * N> multiple;
        Traditional::multiply(multiple, m.limb, q);
        const uint32_t carry = limbs::add(sum, multiple);
        take<N>(x, sum);
        subtract_if(carry, x, m.limb);
    }
};

} // namespace fpa::study
