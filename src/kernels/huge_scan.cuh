// Joining what the tiles of an element found, between the two passes of a sum or a short division.
#pragma once

#include "huge_number.cuh"

namespace huge {

// One block replaces each of an element's states with its join with all before it. 0 is the join of none.
//
// `join(earlier, later)` takes a `later` that stands for one tile, and `join.doubled()` one that stands for twice as
// many as it does itself.
template <class Join>
FPA_DEVICE void scan(const sweep &launch, Join join)
{
    const uint32_t thread = ptx::thread_index();
    uint64_t *states = launch.states + uint64_t(ptx::block_index()) * launch.tiles;
    uint64_t *shared = shared_words();
    Join wide = join;
    uint32_t share = 1;
    for (; share * launch.scan_threads < launch.tiles; share *= 2) wide = wide.doubled();
    const uint32_t end = lesser((thread + 1) * share, launch.tiles);

    uint64_t value = 0;
    for (uint32_t i = thread * share; i < end; i++) value = join(value, states[i]);
    for (uint32_t distance = 1; distance < launch.scan_threads; distance *= 2) {
        shared[thread] = value;
        ptx::sync_block();
        if (thread >= distance) value = wide(shared[thread - distance], value);
        wide = wide.doubled();
        ptx::sync_block();
    }
    shared[thread] = value;
    ptx::sync_block();
    value = thread > 0 ? shared[thread - 1] : 0;
    for (uint32_t i = thread * share; i < end; i++) states[i] = value = join(value, states[i]);
}

} // namespace huge
