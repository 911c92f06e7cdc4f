// Linear-time arithmetic on unsigned integers of one working width: sums, comparisons, shifts, bit counts, loads and
// stores. A group holds such a number as consecutive slices, the least significant in lane 0 (warp/group.cuh).
//
// These rules hold in all of slice/. The whole warp calls each function. A scalar argument or result is the same in all
// of a group's lanes, unless the function says that it is "the bottom lane's" or "the top lane's". B is 2^32.
#pragma once

#include "warp/limbs.cuh"

namespace fpa {

// This lane's limbs of a number. As an argument or a result it stands for the whole number, which the group holds.
template <class W>
struct Slice {
    uint32_t limb[W::LIMBS];

    FPA_DEVICE uint32_t &top() { return limb[W::LIMBS - 1]; }
    FPA_DEVICE uint32_t top() const { return limb[W::LIMBS - 1]; }
};

// A number and its *guard*: one more limb, under the lowest. Only the bottom lane's `guard` counts. An error
// "in the guard" is in units of that limb's last bit.
template <class W>
struct Guarded {
    Slice<W> limbs;
    uint32_t guard;
};

template <class W>
using GroupOf = Group<W::LANES>;

namespace slice {

// The position of this lane's limb 0 in the number.
template <class W>
FPA_DEVICE int offset()
{
    return int(GroupOf<W>::lane()) * W::LIMBS;
}

// This lane's slice, to and from memory that is aligned to a quad.
template <class W>
FPA_DEVICE void load(Slice<W> &x, const uint32_t *address)
{
    FPA_UNROLL
    for (int i = 0; i < W::LIMBS; i += 4) {
        const ptx::Quad quad = ptx::load_quad(address + i);
        FPA_UNROLL
        for (int k = 0; k < 4; k++)
            if (i + k < W::LIMBS) x.limb[i + k] = quad.word[k];
    }
}

template <class W>
FPA_DEVICE void store(uint32_t *address, const Slice<W> &x)
{
    FPA_UNROLL
    for (int i = 0; i < W::LIMBS; i += 4) {
        ptx::Quad quad = {};
        FPA_UNROLL
        for (int k = 0; k < 4; k++)
            if (i + k < W::LIMBS) quad.word[k] = x.limb[i + k];
        ptx::store_quad(address + i, quad);
    }
}

// The words from one lane's slice to the next in shared memory. An odd number of quads avoids bank conflicts.
template <class W>
constexpr int PITCH = (W::LIMBS + 3) / 4 * 4 | 4;

// Whether the layout has shared memory for a slice in each lane.
template <class W>
constexpr bool HAS_LANE_SCRATCH = W::SCRATCH >= 32 * PITCH<W>;

// This lane's room for a slice in the warp's shared memory.
template <class W>
FPA_DEVICE uint32_t *lane_scratch()
{
    return warp_scratch<W, 32 * PITCH<W>>() + warp_lane() * PITCH<W>;
}

template <class W>
FPA_DEVICE Slice<W> select(bool first, const Slice<W> &x, const Slice<W> &y)
{
    Slice<W> chosen;
    FPA_UNROLL
    for (int i = 0; i < W::LIMBS; i++) chosen.limb[i] = ptx::select(first, x.limb[i], y.limb[i]);
    return chosen;
}

template <class W>
FPA_DEVICE void mask(Slice<W> &x, uint32_t bits)
{
    FPA_UNROLL
    for (int i = 0; i < W::LIMBS; i++) x.limb[i] &= bits;
}

template <class W>
FPA_DEVICE void flip(Slice<W> &x, uint32_t bits)
{
    FPA_UNROLL
    for (int i = 0; i < W::LIMBS; i++) x.limb[i] ^= bits;
}

template <class W>
FPA_DEVICE void flip(Guarded<W> &x, uint32_t bits)
{
    flip(x.limbs, bits);
    x.guard ^= bits;
}

template <class W>
FPA_DEVICE bool is_zero(const Slice<W> &x)
{
    return !GroupOf<W>::any(limbs::any_bits(x.limb) != 0);
}

// Propagates carries between lanes, after each has added within its own slice and got this `carry` out, of 0 or 1.
// Returns the carry out of the whole number.
template <class W>
FPA_DEVICE uint32_t ripple(Slice<W> &x, uint32_t carry)
{
    if constexpr (W::LANES == 1) return carry;
    const Carries carries = GroupOf<W>::carries(carry != 0, limbs::all_ones(x.limb));
    limbs::add_words(x.limb, carries.in);
    return carries.out;
}

// x += y. Returns the carry out.
template <class W>
FPA_DEVICE uint32_t add(Slice<W> &x, const Slice<W> &y)
{
    return ripple(x, limbs::add(x.limb, y.limb));
}

// x += y + carry, with their guards.
template <class W>
FPA_DEVICE void add(Guarded<W> &x, const Guarded<W> &y, uint32_t carry = 0)
{
    const uint32_t bottom = GroupOf<W>::is_bottom() ? ONES : 0;
    ptx::Chain chain(carry & bottom);
    x.guard = chain.add(x.guard & bottom, y.guard & bottom);
    ripple(x.limbs, limbs::add(x.limbs.limb, y.limbs.limb, chain));
}

// x += the bottom lane's word. Returns the carry out.
template <class W>
FPA_DEVICE uint32_t add_word(Slice<W> &x, uint32_t word)
{
    return ripple(x, limbs::add_words(x.limb, GroupOf<W>::is_bottom() ? word : 0));
}

// x -= y + the bottom lane's borrow, of 0 or 1. Returns the borrow out.
template <class W>
FPA_DEVICE uint32_t subtract(Slice<W> &x, const Slice<W> &y, uint32_t borrow = 0)
{
    using G = GroupOf<W>;
    const uint32_t own = limbs::subtract(x.limb, y.limb, 0, ptx::BorrowChain(G::is_bottom() ? borrow : 0));
    if constexpr (W::LANES == 1) return own & 1;
    const Carries borrows = G::carries(own != 0, limbs::any_bits(x.limb) == 0);
    limbs::subtract(x.limb, Slice<W>{{borrows.in}}.limb);
    return borrows.out;
}

// Whether x > y. The highest lane in which they differ decides, so comparing two ballots as integers gives the answer.
template <class W>
FPA_DEVICE bool exceeds(const Slice<W> &x, const Slice<W> &y)
{
    if constexpr (W::LANES == 1) return limbs::exceeds(x.limb, y.limb);
    return GroupOf<W>::ballot(limbs::exceeds(x.limb, y.limb)) > GroupOf<W>::ballot(limbs::exceeds(y.limb, x.limb));
}

// Shifts x right by under 32 bits, bringing in the low bits of the top lane's `above`. Returns, in the bottom lane, the
// bits that were shifted out, at the top of a limb.
template <class W>
FPA_DEVICE uint32_t shift_right(Slice<W> &x, uint32_t bits, uint32_t above = 0)
{
    const uint32_t under = ptx::funnel_right(0, x.limb[0], bits);
    const uint32_t next = GroupOf<W>::from_above(x.limb[0], above);
    FPA_UNROLL
    for (int i = 0; i < W::LIMBS; i++)
        x.limb[i] = ptx::funnel_right(x.limb[i], i + 1 < W::LIMBS ? x.limb[i + 1] : next, bits);
    return under;
}

// Shifts x left by under 32 bits, bringing in the high bits of the bottom lane's `under`.
template <class W>
FPA_DEVICE void shift_left(Slice<W> &x, uint32_t bits, uint32_t under = 0)
{
    const uint32_t previous = GroupOf<W>::from_below(x.top(), under);
    FPA_UNROLL
    for (int i = W::LIMBS - 1; i >= 0; i--) x.limb[i] = ptx::funnel_left(i ? x.limb[i - 1] : previous, x.limb[i], bits);
}

// Moves limb (i + count) mod WIDTH of the number to position i. A long number in one lane goes through shared memory,
// if the layout has that, since moves would take twice its registers.
template <class W>
FPA_DEVICE void rotate_down(Slice<W> &x, uint32_t count)
{
    const uint32_t within = count % W::LIMBS;
    if constexpr (W::LANES == 1 && W::LIMBS > 32 && HAS_LANE_SCRATCH<W>) {
        store(lane_scratch<W>(), x);
        const uint32_t *from = lane_scratch<W>() + within;
        FPA_UNROLL
        for (int i = 0; i < W::LIMBS; i++) x.limb[i] = (within < uint32_t(W::LIMBS - i) ? from : from - W::LIMBS)[i];
    } else {
        const uint32_t source = GroupOf<W>::lane() + count / W::LIMBS;
        limbs::rotate_down(x.limb, within);
        FPA_UNROLL
        for (int i = 0; i < W::LIMBS; i++) x.limb[i] = GroupOf<W>::from(source + (i + within >= W::LIMBS), x.limb[i]);
    }
}

// Shifts x left by `count` limbs, from 1 to WIDTH, bringing in the bottom lane's `under` and then zeros.
template <class W>
FPA_DEVICE void shift_left_limbs(Slice<W> &x, int count, uint32_t under)
{
    const uint32_t entering = GroupOf<W>::from_bottom(under);
    const int staying = W::WIDTH - count - offset<W>();
    FPA_UNROLL
    for (int i = 0; i < W::LIMBS; i++) x.limb[i] = i < staying ? x.limb[i] : 0;
    if (GroupOf<W>::is_top()) x.top() = entering; // from there it comes round to just under the rest
    rotate_down(x, W::WIDTH - count);
}

// What a shift pushed out: its highest limb, and whether any bit under that was set.
struct Spill {
    uint32_t limb;
    bool sticky;
};

// Shifts x right by `count` limbs, which may be more than WIDTH.
template <class W>
FPA_DEVICE Spill shift_right_limbs(Slice<W> &x, uint32_t count)
{
    using G = GroupOf<W>;
    const int moved = int(lesser<uint32_t>(count, W::WIDTH));
    rotate_down(x, moved);

    const bool top_spills = count >= 1 && count <= W::WIDTH;
    const uint32_t top = G::from_top(x.top());
    if (top_spills && G::is_top()) x.top() = 0;
    const int staying = W::WIDTH - moved - offset<W>();
    uint32_t lost = 0;
    FPA_UNROLL
    for (int i = 0; i < W::LIMBS; i++) {
        lost |= i < staying ? 0 : x.limb[i];
        x.limb[i] = i < staying ? x.limb[i] : 0;
    }
    return {top_spills ? top : 0, G::any(lost != 0)};
}

// WIDTH for zero.
template <class W>
FPA_DEVICE uint32_t leading_zero_limbs(const Slice<W> &x)
{
    using G = GroupOf<W>;
    uint32_t used = 0;
    FPA_UNROLL
    for (int i = 0; i < W::LIMBS; i++) used = x.limb[i] ? offset<W>() + i + 1 : used;
    return W::WIDTH - G::from(31 - ptx::leading_zeros(G::ballot(used != 0)), used);
}

// Shifts x left by its count of leading zero limbs, guard included, and returns that count. If all its limbs are zero,
// the count is WIDTH and the guard becomes the top limb.
template <class W>
FPA_DEVICE uint32_t drop_zero_limbs(Guarded<W> &x)
{
    using G = GroupOf<W>;
    const uint32_t count = leading_zero_limbs(x.limbs);
    const uint32_t entering = G::from_bottom(x.guard);
    if (count > 0) {
        if (G::is_top()) x.limbs.top() = entering; // from there it comes round to just under the rest
        x.guard = 0;
    }
    rotate_down(x.limbs, W::WIDTH - count);
    return count;
}

// 0 for zero.
template <class W>
FPA_DEVICE int bit_length(const Slice<W> &x)
{
    using G = GroupOf<W>;
    uint32_t highest = 0;
    int used = 1;
    FPA_UNROLL
    for (int i = 0; i < W::LIMBS; i++) {
        used = x.limb[i] ? offset<W>() + i + 1 : used;
        highest = x.limb[i] ? x.limb[i] : highest;
    }
    return int(G::from(31 - ptx::leading_zeros(G::ballot(highest != 0)), 32 * used - ptx::leading_zeros(highest)));
}

// BITS for zero.
template <class W>
FPA_DEVICE int trailing_zeros(const Slice<W> &x)
{
    using G = GroupOf<W>;
    uint32_t lowest = 0;
    int position = W::WIDTH - 1;
    FPA_UNROLL
    for (int i = W::LIMBS - 1; i >= 0; i--) {
        position = x.limb[i] ? offset<W>() + i : position;
        lowest = x.limb[i] ? x.limb[i] : lowest;
    }
    return int(G::from(ptx::trailing_zeros(G::ballot(lowest != 0)), 32 * position + ptx::trailing_zeros(lowest)));
}

// Converts x to a layout V of as many lanes and another width, aligned at the top: low limbs are dropped, or zeros
// added under them. It goes through the warp's shared memory.
template <class V, class W>
FPA_DEVICE Slice<V> resize(const Slice<W> &x)
{
    static_assert(V::LANES == W::LANES && (V::LIMBS | W::LIMBS) % 4 == 0, "whole quads stay within their group");
    constexpr int KEPT = V::WIDTH < W::WIDTH ? V::WIDTH : W::WIDTH;
    uint32_t *end = warp_scratch<W, 32 / W::LANES * KEPT>() + (warp_lane() / W::LANES + 1) * KEPT;
    FPA_UNROLL
    for (int i = 0; i < W::LIMBS; i += 4) {
        const int from_top = W::WIDTH - offset<W>() - i;
        if (from_top <= KEPT)
            ptx::store_quad(end - from_top, {{x.limb[i], x.limb[i + 1], x.limb[i + 2], x.limb[i + 3]}});
    }
    ptx::sync_warp();
    Slice<V> resized;
    FPA_UNROLL
    for (int i = 0; i < V::LIMBS; i += 4) {
        const int from_top = V::WIDTH - offset<V>() - i;
        const ptx::Quad quad = from_top <= KEPT ? ptx::load_quad(end - from_top) : ptx::Quad{};
        FPA_UNROLL
        for (int k = 0; k < 4; k++) resized.limb[i + k] = quad.word[k];
    }
    ptx::sync_warp();
    return resized;
}

} // namespace slice

} // namespace fpa
