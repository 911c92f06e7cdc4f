// The integer operations that take time linear in the width: sums, products by a word, logic, shifts, comparisons and
// random numbers. Division by a word is in integer/short.cuh.
#pragma once

#include "abi/random.h"
#include "integer/integer.cuh"
#include "real/import.cuh"

namespace fpa::integer {

template <class W>
FPA_DEVICE Integer<W> set(Environment & /*env*/, const Integer<W> &a)
{
    return a;
}

template <class W>
FPA_DEVICE Integer<W, 2> add(Environment & /*env*/, Integer<W> a, const Integer<W> &b)
{
    const uint32_t carry = slice::add(a.part[0], b.part[0]);
    return {{a.part[0], from_word<W>(carry)}};
}

// a - b in two's complement, so that `fit` wraps a negative difference to any width. That raises OVERFLOWED.
template <class W>
FPA_DEVICE Integer<W, 2> sub(Environment &env, Integer<W> a, const Integer<W> &b)
{
    const uint32_t borrow = subtract(a, b);
    Integer<W, 2> r = resized<2>(a);
    slice::flip(r.part[1], 0 - borrow);
    env.flags |= borrow ? OVERFLOWED : 0;
    return r;
}

// a * word. Each lane's product is two limbs longer than its slice, and those two are added to the lane above.
template <class W>
FPA_DEVICE Integer<W, 2> mul_short(Environment & /*env*/, const Integer<W> &a, uint64_t word)
{
    using G = GroupOf<W>;
    constexpr int N = W::LIMBS;
    Slice<W> low;
    uint32_t sum[N + 1];
    low.limb[0] = limbs::multiply_by_word(sum, a.part[0].limb, word);
    FPA_UNROLL
    for (int i = 1; i < N; i++) low.limb[i] = sum[i - 1];

    uint64_t high = join(G::from_top(sum[N]), G::from_top(sum[N - 1]));
    if constexpr (W::LANES > 1)
        high += slice::ripple(low, limbs::add_words(low.limb, G::from_below(sum[N - 1]), G::from_below(sum[N])));
    return {{low, from_word<W>(high)}};
}

template <class W, class Operation>
FPA_DEVICE Integer<W> limb_by_limb(Integer<W> a, const Integer<W> &b, Operation operation)
{
    FPA_UNROLL
    for (int i = 0; i < W::LIMBS; i++) a.part[0].limb[i] = operation(a.part[0].limb[i], b.part[0].limb[i]);
    return a;
}

template <class W>
FPA_DEVICE Integer<W> bit_and(Environment & /*env*/, const Integer<W> &a, const Integer<W> &b)
{
    return limb_by_limb(a, b, [](uint32_t x, uint32_t y) { return x & y; });
}

template <class W>
FPA_DEVICE Integer<W> bit_ior(Environment & /*env*/, const Integer<W> &a, const Integer<W> &b)
{
    return limb_by_limb(a, b, [](uint32_t x, uint32_t y) { return x | y; });
}

template <class W>
FPA_DEVICE Integer<W> bit_xor(Environment & /*env*/, const Integer<W> &a, const Integer<W> &b)
{
    return limb_by_limb(a, b, [](uint32_t x, uint32_t y) { return x ^ y; });
}

// a * 2^bits, for a destination of one part. Every shift by BITS or more leaves nothing in that part, and overflows
// unless a is 0, so all are done as a shift by BITS.
template <class W>
FPA_DEVICE Integer<W, 2> shift_left(Environment & /*env*/, const Integer<W> &a, uint64_t bits)
{
    if (bits >= W::BITS) return {{{}, a.part[0]}};
    return shifted_left(a, int(bits));
}

// floor(a / 2^n), for any n.
template <class W>
FPA_DEVICE Integer<W> shift_right(Environment & /*env*/, const Integer<W> &a, Integer<W> n)
{
    const uint32_t bits = lesser<uint32_t>(low_limb(n.part[0]), W::BITS);
    if (GroupOf<W>::is_bottom()) n.part[0].limb[0] = 0;
    return {shifted_right(a.part[0], slice::is_zero(n.part[0]) ? int(bits) : W::BITS)};
}

// The position of a's lowest set bit, or `width` if a is 0.
template <class W>
FPA_DEVICE Integer<W> scan1(Environment & /*env*/, const Integer<W> &a, uint64_t width)
{
    return {from_word<W>(lesser(slice::trailing_zeros(a.part[0]), int(width)))};
}

template <class W>
FPA_DEVICE Integer<W> select(Environment & /*env*/, const Real<W> &condition, const Integer<W> &a, const Integer<W> &b)
{
    return choose(condition.kind != KIND_ZERO, a, b);
}

// Uniform in [0, 2^width), from the words of abi/random.h.
template <class W>
FPA_DEVICE Integer<W> urandom(Environment &env, uint64_t seed, uint64_t width)
{
    Integer<W> x;
    FPA_UNROLL
    for (int i = 0; i < W::LIMBS; i += 2) {
        const uint64_t word = random_word(seed, env.index, uint32_t(slice::offset<W>() + i) / 2);
        x.part[0].limb[i] = uint32_t(word);
        x.part[0].limb[i + 1] = uint32_t(word >> 32);
    }
    truncate(x, int(width));
    return x;
}

template <class W>
FPA_DEVICE int32_t cmp(Environment & /*env*/, const Integer<W> &a, const Integer<W> &b)
{
    const bool over = slice::exceeds(a.part[0], b.part[0]);
    return int32_t(over) - int32_t(slice::exceeds(b.part[0], a.part[0]));
}

template <class W>
FPA_DEVICE Real<W> less(Environment & /*env*/, const Integer<W> &a, const Integer<W> &b)
{
    return real::from_integer<W>(slice::exceeds(b.part[0], a.part[0]));
}

template <class W>
FPA_DEVICE Real<W> equal(Environment &env, const Integer<W> &a, const Integer<W> &b)
{
    return real::from_integer<W>(slice::is_zero(bit_xor(env, a, b).part[0]));
}

} // namespace fpa::integer
