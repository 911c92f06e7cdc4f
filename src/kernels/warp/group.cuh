// Layouts, and communication within a *group*: the 1, 2, 4, 8, 16 or 32 neighbouring lanes that hold one number. Each
// lane holds a *slice* of consecutive 32-bit limbs, and lane 0, the *bottom* lane, has the least significant.
//
// A warp's groups never diverge. Every shuffle and ballot names all 32 lanes, so the whole warp must call each function
// of Group. A branch around such a call must therefore be taken by the whole warp, as `somewhere` arranges, and must
// leave the groups that did not need it as they were. That keeps the masks constant, and lets all 32 lanes work on one
// group's product on the tensor cores. Groups of one lane never communicate, and may diverge.
#pragma once

#include "abi/protocol.h"
#include "warp/ptx.cuh"

namespace fpa {

// The compile-time shape of a kernel's numbers, which is the parameter W of nearly every template. The host's planner
// (gpu/jit/plan.c) chooses it. A number has `Lanes` slices of `Limbs` limbs, and those WIDTH limbs, or BITS bits, are
// the *working width*. `Method` says how products are made, and `Access` how arrays are addressed (abi/protocol.h).
template <int Lanes, int Limbs, method Method = METHOD_EXACT, access Access = ACCESS_ROW, int Scratch = 0>
struct Layout {
    static_assert(Limbs > 0 && Limbs % (Lanes == 1 ? 2 : 4) == 0, "a slice is whole quads, or pairs in one lane");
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

// Returns the warp's shared memory, and asserts that it has the `Words` that the caller needs. All users share that
// memory, so each must end with sync_warp.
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

    // Whether any lane of the warp needs a branch, which all must then take. A group of one lane answers for itself.
    static FPA_DEVICE bool somewhere(bool needed)
    {
        if constexpr (Lanes == 1) return needed;
        return ptx::any(needed);
    }

    // The maximum of `value` over the warp's groups, for a loop count that they must share. `value` is the same in all
    // of a group's lanes. A group of one lane gets its own value.
    static FPA_DEVICE uint32_t most(uint32_t value)
    {
        FPA_UNROLL
        for (int distance = Lanes; Lanes > 1 && distance < 32; distance *= 2)
            value = greater(value, ptx::shuffle(value, warp_lane() ^ distance, 32));
        return value;
    }

    // Bit i is the vote of this group's lane i.
    static FPA_DEVICE uint32_t ballot(bool vote)
    {
        if constexpr (Lanes == 1) return vote;
        return ptx::ballot(vote) >> (warp_lane() - lane()) & ptx::low_mask(Lanes);
    }

    // Whether any lane of this group votes.
    static FPA_DEVICE bool any(bool vote)
    {
        if constexpr (Lanes == 1) return vote;
        return (ptx::ballot(vote) & ptx::low_mask(Lanes) << (warp_lane() - lane())) != 0;
    }

    // The `value` of this group's lane `source` mod Lanes.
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

    // The `value` of the next lower lane, or of the next higher. The lane at the end of the group gets its own
    // `beyond`.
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

    // Carry look-ahead across the group, after each lane has added its own slices.
    //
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

} // namespace fpa
