// Sums of huge integers, in two kernels that read each quad once and write it once, however far the carries run.
// Differences, products by a word and the last carries of a long product are the same kernels with other terms. See
// docs/internals/huge-algorithms.md, "Sums".
//
// In add_tiles a block adds one tile. A carry into the tile can change only the *run* of all-ones quads at its bottom
// and the quad above them, so the block stores everything else, and notes those and its carry state. finish_tiles then
// finds each tile's carry in, and stores the rest. An element of one tile needs only add_tiles.
#pragma once

#include "huge/number.cuh"

namespace fpa::huge {

// The carry out of a range of quads. PASSES means that they are all ones, so that it equals the carry in.
enum carry_state { PASSES, NO_CARRY, CARRY };

// The `Source` types. Indexing one gives the two terms to add at a quad, and IN is the carry into the element. If the
// carry out of the element is not IN, the result has overflowed, or for a difference is negative.
struct Sum {
    static constexpr carry_state IN = NO_CARRY;
    Reader a, b;

    FPA_DEVICE Sum(const sweep &launch, uint32_t element) : a(launch.a, element), b(launch.b, element) {}
    FPA_DEVICE Terms operator[](uint64_t i) const { return {a[i], b[i]}; }
};

// a - b, as a + ~b + 1.
struct Difference : Sum {
    static constexpr carry_state IN = CARRY;
    using Sum::Sum;

    FPA_DEVICE Terms operator[](uint64_t i) const
    {
        const Quad y = b[i];
        return {a[i], {{~y.word[0], ~y.word[1], ~y.word[2], ~y.word[3]}}};
    }
};

// a times the low 64 bits of b. Quad i takes the low 128 bits of a[i] * word and the high 64 of a[i - 1] * word. It
// thus reads a neighbour's quad, so the result must not be a.
struct Multiple {
    static constexpr carry_state IN = NO_CARRY;
    Reader a;
    uint64_t word;

    FPA_DEVICE Multiple(const sweep &launch, uint32_t element)
        : a(launch.a, element), word(low_half(Reader(launch.b, element)[0]))
    {
    }

    FPA_DEVICE Terms operator[](uint64_t i) const
    {
        uint32_t own[5];
        uint32_t below[5];
        const uint32_t lowest = limbs::multiply_by_word(own, a[i].word, word);
        limbs::multiply_by_word(below, a[i - 1].word, word);
        return {{{lowest, own[0], own[1], own[2]}}, {{below[3], below[4], 0, 0}}};
    }
};

// a plus the spills of join_pass (huge/pieces.cuh), which lie so far apart that a quad meets one at most.
struct Spilled {
    static constexpr carry_state IN = NO_CARRY;
    const sweep &launch;
    Reader a;
    const uint64_t *words;

    FPA_DEVICE Spilled(const sweep &its_launch, uint32_t element)
        : launch(its_launch), a(launch.a, element), words(launch.spills.words + element * launch.spills.count)
    {
    }

    FPA_DEVICE Terms operator[](uint64_t i) const
    {
        const uint64_t runs = ptx::multiply_high(4 * i + 3, launch.spills.reciprocal);
        const int at = int(uint32_t(runs) * launch.spills.spacing - 4 * uint32_t(i));
        const uint64_t spill = at >= -1 && runs - 1 < launch.spills.count ? words[runs - 1] : 0;
        Terms terms = {a[i], {}};
        FPA_UNROLL
        for (int k = 0; k < 4; k++) terms.second.word[k] = uint32_t(k == at ? spill : k == at + 1 ? spill >> 32 : 0);
        return terms;
    }
};

// Carry look-ahead for a row of 32 quads, from its two ballots and its carry in, as in Group::carries. Bit i of the
// result is the carry into lane i, and bit 32 the carry out of the row.
FPA_DEVICE uint64_t ripple(uint32_t generating, uint32_t propagating, uint32_t carry)
{
    return (2 * uint64_t(generating) + propagating + carry) ^ propagating;
}

// The carry state of the lanes in the mask `lanes` together, given each one's `own`: that of the highest that does not
// pass. The whole warp calls it, and each lane may have its own mask.
FPA_DEVICE carry_state leaving_lanes(uint32_t own, uint32_t lanes)
{
    const uint32_t carrying = ptx::ballot(own == CARRY) & lanes;
    const uint32_t stopping = ptx::ballot(own == NO_CARRY) & lanes;
    return carrying > stopping ? CARRY : stopping ? NO_CARRY : PASSES;
}

// The carry state of all the block's warps under this one, given each warp's `own`. The whole block calls it.
FPA_DEVICE carry_state from_lower_warps(carry_state own)
{
    const uint32_t warp = ptx::thread_index() / 32;
    uint32_t *shared = ptx::shared_memory();
    if (warp_lane() == 0) shared[warp] = own;
    ptx::sync_block();
    return leaving_lanes(shared[warp_lane() % HUGE_WARPS], ptx::low_mask(warp));
}

FPA_DEVICE uint8_t *states_of(const sweep &launch, uint32_t element)
{
    return launch.carries + element * CARRY_BYTES(launch.tiles);
}

template <class Source>
FPA_DEVICE void add_tiles(const sweep &launch)
{
    const Tile tile(launch, ptx::block_index());
    const Source source(launch, tile.element);
    Terms terms[ROWS];
    FPA_UNROLL
    for (int row = 0; row < ROWS; row++) terms[row] = source[tile.quad(row)];

    uint32_t generating[ROWS];
    uint32_t propagating[ROWS];
    uint32_t carry = 0;
    bool passes = true;
    FPA_UNROLL
    for (int row = 0; row < ROWS; row++) {
        generating[row] = ptx::ballot(limbs::add(terms[row].first.word, terms[row].second.word) != 0);
        propagating[row] = ptx::ballot(limbs::all_ones(terms[row].first.word));
        carry = uint32_t(ripple(generating[row], propagating[row], carry) >> 32);
        passes = passes && propagating[row] == ONES;
    }
    carry_state state = from_lower_warps(passes ? PASSES : carry ? CARRY : NO_CARRY);
    if (state == PASSES && tile.index == 0) state = Source::IN;

    const Writer r(launch.r, tile.element);
    FPA_UNROLL
    for (int row = 0; row < ROWS; row++) {
        const uint64_t carries = ripple(generating[row], propagating[row], state == CARRY);
        // The lanes that the tile's unknown carry in can reach: the rest of the run, and the quad above it.
        const uint32_t reached = state == PASSES ? propagating[row] ^ (propagating[row] + 1) : 0;
        Quad &sum = terms[row].first;
        limbs::add_words(sum.word, uint32_t(carries) >> warp_lane() & 1);
        if (!(reached >> warp_lane() & 1)) {
            r.put(tile.quad(row), sum);
        } else if (!(propagating[row] >> warp_lane() & 1)) {
            ptx::store_quad(launch.deferred[ptx::block_index()].quad, sum);
            launch.deferred[ptx::block_index()].run = Tile::offset(row);
        }
        if (propagating[row] != ONES) state = carries >> 32 ? CARRY : NO_CARRY;
    }

    if (ptx::thread_index() != HUGE_THREADS - 1) return;
    if (launch.tiles == 1) {
        if (state != Source::IN) raise_overflow(launch.r);
        return;
    }
    states_of(launch, tile.element)[tile.index] = uint8_t(state);
    if (state == PASSES) launch.deferred[ptx::block_index()].run = TILE_QUADS;
}

// The carry into tile `end`: the state of the highest tile under it that does not pass. An element's first tile never
// passes, so the result is PASSES only for end = 0. The whole warp calls it.
FPA_DEVICE carry_state look_back(const uint8_t *states, int end)
{
    carry_state found = PASSES;
    for (int top = (end + 15) / 16; found == PASSES && top > 0; top -= 32 * ROWS) {
        uint32_t highest = 0;
        FPA_UNROLL
        for (int k = 0; k < ROWS; k++) {
            const int i = top - (32 - int(warp_lane())) * ROWS + k;
            Quad quad = i >= 0 ? ptx::load_quad(reinterpret_cast<const uint32_t *>(states) + 4 * i) : Quad{};
            if (k == ROWS - 1) cut(quad, 8 * (end - 16 * i));
            for (const uint32_t word : quad.word) highest = word ? word : highest;
        }
        found = leaving_lanes(highest ? highest >> (31 - ptx::leading_zeros(highest)) / 8 * 8 : PASSES, ONES);
    }
    return found;
}

// One warp calls this, and lane k takes tile first + k, for k < FINISHED_TILES. It finds the tile's carry in, and
// stores the quad above its run. Returns twice the run's length, plus that carry.
template <class Source>
FPA_DEVICE uint32_t resolve_tiles(const sweep &launch, uint32_t element, uint32_t first)
{
    const uint32_t index = first + warp_lane();
    const bool exists = warp_lane() < FINISHED_TILES && index < launch.tiles;
    const deferred &rest = launch.deferred[element * launch.tiles + (exists ? index : 0)];
    const uint32_t own = exists ? states_of(launch, element)[index] : PASSES;
    const uint32_t run = exists && index > 0 ? rest.run : 0;
    const carry_state entering = look_back(states_of(launch, element), int(first));
    const carry_state nearer = leaving_lanes(own, ptx::low_mask(warp_lane()));
    const carry_state in = nearer == PASSES ? entering : nearer;
    if (!exists || index == 0) return 0;

    if (run < TILE_QUADS) {
        Quad after = ptx::load_quad(rest.quad);
        limbs::add_words(after.word, in == CARRY);
        Writer(launch.r, element).put(uint64_t(index) * TILE_QUADS + run, after);
    }
    if (index == launch.tiles - 1 && (own == PASSES ? in : carry_state(own)) != Source::IN) raise_overflow(launch.r);
    return 2 * run + (in == CARRY);
}

// A block takes FINISHED_TILES tiles of an element. Its first warp resolves them, and then all its threads store each
// run: as zeros if a carry came in, and otherwise as ones.
template <class Source>
FPA_DEVICE void finish_tiles(const sweep &launch)
{
    const uint32_t blocks = (launch.tiles + FINISHED_TILES - 1) / FINISHED_TILES;
    const uint32_t element = ptx::block_index() / blocks;
    const uint32_t first = ptx::block_index() % blocks * FINISHED_TILES;
    uint32_t *runs = ptx::shared_memory();
    if (ptx::thread_index() < 32) runs[warp_lane()] = resolve_tiles<Source>(launch, element, first);
    ptx::sync_block();

    const Writer r(launch.r, element);
    FPA_ROLLED
    for (uint32_t k = 0; k < FINISHED_TILES; k++) {
        const uint32_t run = runs[k];
        const uint32_t word = run % 2 ? 0 : ONES;
        for (uint32_t i = ptx::thread_index(); i < run / 2; i += HUGE_THREADS)
            r.put(uint64_t(first + k) * TILE_QUADS + i, {{word, word, word, word}});
    }
}

} // namespace fpa::huge
