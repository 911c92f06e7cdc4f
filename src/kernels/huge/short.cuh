// Division of huge integers by one 64-bit word, in three kernels. find_remainders finds each tile's own remainder,
// scan_remainders turns those into the remainder at the end of each tile, and divide_tiles divides. A warp takes one
// tile, and tiles are counted from the most significant. See docs/internals/huge-algorithms.md, "Short division".
//
// launch.divisor.word is the divisor shifted left until its top bit is set. The scans work on the unshifted dividend
// modulo that word, which is a multiple of the divisor, and moved_remainder converts their results.
#pragma once

#include "huge/scan.cuh"

namespace fpa::huge {

// A warp takes its tile in *rounds*, from the top, with a slice for each lane. Lane 0 has the most significant slice,
// which is the reverse of a group's order.
constexpr int ROUND_QUADS = 32 * SHORT_SLICE_QUADS;
using ShortLayout = Layout<1, 4 * SHORT_SLICE_QUADS>;

FPA_DEVICE Tile tile_of_warp(const sweep &launch)
{
    return {launch, ptx::block_index() * HUGE_WARPS + ptx::thread_index() / 32};
}

// The warp's shared memory for one round. Quads pass through it, so that accesses to device memory coalesce although
// each lane needs consecutive ones. A quad of padding follows each slice.
struct Stage {
    uint32_t *words = ptx::shared_memory() + ptx::thread_index() / 32 * SHORT_STAGE_WORDS;

    FPA_DEVICE uint32_t *quad(uint32_t i) const { return words + 4 * (i + i / SHORT_SLICE_QUADS); }
    FPA_DEVICE uint32_t *own_slice() const { return quad((31 - warp_lane()) * SHORT_SLICE_QUADS); }
};

// Calls `visit(slice, index of the round's first quad)` for each round of a tile that holds some of a.
template <class Visit>
FPA_DEVICE void visit_slices(const sweep &launch, Tile tile, Visit visit)
{
    const Reader a(launch.a, tile.element);
    const uint64_t bottom = uint64_t(launch.tiles - 1 - tile.index) * TILE_QUADS;
    const uint64_t quads = lesser<uint64_t>(quads_of(launch.a.bits) - bottom, TILE_QUADS);
    FPA_ROLLED
    for (int round = int(quads - 1) / ROUND_QUADS; round >= 0; round--) {
        const uint64_t first = bottom + uint32_t(round) * ROUND_QUADS;
        Quad loaded[SHORT_SLICE_QUADS];
        FPA_UNROLL
        for (int q = 0; q < SHORT_SLICE_QUADS; q++) loaded[q] = a[first + 32 * q + warp_lane()];
        ptx::sync_warp();
        FPA_UNROLL
        for (int q = 0; q < SHORT_SLICE_QUADS; q++) ptx::store_quad(Stage().quad(32 * q + warp_lane()), loaded[q]);
        ptx::sync_warp();
        Slice<ShortLayout> x;
        slice::load(x, Stage().own_slice());
        visit(x, first);
    }
}

// Each lane joins its slices of all the rounds by Horner's rule, so one scan of the warp gives the tile's remainder.
FPA_DEVICE void find_remainders(const sweep &launch)
{
    const Tile tile = tile_of_warp(launch);
    if (tile.element >= launch.count) return;
    const JoinRemainders next_round = join_over<ROUND_QUADS>(launch);
    uint64_t rest = 0;
    visit_slices(launch, tile, [&](const Slice<ShortLayout> &x, uint64_t /*first*/) {
        rest = next_round(rest, slice::slice_remainder(x, 0, next_round.divisor));
    });
    rest = WarpScan(join_over<SHORT_SLICE_QUADS>(launch))(rest);
    if (warp_lane() == 31) remainder_of(launch, tile.element, tile.index) = rest;
}

// Converts a remainder of the scans to the true remainder, shifted left as the divisor is.
FPA_DEVICE uint64_t moved_remainder(const sweep &launch, uint64_t rest)
{
    const slice::WordDivisor divisor = {launch.divisor.word, launch.divisor.reciprocal};
    uint64_t high = rest >> 1 >> (63 - launch.divisor.zeros);
    divisor.step(high, rest << launch.divisor.zeros);
    return high;
}

// One block for each element. It also stores the element's true remainder in b, which is one quad.
FPA_DEVICE void scan_remainders(const sweep &launch)
{
    scan(launch, join_over<TILE_QUADS>(launch));
    ptx::sync_block();
    if (ptx::thread_index() != 0) return;
    const uint64_t rest = remainder_of(launch, ptx::block_index(), launch.tiles - 1);
    Writer(launch.b, ptx::block_index()).put(0, make_quad(0, moved_remainder(launch, rest) >> launch.divisor.zeros));
}

// Stores the quotient in r, as far as a's width. Each round scans its lanes' remainders, from the one that enters it,
// and then each lane divides its own slice.
FPA_DEVICE void divide_tiles(const sweep &launch)
{
    const Tile tile = tile_of_warp(launch);
    if (tile.element >= launch.count) return;
    const slice::WordDivisor divisor = {launch.divisor.word, launch.divisor.reciprocal};
    const WarpScan scan_warp(join_over<SHORT_SLICE_QUADS>(launch));
    const Writer r(launch.r, tile.element);
    uint64_t entering = tile.index > 0 ? remainder_of(launch, tile.element, tile.index - 1) : 0;
    visit_slices(launch, tile, [&](Slice<ShortLayout> x, uint64_t first) {
        const uint64_t leaving = scan_warp(slice::slice_remainder(x, warp_lane() == 0 ? entering : 0, divisor));
        const uint64_t previous = Group<32>::word_from(warp_lane() - 1, leaving);
        const uint64_t rest = moved_remainder(launch, warp_lane() == 0 ? entering : previous);
        entering = previous; // lane 0 has that of lane 31
        const uint64_t top = slice::move_up(x, launch.divisor.zeros);
        slice::divide_slice(x, rest | top, divisor);
        slice::store(Stage().own_slice(), x);
        ptx::sync_warp();
        FPA_UNROLL
        for (int q = 0; q < SHORT_SLICE_QUADS; q++)
            r.put(first + 32 * q + warp_lane(), ptx::load_quad(Stage().quad(32 * q + warp_lane())));
    });
}

} // namespace fpa::huge
