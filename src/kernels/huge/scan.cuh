// Prefix scans of remainders, for the short division of huge/short.cuh. The input is the remainder of each run of
// words, taken as if nothing lay above it. The output for a run is the remainder of all the words from the top down to
// its end. Runs are in order from the most significant, so "earlier" means higher. See
// docs/internals/huge-algorithms.md, "Short division".
#pragma once

#include "huge/number.cuh"
#include "slice/short.cuh"

namespace fpa::huge {

// The scan's operator: the remainder of two neighbouring runs, from that of each.
struct JoinRemainders {
    slice::WordDivisor divisor;
    uint64_t weight; // 2^(bits of the later run) mod divisor

    FPA_DEVICE uint64_t operator()(uint64_t earlier, uint64_t later) const
    {
        return divisor.multiply_add(earlier, weight, later);
    }

    // The operator for a later run of twice the length.
    FPA_DEVICE JoinRemainders doubled() const { return {divisor, (*this)(weight, 0)}; }
};

// The operator for a later run of `Quads` quads.
template <int Quads>
FPA_DEVICE JoinRemainders join_over(const sweep &launch)
{
    const slice::WordDivisor divisor = {launch.divisor.word, launch.divisor.reciprocal};
    return {divisor, slice::weight_of<Quads>(divisor)};
}

// An inclusive scan over a warp's lanes, whose runs have the length that `join` is for. The whole warp calls it.
class WarpScan {
public:
    FPA_DEVICE explicit WarpScan(JoinRemainders join)
    {
        FPA_UNROLL
        for (int level = 0; level < 5; level++) joins[level] = level == 0 ? join : joins[level - 1].doubled();
    }

    FPA_DEVICE uint64_t operator()(uint64_t rest) const
    {
        FPA_UNROLL
        for (int level = 0; level < 5; level++) {
            const uint64_t earlier = Group<32>::word_from(warp_lane() - (1 << level), rest);
            rest = joins[level](warp_lane() >= 1U << level ? earlier : 0, rest);
        }
        return rest;
    }

private:
    JoinRemainders joins[5];
};

// A tile's remainder in device memory. The shares of the scan's threads are interleaved, so that its accesses coalesce.
FPA_DEVICE uint64_t &remainder_of(const sweep &launch, uint32_t element, uint32_t tile)
{
    const uint32_t turn = tile & ptx::low_mask(launch.share_bits);
    return launch
        .remainders[((element << launch.share_bits) + turn) * launch.scan_threads + (tile >> launch.share_bits)];
}

// Calls `visit` on each remainder of this thread's share, in order. With `Kept`, what it returns replaces the
// remainder.
template <bool Kept, class Visit>
FPA_DEVICE void visit_share(const sweep &launch, Visit visit)
{
    constexpr uint32_t AT_ONCE = 8;
    const uint32_t first = ptx::thread_index() << launch.share_bits;
    const uint32_t count = lesser(1U << launch.share_bits, launch.tiles - lesser(first, launch.tiles));
    uint64_t *remainders = &remainder_of(launch, ptx::block_index(), first);
    for (uint32_t done = 0; done < count; done += AT_ONCE) {
        uint64_t loaded[AT_ONCE];
        FPA_UNROLL
        for (uint32_t k = 0; k < AT_ONCE; k++)
            loaded[k] = done + k < count ? remainders[(done + k) * launch.scan_threads] : 0;
        FPA_UNROLL
        for (uint32_t k = 0; k < AT_ONCE; k++) {
            if (done + k >= count) break;
            const uint64_t value = visit(loaded[k]);
            if (Kept) remainders[(done + k) * launch.scan_threads] = value;
        }
    }
}

// An inclusive scan of one element's remainders in place, by one block. Each thread joins its own share of the tiles,
// the block scans those totals in shared memory, and each thread goes through its share again from the total before it.
FPA_DEVICE void scan(const sweep &launch, JoinRemainders join)
{
    const uint32_t thread = ptx::thread_index();
    uint64_t *shared = shared_words();
    JoinRemainders wide = join;
    for (uint32_t i = 0; i < launch.share_bits; i++) wide = wide.doubled();

    uint64_t value = 0;
    const auto take = [&](uint64_t rest) { return value = join(value, rest); };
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

} // namespace fpa::huge
