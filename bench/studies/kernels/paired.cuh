// The library's arithmetic, in which both halves of a limb product go to an aligned pair of registers at once. Here the
// reduction always follows the product, as in the papers.
#pragma once

#include "kernels/words.cuh"
#include "modular/montgomery.cuh"

namespace fpa::study {

struct Paired : limbs::Schoolbook {
    template <int N>
    static FPA_DEVICE void reduce(Limbs<N> &x, const Limbs<2 * N> &product, const Limbs<N> &m, uint32_t word)
    {
        Slice<Layout<1, N>> modulus;
        take(modulus.limb, m);
        take(x, integer::montgomery_reduction<N>(product, modulus, word).limb);
    }
};

} // namespace fpa::study
