// The reordered products of Zheng, Pan, Lin, Jing and Zhao, which make carry chains as long as they can be. Their
// product is the row-oriented one. Their square needs N - 1 chains in place of twice as many.
#pragma once

#include "kernels/rows.cuh"

namespace fpa::study {

struct Reordered : Rows {
    // A chain takes one half of each of a row's products under the middle column. It goes on with whole products along
    // a diagonal, which follow one another without a gap.
    template <int N>
    static FPA_DEVICE void square(Limbs<2 * N> &product, const Limbs<N> &a)
    {
        clear(product);
        FPA_UNROLL
        for (int turn = 0; turn < N - 1; turn++) {
            const int i = turn / 2;
            const int half = turn % 2;
            HalfChain chain;
            FPA_UNROLL
            for (int j = 0; j < N; j++) {
                if (j <= i || i + j > N - 2) continue;
                uint32_t &limb = product[i + j + half];
                limb = half == 0 ? chain.low(a[i], a[j], limb) : chain.high(a[i], a[j], limb);
            }
            FPA_UNROLL
            for (int k = 0; k < N / 2; k++) {
                if (k > i) continue;
                const int at = N - 1 + 2 * k + half;
                product[at] = chain.low(a[N - 1 - i + k], a[i + k + half], product[at]);
                product[at + 1] = chain.high(a[N - 1 - i + k], a[i + k + half], product[at + 1]);
            }
            product[N + turn + 1] = chain.finish();
        }
        complete_square<0>(product, a);
    }
};

} // namespace fpa::study
