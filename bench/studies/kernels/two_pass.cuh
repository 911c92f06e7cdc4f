// The two-pass method of Emmart, Luitjens, Weems and Woolley, on products of 16-bit halves. Those of a low and a high
// half straddle two limbs, so they are summed first and moved up together. Then the rest are added where they fall.
#pragma once

#include "kernels/instructions.cuh"
#include "kernels/words.cuh"

namespace fpa::study {

struct TwoPass {
    template <int N>
    static FPA_DEVICE void multiply(Limbs<2 * N> &product, const Limbs<N> &a, const Limbs<N> &b)
    {
        sum_halves<false>(product, a, b);
    }

    template <int N>
    static FPA_DEVICE void square(Limbs<2 * N> &product, const Limbs<N> &a)
    {
        sum_halves<true>(product, a, a);
        shift_up(product, 1);
        HalfChain chain;
        FPA_UNROLL
        for (int i = 0; i < 2 * N; i++) {
            const uint32_t digit = i % 2 == 0 ? low(a[i / 2]) : high(a[i / 2]);
            product[i] = chain.low(digit, digit, product[i]);
        }
    }

    // The running value is x + 2^16 u. Each step divides it by 2^16, and so the two change roles.
    template <int N>
    static FPA_DEVICE void reduce(Limbs<N> &x, const Limbs<2 * N> &product, const Limbs<N> &m, uint32_t word)
    {
        Limbs<N> u = {};
        take(x, product);
        FPA_UNROLL
        for (int j = 0; j < N; j++) {
            reduce_half(x, u, m, word);
            reduce_half(u, x, m, word);
        }
        shift_up(u, 16);
        limbs::add(x, u);
        add_high_half(x, product, m);
    }

private:
    static FPA_DEVICE uint32_t low(uint32_t x) { return x & 0xffff; }
    static FPA_DEVICE uint32_t high(uint32_t x) { return x >> 16; }

    // Adds a digit times one half of each of a's limbs from `first` to `end`, with limb 0 at `at`.
    template <bool High, int Size, int N>
    static FPA_DEVICE HalfChain add_row(Limbs<Size> &sum, int at, const Limbs<N> &a, uint32_t digit, int first,
                                        int end = N, HalfChain chain = HalfChain())
    {
        FPA_UNROLL
        for (int i = 0; i < N; i++)
            if (i >= first && i < end) sum[at + i] = chain.low(High ? high(a[i]) : low(a[i]), digit, sum[at + i]);
        return chain;
    }

    // With `Square`, only the products of a half with a lower one.
    template <bool Square, int N>
    static FPA_DEVICE void sum_halves(Limbs<2 * N> &sum, const Limbs<N> &a, const Limbs<N> &b)
    {
        clear(sum);
        FPA_UNROLL
        for (int j = 0; j < N; j++) {
            sum[N + j] = add_row<false>(sum, j, a, high(b[j]), Square ? j + 1 : 0).finish();
            sum[N + j] = add_row<true>(sum, j, a, low(b[j]), Square ? j : 0).finish(sum[N + j]);
        }
        shift_up(sum, 16);

        // The limbs above a row are no longer zero. Its carries join the next top product, which has room for them.
        uint32_t carries = 0;
        FPA_UNROLL
        for (int j = 0; j < N; j++) {
            const int first = Square ? j + 1 : 0;
            carries = add_row<false>(sum, j, a, low(b[j]), first).finish(carries);
            const uint32_t top = (first < N ? high(a[N - 1]) * high(b[j]) : 0) + carries;
            HalfChain chain = add_row<true>(sum, j + 1, a, high(b[j]), first, N - 1);
            sum[N + j] = chain.add(top, sum[N + j]);
            carries = chain.finish();
        }
    }

    template <int N>
    static FPA_DEVICE void reduce_half(Limbs<N> &x, Limbs<N> &u, const Limbs<N> &m, uint32_t word)
    {
        const uint32_t q = low(x[0] * word);
        const uint32_t top = add_row<false>(x, 0, m, q, 0).finish();
        HalfChain chain;
        u[0] = chain.add(high(m[0]) * q + high(x[0]), u[0]);
        add_row<true>(u, 0, m, q, 1, N, chain);
        FPA_UNROLL
        for (int i = 0; i < N; i++) x[i] = i + 1 < N ? x[i + 1] : top;
    }
};

} // namespace fpa::study
