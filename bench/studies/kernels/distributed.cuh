// Emmart's Distributed model: operand scanning by a group of threads, in which a square is a product like any other.
// The rows are the library's own, so this shows what its quicker squares and its choice of lanes are worth.
#pragma once

#include "kernels/workloads.cuh"
#include "modular/montgomery.cuh"

namespace fpa::study {

template <int N, int Lanes>
struct Distributed : OnLimbs<Layout<Lanes, N / Lanes>> {
    using W = Layout<Lanes, N / Lanes>;
    using Value = Integer<W>;
    static constexpr bool SQUARES = false;
    Modulus<W, N, MODULUS_ODD> m;

    FPA_DEVICE explicit Distributed(const Element<N> &element)
        : OnLimbs<W>(element), m{this->load(INPUT_MODULUS).part[0], *element[INPUT_NEGATED_INVERSE], nullptr}
    {
    }

    FPA_DEVICE Value multiply(Environment & /*env*/, const Value &a, const Value &b) const
    {
        return {integer::montgomery_product(a.part[0], b.part[0], m)};
    }
};

} // namespace fpa::study
