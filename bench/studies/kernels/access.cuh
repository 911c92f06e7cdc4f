// The five ways of Emmart's chapter 5 to take a grid through long arrays, with or without a barrier after each step.
#pragma once

#include "warp/group.cuh"

#include "kernels/trial.h"

namespace fpa::study {

enum Pattern { THREAD_PER_WORD, GRID_STRIDE, BLOCK_STRIDE, WARP_STRIDE, GRID_STRIDE_QUADS };

template <Pattern Kind, bool Barrier>
struct Access {
    using Launch = access_launch;
    static constexpr int THREADS = ACCESS_THREADS;
    static constexpr int BLOCKS = ACCESS_BLOCKS;

    static FPA_DEVICE void run(const Launch &launch)
    {
        const uint32_t items = Kind == GRID_STRIDE_QUADS ? launch.words / 4 : launch.words;
        const uint32_t threads = launch.blocks * THREADS;
        const uint32_t thread = ptx::block_index() * THREADS + ptx::thread_index();
        const uint32_t steps = Kind == THREAD_PER_WORD ? 1 : (items - 1) / threads + 1;

        // So many neighbouring threads go through a piece of their own.
        const uint32_t team = Kind == BLOCK_STRIDE ? THREADS : Kind == WARP_STRIDE ? 32 : threads;
        uint32_t i = Kind == THREAD_PER_WORD ? thread : thread / team * team * steps + thread % team;
        FPA_ROLLED
        for (uint32_t step = 0; step < steps; step++, i += team) {
            if (i < items) combine(launch, i);
            if constexpr (Barrier) ptx::sync_block();
        }
    }

private:
    static FPA_DEVICE void combine(const Launch &launch, uint64_t i)
    {
        if constexpr (Kind == GRID_STRIDE_QUADS) {
            ptx::Quad a = ptx::load_quad(launch.a + 4 * i);
            const ptx::Quad b = ptx::load_quad(launch.b + 4 * i);
            FPA_UNROLL
            for (int k = 0; k < 4; k++) a.word[k] ^= b.word[k];
            ptx::store_quad(launch.c + 4 * i, a);
        } else {
            launch.c[i] = launch.a[i] ^ launch.b[i];
        }
    }
};

} // namespace fpa::study
