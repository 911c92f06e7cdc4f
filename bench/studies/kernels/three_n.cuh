// A thread for each number, with a whole product and then its reduction. An *arithmetic* supplies both:
//
//   multiply(product, a, b)
//   square(product, a)
//   reduce(x, product, m, word)    x = product / R mod m, and under R; word is -1 / m mod 2^32
#pragma once

#include "kernels/words.cuh"
#include "kernels/workloads.cuh"

namespace fpa::study {

template <bool Square, class Arithmetic, int N>
FPA_DEVICE void whole_product(Limbs<2 * N> &product, const Limbs<N> &a, const Limbs<N> &b)
{
    if constexpr (Square)
        Arithmetic::square(product, a);
    else
        Arithmetic::multiply(product, a, b);
}

// The two functions of an engine, from its product<Square>(x, a, b).
template <int N, class Engine>
struct OneLane : OnLimbs<Layout<1, N>> {
    using Value = Integer<Layout<1, N>>;
    using OnLimbs<Layout<1, N>>::OnLimbs;

    FPA_DEVICE Value multiply(Environment & /*env*/, const Value &a, const Value &b) const { return of<false>(a, b); }
    FPA_DEVICE Value square(Environment & /*env*/, const Value &a) const { return of<true>(a, a); }

private:
    template <bool Square>
    FPA_DEVICE Value of(const Value &a, const Value &b) const
    {
        Value x;
        static_cast<const Engine *>(this)->template product<Square>(x.part[0].limb, a.part[0].limb, b.part[0].limb);
        return x;
    }
};

// A modulus that stays in registers.
template <int N>
struct HeldModulus {
    static constexpr int SHARED_WORDS = 0;
    Limbs<N> limb;
    uint32_t word;

    FPA_DEVICE explicit HeldModulus(const Element<N> &element) : word(*element[INPUT_NEGATED_INVERSE])
    {
        take(limb, element[INPUT_MODULUS]);
    }

    FPA_DEVICE void get(Limbs<N> &m) const { take(m, limb); }
};

// One that waits in shared memory, and takes the registers of a factor once that has been used.
template <int N>
struct ParkedModulus {
    static constexpr int SHARED_WORDS = N * BLOCK_THREADS;
    volatile uint32_t *first;
    uint32_t word;

    FPA_DEVICE explicit ParkedModulus(const Element<N> &element)
        : first(ptx::shared_memory() + ptx::thread_index()), word(*element[INPUT_NEGATED_INVERSE])
    {
        FPA_UNROLL
        for (int i = 0; i < N; i++) first[i * BLOCK_THREADS] = element[INPUT_MODULUS][i];
    }

    FPA_DEVICE void get(Limbs<N> &m) const
    {
        FPA_UNROLL
        for (int i = 0; i < N; i++) m[i] = first[i * BLOCK_THREADS];
    }
};

template <int N, class Arithmetic, class M = HeldModulus<N>>
struct Separated : OneLane<N, Separated<N, Arithmetic, M>> {
    static constexpr int SHARED_WORDS = M::SHARED_WORDS;
    M modulus;

    FPA_DEVICE explicit Separated(const Element<N> &element) : OneLane<N, Separated>(element), modulus(element) {}

    template <bool Square>
    FPA_DEVICE void product(Limbs<N> &x, const Limbs<N> &a, const Limbs<N> &b) const
    {
        Limbs<2 * N> whole;
        whole_product<Square, Arithmetic>(whole, a, b);
        Limbs<N> m;
        modulus.get(m);
        Arithmetic::reduce(x, whole, m, modulus.word);
    }
};

// Emmart's Three N model, in which a value and a product are all that registers hold.
template <int N, class Arithmetic>
using ThreeN = Separated<N, Arithmetic, ParkedModulus<N>>;

} // namespace fpa::study
