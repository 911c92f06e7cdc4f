// Groups: the 1, 2, 4, 8, 16 or 32 neighbouring lanes that hold one number.
//
// A warp's groups stay in step. Every function here is called by the whole warp, so a branch around one must be
// taken by the whole warp, as `somewhere` arranges, and must leave the groups that did not need it as they were.
// That keeps the masks constant, and lets all 32 lanes work on one group's product.
#pragma once

#include "abi/protocol.h"
#include "warp/ptx.cuh"

// A kernel's working width, and how it works.
template <int Lanes, int Limbs, method Method = METHOD_EXACT, access Access = ACCESS_ROW, int Scratch = 0>
struct Layout {
    static_assert(Limbs >= 4 && Limbs % (Lanes == 1 ? 2 : 4) == 0, "a slice is whole quads, or pairs in one lane");
    static constexpr int LANES = Lanes;
    static constexpr int LIMBS = Limbs; // in each lane
    static constexpr int WIDTH = Lanes * Limbs;
    static constexpr int BITS = 32 * WIDTH;
    static constexpr bool KARATSUBA = Method == METHOD_KARATSUBA;
    static constexpr method METHOD = KARATSUBA ? METHOD_TRUNCATED : Method;
    static constexpr access ACCESS = Access;
    static constexpr bool STAGED = Access == ACCESS_STAGED;
    static constexpr int SCRATCH = Scratch; // words of shared memory for each warp
};

constexpr uint32_t ONES = 0xffffffff;
constexpr uint32_t TOP_BIT = 0x80000000;

template <class T>
FPA_DEVICE T lesser(T a, T b)
{
    return a < b ? a : b;
}

template <class T>
FPA_DEVICE T greater(T a, T b)
{
    return a < b ? b : a;
}

FPA_DEVICE uint64_t join(uint32_t high, uint32_t low)
{
    return uint64_t(high) << 32 | low;
}

FPA_DEVICE uint32_t warp_lane()
{
    return ptx::thread_index() % 32;
}

// The warp's shared memory, of which the caller needs `Words`. Whoever used it last has ended with sync_warp.
template <class W, int Words>
FPA_DEVICE uint32_t *warp_scratch()
{
    static_assert(Words <= W::SCRATCH, "the plan gives this kernel too little shared memory");
    return ptx::shared_memory() + ptx::thread_index() / 32 * W::SCRATCH;
}

struct Carries {
    uint32_t in;  // to this lane's slice
    uint32_t out; // of the whole number
};

template <int Lanes>
struct Group {
    static FPA_DEVICE uint32_t lane() { return ptx::thread_index() % Lanes; }
    static FPA_DEVICE bool is_bottom() { return lane() == 0; }
    static FPA_DEVICE bool is_top() { return lane() == Lanes - 1; }

    // Whether to take a branch that this lane needs. Groups of one lane have no need to stay in step.
    static FPA_DEVICE bool somewhere(bool needed)
    {
        if constexpr (Lanes == 1) return needed;
        return ptx::any(needed);
    }

    // The largest of the groups' values, as a count of steps that they can take together.
    static FPA_DEVICE uint32_t most(uint32_t value)
    {
        FPA_UNROLL
        for (int distance = Lanes; Lanes > 1 && distance < 32; distance *= 2)
            value = greater(value, ptx::shuffle(value, warp_lane() ^ distance, 32));
        return value;
    }

    // Bit i is lane i's vote.
    static FPA_DEVICE uint32_t ballot(bool vote)
    {
        if constexpr (Lanes == 1) return vote;
        return ptx::ballot(vote) >> (warp_lane() - lane()) & ptx::low_mask(Lanes);
    }

    static FPA_DEVICE bool any(bool vote)
    {
        if constexpr (Lanes == 1) return vote;
        return (ptx::ballot(vote) & ptx::low_mask(Lanes) << (warp_lane() - lane())) != 0;
    }

    // The value of lane `source` mod Lanes.
    static FPA_DEVICE uint32_t from(uint32_t source, uint32_t value)
    {
        if constexpr (Lanes == 1) return value;
        return ptx::shuffle(value, source, Lanes);
    }

    static FPA_DEVICE uint64_t word_from(uint32_t source, uint64_t word)
    {
        return join(from(source, uint32_t(word >> 32)), from(source, uint32_t(word)));
    }

    static FPA_DEVICE uint32_t from_top(uint32_t value) { return from(Lanes - 1, value); }
    static FPA_DEVICE uint32_t from_bottom(uint32_t value) { return from(0, value); }

    // A neighbour's value, or `beyond` where there is no neighbour.
    static FPA_DEVICE uint32_t from_below(uint32_t value, uint32_t beyond = 0)
    {
        const uint32_t got = from(lane() - 1, value);
        return is_bottom() ? beyond : got;
    }

    static FPA_DEVICE uint32_t from_above(uint32_t value, uint32_t beyond = 0)
    {
        const uint32_t got = from(lane() + 1, value);
        return is_top() ? beyond : got;
    }

    // A lane *generates* if its slice overflowed, and *propagates* if its slice is all ones. One that may receive a
    // carry never does both. Adding the two ballots makes the adder ripple each carry through the run of propagating
    // lanes above it.
    static FPA_DEVICE Carries carries(bool generates, bool propagates)
    {
        const uint32_t generating = ballot(generates);
        const uint32_t propagating = ballot(propagates);
        const uint64_t rippled = 2 * uint64_t(generating) + propagating;
        return {(uint32_t(rippled) ^ propagating) >> lane() & 1, uint32_t(rippled >> Lanes) & 1};
    }
};
