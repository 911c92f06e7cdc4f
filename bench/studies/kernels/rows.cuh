// The row-oriented method: a row is one carry chain of the low halves of its limb products, and one of the high halves.
#pragma once

#include "kernels/instructions.cuh"
#include "kernels/words.cuh"

namespace fpa::study {

// The sum of the halves that fall in the columns from First on, as many as `sum` has. With `Square`, only those above
// the diagonal. Returns the carries out of a sum that ends before the product does.
template <int First, bool Square, int Size, int N, class Digits>
FPA_DEVICE uint32_t sum_rows(Limbs<Size> &sum, const Limbs<N> &a, const Digits &b)
{
    constexpr bool CUT = First + Size < 2 * N;
    static_assert(!CUT || First + Size <= N, "every row reaches the end of a cut sum");
    uint32_t carries = 0;
    clear(sum);
    FPA_UNROLL
    for (int j = 0; j < N; j++) {
        const uint32_t digit = b[j];
        FPA_UNROLL
        for (int half = 0; half < 2; half++) {
            HalfChain chain;
            FPA_UNROLL
            for (int i = 0; i < N; i++) {
                const int at = i + j + half - First;
                if ((Square && i <= j) || at < 0 || at >= Size) continue;
                sum[at] = half == 0 ? chain.low(a[i], digit, sum[at]) : chain.high(a[i], digit, sum[at]);
            }
            if constexpr (CUT)
                carries = chain.finish(carries);
            else if (half == 0)
                sum[N + j - First] = chain.finish();
        }
    }
    return carries;
}

// Doubles such a sum and its carries, and adds the diagonal.
template <int First, int Size, int N>
FPA_DEVICE uint32_t complete_square(Limbs<Size> &sum, const Limbs<N> &a, uint32_t carries = 0)
{
    carries = shift_up(sum, 1, carries);
    ptx::Chain chain;
    FPA_UNROLL
    for (int i = 0; i < Size; i += 2) chain.multiply_add(sum[i], sum[i + 1], a[(First + i) / 2], a[(First + i) / 2]);
    return First + Size < 2 * N ? chain.finish(carries) : 0;
}

// x = (x + q m) / 2^32, for the q that makes it whole.
template <int N>
FPA_DEVICE void reduce_row(Limbs<N> &x, const Limbs<N> &m, uint32_t word)
{
    const uint32_t q = x[0] * word;
    HalfChain lows;
    FPA_UNROLL
    for (int i = 0; i < N; i++) x[i] = lows.low(m[i], q, x[i]);
    const uint32_t top = lows.finish();
    HalfChain highs;
    FPA_UNROLL
    for (int i = 0; i < N; i++) x[i] = highs.high(m[i], q, i + 1 < N ? x[i + 1] : top);
}

// x / R mod m. From 1024 bits up the loop stays a loop, since the whole would not fit the cache of instructions.
template <int N>
FPA_DEVICE void reduce_rows(Limbs<N> &x, const Limbs<N> &m, uint32_t word)
{
    if constexpr (N >= 32) {
        FPA_ROLLED
        for (int j = 0; j < N; j++) reduce_row(x, m, word);
    } else {
        FPA_UNROLL
        for (int j = 0; j < N; j++) reduce_row(x, m, word);
    }
}

struct Rows {
    template <int N>
    static FPA_DEVICE void multiply(Limbs<2 * N> &product, const Limbs<N> &a, const Limbs<N> &b)
    {
        sum_rows<0, false>(product, a, b);
    }

    template <int N>
    static FPA_DEVICE void square(Limbs<2 * N> &product, const Limbs<N> &a)
    {
        sum_rows<0, true>(product, a, a);
        complete_square<0>(product, a);
    }

    template <int N>
    static FPA_DEVICE void reduce(Limbs<N> &x, const Limbs<2 * N> &product, const Limbs<N> &m, uint32_t word)
    {
        take(x, product);
        reduce_rows(x, m, word);
        add_high_half(x, product, m);
    }
};

} // namespace fpa::study
