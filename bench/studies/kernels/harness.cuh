// The loop over a trial's elements, around a body that computes one.
#pragma once

#include "modular/exponentiation.cuh"

#include "kernels/trial.h"

namespace fpa::study {

constexpr int BLOCK_THREADS = 128;

// An element whose inputs have N limbs.
template <int N>
struct Element {
    const uint32_t *record;
    uint32_t *result, *tables;
    uint32_t passes;

    FPA_DEVICE const uint32_t *operator[](input which) const { return record + which * N; }

    // This lane's slice of an input.
    template <class W>
    FPA_DEVICE Integer<W> load(input which) const
    {
        Integer<W> x;
        slice::load(x.part[0], (*this)[which] + slice::offset<W>());
        return x;
    }

    template <class W>
    FPA_DEVICE void store(const Integer<W> &x, int position = 0) const
    {
        slice::store(result + position * N + slice::offset<W>(), x.part[0]);
    }

    template <class W>
    FPA_DEVICE integer::TableRoom room() const
    {
        return {tables, (ptx::block_index() * BLOCK_THREADS + ptx::thread_index()) / W::LANES};
    }
};

// What a body or an engine need not say.
template <int N>
struct Traits {
    static constexpr int LIMBS = N;
    static constexpr int LANES = 1;
    static constexpr int THREADS = BLOCK_THREADS;
    static constexpr int BLOCKS = N <= 16 ? 4 : 2; // that must fit a processor, which limits the registers
    static constexpr int SHARED_WORDS = 0;
    static constexpr int TABLE_WORDS = 0;
    static constexpr int RESULT_WORDS = N;
    static constexpr int RADIX_BITS = 32 * N;
};

// All of a block's threads make the same number of turns, so a body may wait for the others.
template <class Body>
struct Trial : Body {
    using Launch = trial_launch;

    static FPA_DEVICE void run(const Launch &launch)
    {
        constexpr uint32_t GROUPS = Body::THREADS / Body::LANES;
        if (launch.count == 0) {
            *launch.shape = {Body::THREADS,      GROUPS,          Body::SHARED_WORDS, Body::TABLE_WORDS,
                             Body::RESULT_WORDS, Body::RADIX_BITS};
            return;
        }
        const uint32_t group = ptx::thread_index() / Body::LANES;
        FPA_ROLLED
        for (uint32_t first = ptx::block_index() * GROUPS; first < launch.count; first += launch.blocks * GROUPS) {
            const uint32_t i = first + group % GROUPS;
            const uint64_t place = group < GROUPS ? lesser(i, launch.count) : launch.count;
            Body::compute({launch.records + i % launch.distinct * (INPUTS * Body::LIMBS),
                           launch.results + place * Body::RESULT_WORDS, launch.tables, launch.passes});
        }
    }
};

} // namespace fpa::study
