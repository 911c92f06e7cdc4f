// Joining what the tiles of an element found, between the two passes of a sum or a short division.
#pragma once

#include "huge_number.cuh"

namespace huge {

// States are laid out so that a scan's threads make whole transactions.
FPA_DEVICE uint64_t &state_of(const sweep &launch, uint32_t element, uint32_t tile)
{
    const uint32_t turn = tile & ptx::low_mask(launch.share_bits);
    return launch.states[((element << launch.share_bits) + turn) * launch.scan_threads + (tile >> launch.share_bits)];
}

// Calls `visit` on each state of this thread's share, in order, and stores what it returns if that is `Kept`.
template <bool Kept, class Visit>
FPA_DEVICE void visit_share(const sweep &launch, Visit visit)
{
    constexpr uint32_t AT_ONCE = 8;
    const uint32_t first = ptx::thread_index() << launch.share_bits;
    const uint32_t count = lesser(1U << launch.share_bits, launch.tiles - lesser(first, launch.tiles));
    uint64_t *states = &state_of(launch, ptx::block_index(), first);
    for (uint32_t done = 0; done < count; done += AT_ONCE) {
        uint64_t loaded[AT_ONCE];
        FPA_UNROLL
        for (uint32_t k = 0; k < AT_ONCE; k++)
            loaded[k] = done + k < count ? states[(done + k) * launch.scan_threads] : 0;
        FPA_UNROLL
        for (uint32_t k = 0; k < AT_ONCE; k++) {
            if (done + k >= count) break;
            const uint64_t value = visit(loaded[k]);
            if (Kept) states[(done + k) * launch.scan_threads] = value;
        }
    }
}

// One block replaces each of an element's states with its join with all before it. 0 is the join of none.
//
// `join(earlier, later)` takes a `later` that stands for one tile, and `join.doubled()` one that stands for twice as
// many as it does itself.
template <class Join>
FPA_DEVICE void scan(const sweep &launch, Join join)
{
    const uint32_t thread = ptx::thread_index();
    uint64_t *shared = shared_words();
    Join wide = join;
    for (uint32_t i = 0; i < launch.share_bits; i++) wide = wide.doubled();

    uint64_t value = 0;
    const auto take = [&](uint64_t state) { return value = join(value, state); };
    visit_share<false>(launch, take);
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
    visit_share<true>(launch, take);
}

} // namespace huge
