// Multiplying and dividing by one 64-bit word, in time O(LIMBS + log LANES). Division uses a precomputed reciprocal
// within each lane, and a parallel scan of remainders across lanes. See docs/internals/algorithms.md,
// "A 64-bit operand".
#pragma once

#include "slice/slice.cuh"

namespace fpa::slice {

// The top WIDTH limbs of a * word, and the limb under them, whose last bit is also set if any bit under it is.
template <class W>
FPA_DEVICE Guarded<W> multiply_by_word(const Slice<W> &a, uint64_t word)
{
    using G = GroupOf<W>;
    constexpr int N = W::LIMBS;
    uint32_t sum[N + 1];
    const uint32_t lowest = limbs::multiply_by_word(sum, a.limb, word);

    // Each lane's product is two limbs longer than its slice, and its lowest two belong to the lane below.
    Guarded<W> p;
    FPA_UNROLL
    for (int i = 0; i < N; i++) p.limbs.limb[i] = sum[i + 1];
    p.guard = sum[0] | (lowest != 0);
    if constexpr (W::LANES > 1) {
        const uint32_t arrived[2] = {G::from_above(lowest), G::from_above(sum[0])};
        ptx::Chain chain;
        p.limbs.limb[N - 2] = chain.add(p.limbs.limb[N - 2], arrived[0]);
        p.limbs.limb[N - 1] = chain.add(p.limbs.limb[N - 1], arrived[1]);
        ripple(p.limbs, chain.finish());
    }
    return p;
}

// A normalised divisor, whose top bit is set, and its reciprocal floor((2^128 - 1) / word) - 2^64. The members work
// within one lane.
struct WordDivisor {
    uint64_t word, reciprocal;

    // Returns (rest 2^64 + next) / word, for rest < word, and leaves the remainder in `rest`. The estimate from the
    // reciprocal is at most one too large or one too small (Moeller and Granlund, 2011).
    FPA_DEVICE uint64_t step(uint64_t &rest, uint64_t next) const
    {
        const uint64_t fraction = reciprocal * rest + next;
        uint64_t digit = ptx::multiply_high(reciprocal, rest) + rest + (fraction < next) + 1;
        rest = next - digit * word;
        const bool too_large = rest > fraction;
        digit -= too_large;
        rest += too_large ? word : 0;
        const bool too_small = rest >= word;
        rest -= too_small ? word : 0;
        return digit + too_small;
    }

    // 2^128 mod word.
    FPA_DEVICE uint64_t two_words() const
    {
        const uint64_t rest = 0 - reciprocal * word;
        return rest == word ? 0 : rest;
    }

    // (a * b + c) mod word, for a under word.
    FPA_DEVICE uint64_t multiply_add(uint64_t a, uint64_t b, uint64_t c) const
    {
        const uint64_t low = a * b + c;
        uint64_t rest = ptx::multiply_high(a, b) + (low < c);
        step(rest, low);
        return rest;
    }
};

// That reciprocal, within one lane. A double gives it from below, to within 2^17. The remainder's quotient, also from
// below, leaves it at most one short.
FPA_DEVICE uint64_t word_reciprocal(uint64_t word)
{
    const double inverse = ptx::reciprocal(double(word));
    uint64_t reciprocal = uint64_t(greater(inverse * (0x1p128 - 0x1p78) - 0x1p64, 0.0));
    const auto high = [&] { return ~(word + ptx::multiply_high(reciprocal, word)); }; // of the remainder
    const auto low = [&] { return ~(reciprocal * word); };
    reciprocal += uint64_t((double(high()) * 0x1p64 + double(low())) * inverse * (1 - 0x1p-40));
    return reciprocal + (high() != 0 || low() >= word);
}

// Shifts x left by under 64 bits, a count that the whole warp shares unless its groups have one lane. Returns the bits
// that left the top of this lane's slice.
template <class W>
FPA_DEVICE uint64_t move_up(Slice<W> &x, uint64_t bits)
{
    constexpr int N = W::LIMBS;
    const uint64_t leaving = join(x.limb[N - 1], x.limb[N - 2]) >> 1 >> (63 - bits);
    if (bits >= 32) {
        const uint32_t previous = GroupOf<W>::from_below(x.top());
        FPA_UNROLL
        for (int i = N - 1; i >= 0; i--) x.limb[i] = i > 0 ? x.limb[i - 1] : previous;
    }
    shift_left(x, uint32_t(bits));
    return leaving;
}

// Replaces this lane's slice with its limbs of the quotient, where `rest` is the remainder of everything above it.
// Returns the remainder after the slice. Lanes do not communicate.
template <class W>
FPA_DEVICE uint64_t divide_slice(Slice<W> &x, uint64_t rest, WordDivisor divisor)
{
    FPA_UNROLL
    for (int i = W::LIMBS - 2; i >= 0; i -= 2) {
        const uint64_t digit = divisor.step(rest, join(x.limb[i + 1], x.limb[i]));
        x.limb[i] = uint32_t(digit);
        x.limb[i + 1] = uint32_t(digit >> 32);
    }
    return rest;
}

// What divide_slice returns, for a third of the work. Two words stay congruent to the slice so far: each step moves
// them up by a word, and puts back what leaves as its product with 2^128 mod divisor.
template <class W>
FPA_DEVICE uint64_t slice_remainder(const Slice<W> &x, uint64_t rest, WordDivisor divisor)
{
    const uint64_t wrap = divisor.two_words();
    uint64_t high = rest;
    uint64_t low = join(x.limb[W::LIMBS - 1], x.limb[W::LIMBS - 2]);
    FPA_UNROLL
    for (int i = W::LIMBS - 4; i >= 0; i -= 2) {
        uint32_t sum[4];
        limbs::multiply<0, 2>(sum, {uint32_t(high), uint32_t(high >> 32)}, {uint32_t(wrap), uint32_t(wrap >> 32)});
        const uint32_t carry = limbs::add(sum, {x.limb[i], x.limb[i + 1], uint32_t(low), uint32_t(low >> 32)});
        high = join(sum[3], sum[2]) - (carry ? divisor.word : 0);
        low = join(sum[1], sum[0]);
    }
    high -= high >= divisor.word ? divisor.word : 0;
    divisor.step(high, low);
    return high;
}

// 2^(128 Quads) mod divisor.
template <int Quads>
FPA_DEVICE uint64_t weight_of(WordDivisor divisor)
{
    if constexpr (Quads == 1) {
        return divisor.two_words();
    } else {
        const uint64_t root = weight_of<Quads / 2>(divisor);
        const uint64_t square = divisor.multiply_add(root, root, 0);
        return Quads % 2 ? divisor.multiply_add(square, divisor.two_words(), 0) : square;
    }
}

// Returns the `rest` that this lane must pass to divide_slice. `first` is the top lane's.
//
// Each lane finds its slice's remainder as if nothing lay above it. Two neighbouring runs of slices combine as
// r_upper * weight + r_lower, where the weight is 2^(bits of the lower run) mod divisor. So a scan finds them all in
// log LANES steps.
template <class W>
FPA_DEVICE uint64_t remainder_from_above(const Slice<W> &x, uint64_t first, WordDivisor divisor)
{
    using G = GroupOf<W>;
    uint64_t rest = slice_remainder(x, G::is_top() ? first : 0, divisor);
    uint64_t weight = weight_of<W::LIMBS / 4>(divisor);
    FPA_UNROLL
    for (uint32_t distance = 1; distance < W::LANES - 1; distance *= 2) { // no lane needs the bottom one's
        const uint64_t upper = G::word_from(G::lane() + distance, rest);
        rest = divisor.multiply_add(G::lane() + distance < W::LANES ? upper : 0, weight, rest);
        weight = divisor.multiply_add(weight, weight, 0);
    }
    const uint64_t above = G::word_from(G::lane() + 1, rest);
    return G::is_top() ? first : above;
}

// (a + next / B) B^2 / divisor, where a's top 64 bits are under the divisor and `next` is the bottom lane's. The guard
// is a tail: its top bit is the next bit of the quotient, and its last says whether any later bit is set.
template <class W>
FPA_DEVICE Guarded<W> divide_by_word(const Slice<W> &a, uint32_t next, WordDivisor divisor)
{
    using G = GroupOf<W>;
    constexpr int N = W::LIMBS;
    Guarded<W> q;
    q.limbs.limb[0] = G::from_below(a.limb[N - 2], 0);
    q.limbs.limb[1] = G::from_below(a.limb[N - 1], next);
    FPA_UNROLL
    for (int i = 2; i < N; i++) q.limbs.limb[i] = a.limb[i - 2];

    uint64_t rest = join(a.limb[N - 1], a.limb[N - 2]);
    if constexpr (W::LANES > 1) rest = remainder_from_above(q.limbs, rest, divisor);
    rest = divide_slice(q.limbs, rest, divisor);
    const uint64_t other = divisor.word - rest;
    q.guard = (rest >= other ? TOP_BIT : 0) | (rest != 0 && rest != other);
    return q;
}

} // namespace fpa::slice
