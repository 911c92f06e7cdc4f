// The limit of the methods that the multiplier bounds: whole limb products, each added to 64 bits, and nothing else.
#pragma once

#include "kernels/harness.cuh"

namespace fpa::study {

struct LimbProducts : Traits<2 * LIMIT_SUMS> {
    static FPA_DEVICE void compute(const Element<LIMBS> &element)
    {
        using W = Layout<1, LIMBS>;
        const Slice<W> y = element.load<W>(INPUT_Y).part[0];
        Slice<W> x = element.load<W>(INPUT_X).part[0];
        FPA_ROLLED
        for (uint32_t pass = 0; pass < element.passes; pass++) {
            FPA_UNROLL
            for (int step = 0; step < LIMIT_ROUNDS * LIMIT_SUMS; step++) {
                const int i = 2 * step % LIMBS;
                ptx::Chain().multiply_add(x.limb[i], x.limb[i + 1], x.limb[(i + 2) % LIMBS], y.limb[i]);
            }
        }
        element.store<W>({x});
    }
};

} // namespace fpa::study
