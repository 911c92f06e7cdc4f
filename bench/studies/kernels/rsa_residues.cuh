// Montgomery products in a residue number system, after Kawamura, Koike, Sano and Shimbo, as Harrison and Waldron lay
// them out: a thread holds a number's residues modulo one prime of each of two bases.
//
// R is the product of the first base. The multiple of m that makes a b divisible by it is found in that base and
// extended to the second; the quotient is found in the second and extended back. Values stay under 3 m.
#pragma once

#include "kernels/traditional.cuh"
#include "kernels/word_reductions.cuh"
#include "kernels/workloads.cuh"

namespace fpa::study {

FPA_TABLE uint32_t base_gaps[2][BASE_SIZE] = BASE_GAPS;

// A thread's prime of one base, and what takes numbers to it from the other base.
struct Channel : ByGap {
    uint32_t cofactors[BASE_SIZE]; // the other base's product, without each prime in turn
    uint32_t other_product;
    uint32_t weight; // 1 / (this base's product without this prime)

    FPA_DEVICE Channel(int base, uint32_t lane) : ByGap(base_gaps[base][lane]), other_product(1)
    {
        const auto other = [&](int j) { return reduce(0 - base_gaps[1 - base][j]); };
        FPA_UNROLL
        for (int j = 0; j < BASE_SIZE; j++) {
            cofactors[j] = other_product;
            other_product = multiply(other_product, other(j));
        }
        uint32_t later = 1;
        uint32_t own = 1;
        FPA_UNROLL
        for (int j = BASE_SIZE - 1; j >= 0; j--) {
            cofactors[j] = multiply(cofactors[j], later);
            later = multiply(later, other(j));
            if (j != int(lane)) own = multiply(own, 0 - base_gaps[base][j]);
        }
        weight = inverse(own);
    }

    FPA_DEVICE uint32_t negated(uint32_t x) const { return 0 - gap - x; }

    // By Fermat's little theorem.
    FPA_DEVICE uint32_t inverse(uint32_t x) const
    {
        uint32_t power = 1;
        FPA_ROLLED
        for (uint32_t exponent = negated(2); exponent != 0; exponent >>= 1, x = multiply(x, x))
            if (exponent & 1) power = multiply(power, x);
        return power;
    }

    FPA_DEVICE uint32_t residue(const uint32_t *limb, int count) const
    {
        uint32_t rest = 0;
        FPA_ROLLED
        for (int i = count - 1; i >= 0; i--) rest = reduce(join(rest, limb[i]));
        return rest;
    }

    // The sum of the terms times their cofactors is the number and k products of the base. k is the sum of each term
    // over its prime, rounded down; Kawamura takes 2^32 for each prime. From a start of 0 that k may be one short. From
    // a half it is exact, for a number under half the product.
    template <bool Summed>
    FPA_DEVICE uint32_t extended(const uint32_t *terms, uint32_t start) const
    {
        uint64_t estimate = start;
        uint64_t low = 0;
        uint64_t high = 0;
        FPA_UNROLL
        for (int j = 0; j < BASE_SIZE; j++) {
            const uint32_t term = terms[j];
            const uint64_t product = uint64_t(term) * cofactors[j];
            estimate += term;
            low = Summed ? low + uint32_t(product) : reduce(low + product);
            if constexpr (Summed) high += product >> 32;
        }
        return reduce((estimate >> 32) * negated(other_product) + high * gap + low);
    }
};

// The paper reduces each term of an extension. `Summed` adds up their halves, and reduces once.
template <int N, bool Summed>
class Residues : public Traits<N> {
    static constexpr int GROUP_WORDS = 2 * BASE_SIZE;

public:
    static_assert(N < BASE_SIZE, "a base holds many times the modulus");
    static constexpr int LANES = BASE_SIZE;
    static constexpr int THREADS = 288; // sixteen groups, and some threads that make a part of one more
    static constexpr int BLOCKS = 2;
    static constexpr int SHARED_WORDS = (THREADS / LANES + 1) * GROUP_WORDS;
    static constexpr int RESULT_WORDS = BASE_SIZE;
    static constexpr int RADIX_BITS = 0;

    struct Value {
        uint32_t first, second;
    };

    FPA_DEVICE explicit Residues(const Element<N> &e)
        : element(e), terms(ptx::shared_memory() + ptx::thread_index() / LANES * GROUP_WORDS), first(0, lane()),
          second(1, lane())
    {
        const Value modulus = load(INPUT_MODULUS);
        to_term = first.multiply(first.negated(first.inverse(modulus.first)), first.weight);
        m = modulus.second;
        over_radix = second.inverse(second.other_product);
    }

    FPA_DEVICE Value unit() const { return {1, 1}; }
    FPA_DEVICE Value load(input which) const
    {
        return {first.residue(element[which], N), second.residue(element[which], N)};
    }

    FPA_DEVICE Value multiply(Value a, Value b) const
    {
        const uint32_t q =
            second.extended<Summed>(share(0, first.multiply(first.multiply(a.first, b.first), to_term)), 0);
        const uint32_t sum = second.reduce(uint64_t(q) * m + second.multiply(a.second, b.second));
        const uint32_t x = second.multiply(sum, over_radix);
        return {first.extended<Summed>(share(1, second.multiply(x, second.weight)), TOP_BIT), x};
    }

    // The same sum as an extension's, in limbs. The last product left its terms.
    FPA_DEVICE void store(Value /*x*/) const
    {
        if (lane() != 0) return;
        Limbs<BASE_SIZE> sum = {};
        Limbs<BASE_SIZE> product = {1};
        uint64_t estimate = TOP_BIT;
        FPA_ROLLED
        for (int j = 0; j < BASE_SIZE; j++) {
            scale(sum, 0 - base_gaps[1][j]);
            add_multiple(sum, 0, product, terms[BASE_SIZE + j]);
            scale(product, 0 - base_gaps[1][j]);
            estimate += terms[BASE_SIZE + j];
        }
        scale(product, uint32_t(estimate >> 32));
        limbs::subtract(sum, product);
        FPA_UNROLL
        for (int i = 0; i < BASE_SIZE; i++) element.result[i] = sum[i];
    }

private:
    static FPA_DEVICE uint32_t lane() { return ptx::thread_index() % LANES; }

    static FPA_DEVICE void scale(Limbs<BASE_SIZE> &x, uint32_t factor)
    {
        Limbs<BASE_SIZE> product = {};
        add_multiple(product, 0, x, factor);
        take(x, product);
    }

    // Groups cross warps, so the block waits. Each base's wait also ends the reading of the other's terms.
    FPA_DEVICE const uint32_t *share(int base, uint32_t term) const
    {
        terms[base * BASE_SIZE + lane()] = term;
        ptx::sync_block();
        return terms + base * BASE_SIZE;
    }

    Element<N> element;
    uint32_t *terms;
    Channel first, second;
    uint32_t to_term;       // in the first base: -1 / m, times the weight
    uint32_t m, over_radix; // in the second
};

} // namespace fpa::study
