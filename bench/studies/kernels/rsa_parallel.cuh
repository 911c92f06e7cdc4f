// Harrison and Waldron's parallel method: a thread for each limb. In each of a Montgomery product's three products a
// thread makes one row, and the rows are added in a tree through shared memory, with ever more threads idle.
#pragma once

#include "kernels/traditional.cuh"
#include "kernels/workloads.cuh"

namespace fpa::study {

template <int N>
class Parallel : public Traits<N> {
    // A group's shared memory is a factor, and a box for each pair of threads. Odd distances spread them over the
    // banks.
    static constexpr int BOX = N + N / 2 + 1;
    static constexpr int GROUP_WORDS = N + N / 2 * BOX;

public:
    static_assert(N <= 32, "a group is within a warp");
    static constexpr int LANES = N;
    static constexpr int SHARED_WORDS = GROUP_WORDS * (BLOCK_THREADS / N);
    using Value = uint32_t;

    FPA_DEVICE explicit Parallel(const Element<N> &e)
        : element(e), factor(ptx::shared_memory() + ptx::thread_index() / N * GROUP_WORDS), m(load(INPUT_MODULUS)),
          inverse(load(INPUT_NEGATED_INVERSE))
    {
    }

    FPA_DEVICE Value load(input which) const { return element[which][lane()]; }
    FPA_DEVICE void store(Value x) const { element.result[lane()] = x; }
    FPA_DEVICE Value unit() const { return lane() == 0; }

    FPA_DEVICE Value multiply(Value a, Value b) const
    {
        factor[lane()] = a;
        Limbs<2 * N> sum;
        times_factor(sum, b);
        set_factor(sum);
        Limbs<2 * N> multiple;
        times_factor(multiple, inverse);
        set_factor(multiple);
        times_factor(multiple, m);
        if (lane() == 0) {
            const uint32_t carry = limbs::add(sum, multiple);
            Limbs<N> x;
            take<N>(x, sum);
            subtract_if(carry, x, element.template load<Layout<1, N>>(INPUT_MODULUS).part[0].limb);
            set_factor(x);
        }
        ptx::sync_warp();
        return factor[lane()];
    }

private:
    static FPA_DEVICE uint32_t lane() { return Group<N>::lane(); }

    // To the first thread's low limbs.
    template <int Size>
    FPA_DEVICE void set_factor(const Limbs<Size> &x) const
    {
        if (lane() != 0) return;
        FPA_UNROLL
        for (int i = 0; i < N; i++) factor[i] = x[i];
    }

    // The first thread gets the product of the factor and the threads' digits.
    FPA_DEVICE void times_factor(Limbs<2 * N> &sum, uint32_t digit) const
    {
        ptx::sync_warp();
        Limbs<N> row;
        take(row, factor);
        clear(sum);
        sum[N] = add_multiple(sum, 0, row, digit);
        gather<1>(sum);
    }

    // Each sum is that of `Span` rows.
    template <int Span>
    FPA_DEVICE void gather(Limbs<2 * N> &sum) const
    {
        uint32_t *box = factor + N + lane() / (2 * Span) * Span * BOX;
        if (lane() % (2 * Span) == Span) {
            FPA_UNROLL
            for (int i = 0; i < N + Span; i++) box[i] = sum[i];
        }
        ptx::sync_warp();
        if (lane() % (2 * Span) == 0) {
            ptx::Chain chain;
            FPA_UNROLL
            for (int i = 0; i < N + Span; i++) sum[Span + i] = chain.add(sum[Span + i], box[i]);
        }
        ptx::sync_warp();
        if constexpr (2 * Span < N) gather<2 * Span>(sum);
    }

    Element<N> element;
    uint32_t *factor;
    uint32_t m, inverse;
};

} // namespace fpa::study
