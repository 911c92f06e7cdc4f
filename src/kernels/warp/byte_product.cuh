// The product of byte matrices that ptx::multiply_matrices gives, on every GPU.
#pragma once

#include "warp/group.cuh"

namespace fpa::tensor {

// Without the tensor cores, each lane fetches its two rows of a and its two columns of b from the lanes that hold them.
FPA_DEVICE void multiply_by_shuffles(uint32_t (&c)[4], const uint32_t (&a)[4], const uint32_t (&b)[2])
{
    FPA_ROLLED
    for (uint32_t t = 0; t < 4; t++) {
        FPA_UNROLL
        for (int half = 0; half < 2; half++) {
            uint32_t rows[2];
            uint32_t columns[2];
            FPA_UNROLL
            for (int i = 0; i < 2; i++) {
                rows[i] = ptx::shuffle(a[i + 2 * half], t, 4);
                columns[i] = ptx::shuffle(b[half], 8 * (warp_lane() % 4) + 4 * i + t, 32);
            }
            FPA_UNROLL
            for (int i = 0; i < 4; i++) c[i] = ptx::dot_bytes(rows[i / 2], columns[i % 2], c[i]);
        }
    }
}

// c += a b, in the fragments of ptx::multiply_matrices. The whole warp calls it.
FPA_DEVICE void multiply_bytes(uint32_t (&c)[4], const uint32_t (&a)[4], const uint32_t (&b)[2])
{
#if __CUDA_ARCH__ >= 800
    ptx::multiply_matrices(c, a, b);
#else
    multiply_by_shuffles(c, a, b);
#endif
}

} // namespace fpa::tensor
