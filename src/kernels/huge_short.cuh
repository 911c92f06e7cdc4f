// Division of huge integers by one word. One pass finds each tile's remainder, a scan finds the remainder that each
// starts from, and a second pass divides. A tile has one warp, and tiles are counted from the top.
//
// Remainders between lanes are those of the unmoved dividend modulo the moved divisor, which is a multiple of the true.
#pragma once

#include "huge_scan.cuh"
#include "slice_short.cuh"

namespace huge {

// A warp takes its tile in rounds, with a slice for each lane. The lowest lane has the highest.
constexpr int SLICE_QUADS = 4;
constexpr int ROUND_QUADS = 32 * SLICE_QUADS;
using ShortLayout = Layout<1, 4 * SLICE_QUADS>;

struct JoinRemainders {
    slice::WordDivisor divisor;
    uint64_t weight; // of the place above `later`

    FPA_DEVICE uint64_t operator()(uint64_t earlier, uint64_t later) const
    {
        return divisor.multiply_add(earlier, weight, later);
    }

    FPA_DEVICE JoinRemainders doubled() const { return {divisor, (*this)(weight, 0)}; }
};

template <int Quads>
FPA_DEVICE JoinRemainders join_over(const sweep &launch)
{
    const slice::WordDivisor divisor = {launch.divisor.word, launch.divisor.reciprocal};
    return {divisor, slice::weight_of<Quads>(divisor)};
}

FPA_DEVICE uint64_t word_of_lane(uint32_t lane, uint64_t word)
{
    return slice::word_from<Layout<32, 4>>(lane, word);
}

// The join of this lane's remainder with those of the lanes before it.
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
            const uint64_t earlier = word_of_lane(warp_lane() - (1 << level), rest);
            rest = joins[level](warp_lane() >= 1U << level ? earlier : 0, rest);
        }
        return rest;
    }

private:
    JoinRemainders joins[5];
};

// Calls `visit(slice, index of its first quad)` for each round of a tile that holds some of a.
template <class Visit>
FPA_DEVICE void visit_slices(const sweep &launch, Tile tile, Visit visit)
{
    const Reader a(launch.a, tile.element);
    const uint64_t bottom = uint64_t(launch.tiles - 1 - tile.index) * TILE_QUADS;
    const uint64_t quads = lesser<uint64_t>(quads_of(launch.a.bits) - bottom, TILE_QUADS);
    FPA_ROLLED
    for (int round = int(quads - 1) / ROUND_QUADS; round >= 0; round--) {
        const uint64_t first = bottom + uint32_t(round) * ROUND_QUADS + (31 - warp_lane()) * SLICE_QUADS;
        Slice<ShortLayout> x;
        FPA_UNROLL
        for (int q = 0; q < SLICE_QUADS; q++) {
            const Quad quad = a[first + q];
            FPA_UNROLL
            for (int k = 0; k < 4; k++) x.limb[4 * q + k] = quad.word[k];
        }
        visit(x, first);
    }
}

FPA_DEVICE void find_remainders(const sweep &launch)
{
    const Tile tile(launch, warp_of_grid());
    if (tile.element >= launch.count) return;
    const JoinRemainders next_round = join_over<ROUND_QUADS>(launch);
    uint64_t rest = 0;
    visit_slices(launch, tile, [&](const Slice<ShortLayout> &x, uint64_t /*first*/) {
        rest = next_round(rest, slice::slice_remainder(x, 0, next_round.divisor));
    });
    rest = WarpScan(join_over<SLICE_QUADS>(launch))(rest);
    if (warp_lane() == 31) launch.states[warp_of_grid()] = rest;
}

// The true remainder, moved up as the divisor is.
FPA_DEVICE uint64_t moved_remainder(const sweep &launch, uint64_t rest)
{
    const slice::WordDivisor divisor = {launch.divisor.word, launch.divisor.reciprocal};
    uint64_t high = rest >> 1 >> (63 - launch.divisor.zeros);
    divisor.step(high, rest << launch.divisor.zeros);
    return high;
}

// Also stores the remainder in b, which is one quad.
FPA_DEVICE void scan_remainders(const sweep &launch)
{
    scan(launch, join_over<TILE_QUADS>(launch));
    ptx::sync_block();
    if (ptx::thread_index() != 0) return;
    const uint64_t rest = launch.states[uint64_t(ptx::block_index() + 1) * launch.tiles - 1];
    Writer(launch.b, ptx::block_index()).put(0, make_quad(0, moved_remainder(launch, rest) >> launch.divisor.zeros));
}

// It stores the quotient as far as a's width.
FPA_DEVICE void divide_tiles(const sweep &launch)
{
    const Tile tile(launch, warp_of_grid());
    if (tile.element >= launch.count) return;
    const slice::WordDivisor divisor = {launch.divisor.word, launch.divisor.reciprocal};
    const WarpScan scan_warp(join_over<SLICE_QUADS>(launch));
    const Writer r(launch.r, tile.element);
    uint64_t entering = tile.index > 0 ? launch.states[warp_of_grid() - 1] : 0;
    visit_slices(launch, tile, [&](Slice<ShortLayout> x, uint64_t first) {
        const uint64_t leaving = scan_warp(slice::slice_remainder(x, warp_lane() == 0 ? entering : 0, divisor));
        const uint64_t previous = word_of_lane(warp_lane() - 1, leaving);
        const uint64_t rest = moved_remainder(launch, warp_lane() == 0 ? entering : previous);
        entering = previous; // lane 0 has that of lane 31
        const uint64_t top = slice::move_up(x, launch.divisor.zeros);
        slice::divide_slice(x, rest | top, divisor);
        FPA_UNROLL
        for (int q = 0; q < SLICE_QUADS; q++)
            r.put(first + q, {{x.limb[4 * q], x.limb[4 * q + 1], x.limb[4 * q + 2], x.limb[4 * q + 3]}});
    });
}

} // namespace huge
