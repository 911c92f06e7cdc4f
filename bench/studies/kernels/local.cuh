// Emmart's Two N plus Local model. Registers hold one factor and half the product. The other factor and the high half
// wait in local memory.
#pragma once

#include "kernels/rows.cuh"
#include "kernels/three_n.cuh"

namespace fpa::study {

template <int N>
struct TwoNLocal : OneLane<N, TwoNLocal<N>> {
    static constexpr int BLOCKS = N <= 32 ? 4 : 2;
    static constexpr int SHARED_WORDS = ParkedModulus<N>::SHARED_WORDS;
    ParkedModulus<N> modulus;

    FPA_DEVICE explicit TwoNLocal(const Element<N> &element) : OneLane<N, TwoNLocal>(element), modulus(element) {}

    template <bool Square>
    FPA_DEVICE void product(Limbs<N> &x, const Limbs<N> &a, const Limbs<N> &b) const
    {
        // An index that the compiler cannot know keeps an array out of registers. This one is 0, since m is odd.
        uint32_t local[2 * N + 1];
        volatile uint32_t *high = local + (~modulus.word & 1);
        volatile uint32_t *factor = high + N;
        if constexpr (!Square) park(factor, b);
        sum_half<N, Square>(x, a, factor);
        park(high, x);
        const uint32_t carries = sum_half<0, Square>(x, a, factor);

        Limbs<N> m;
        modulus.get(m);
        reduce_rows(x, m, modulus.word);
        const uint32_t carry = limbs::add_words(x, carries);
        ptx::Chain chain;
        FPA_UNROLL
        for (int i = 0; i < N; i++) x[i] = chain.add(x[i], high[i]);
        subtract_if(chain.finish(carry), x, m);
    }

private:
    template <int First, bool Square>
    static FPA_DEVICE uint32_t sum_half(Limbs<N> &x, const Limbs<N> &a, const volatile uint32_t *factor)
    {
        if constexpr (Square)
            return complete_square<First>(x, a, sum_rows<First, true>(x, a, a));
        else
            return sum_rows<First, false>(x, a, factor);
    }

    static FPA_DEVICE void park(volatile uint32_t *place, const Limbs<N> &x)
    {
        FPA_UNROLL
        for (int i = 0; i < N; i++) place[i] = x[i];
    }
};

} // namespace fpa::study
