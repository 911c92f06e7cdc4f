// The schoolbook method in plain C: each step is a 64-bit a * b + sum + carry, which cannot overflow.
#pragma once

#include "kernels/words.cuh"

namespace fpa::study {

// Adds a digit times a's limbs from `first` on, with limb 0 at `at`, as far as `sum` goes. Returns the limb above.
template <int Size, int N>
FPA_DEVICE uint32_t add_multiple(Limbs<Size> &sum, int at, const Limbs<N> &a, uint32_t digit, int first = 0)
{
    uint32_t carry = 0;
    FPA_UNROLL
    for (int i = 0; i < N; i++) {
        if (i < first || at + i >= Size) continue;
        const uint64_t step = uint64_t(a[i]) * digit + sum[at + i] + carry;
        sum[at + i] = uint32_t(step);
        carry = uint32_t(step >> 32);
    }
    return carry;
}

struct Traditional {
    template <int N>
    static FPA_DEVICE void multiply(Limbs<2 * N> &product, const Limbs<N> &a, const Limbs<N> &b)
    {
        clear(product);
        FPA_UNROLL
        for (int j = 0; j < N; j++) product[N + j] = add_multiple(product, j, a, b[j]);
    }

    template <int N>
    static FPA_DEVICE void square(Limbs<2 * N> &product, const Limbs<N> &a)
    {
        clear(product);
        FPA_UNROLL
        for (int j = 0; j < N; j++) product[N + j] = add_multiple(product, j, a, a[j], j + 1);
        shift_up(product, 1);
        uint64_t step = 0;
        FPA_UNROLL
        for (int i = 0; i < 2 * N; i++) {
            step = (i % 2 == 0 ? uint64_t(a[i / 2]) * a[i / 2] : 0) + product[i] + (step >> 32);
            product[i] = uint32_t(step);
        }
    }
};

} // namespace fpa::study
