// The kernels of mpa_mod_init, which compute a modulus's record (abi/protocol.h). The modulus may be a secret prime, so
// no branch or address depends on it, not even on its length. See docs/internals/integer-algorithms.md, "Secrets".
#pragma once

#include "integer/gcd.cuh"
#include "modular/modular.cuh"
#include "slice/product.cuh"

namespace fpa::integer {

// Whether m is odd, even or zero, as an enum parity. The answer is public.
template <class W>
FPA_DEVICE int32_t parity(Environment & /*env*/, const Integer<W> &m)
{
    const uint32_t parity = ptx::select((low_limb(m.part[0]) & 1) != 0, PARITY_ODD, PARITY_EVEN);
    return int32_t(ptx::reveal(ptx::select(slice::is_zero(m.part[0]), PARITY_ZERO, parity)));
}

// The length of x in bits. Unlike slice::bit_length, it shuffles from no lane that depends on x.
template <class W>
FPA_DEVICE uint32_t secret_length(const Slice<W> &x)
{
    uint32_t length = 0;
    FPA_UNROLL
    for (int i = 0; i < W::LIMBS; i++)
        length = ptx::select(x.limb[i] != 0, 32 * (slice::offset<W>() + i + 1) - ptx::leading_zeros(x.limb[i]), length);
    FPA_UNROLL
    for (int distance = 1; distance < W::LANES; distance *= 2) {
        const uint32_t other = GroupOf<W>::from(GroupOf<W>::lane() ^ distance, length);
        length = ptx::select(other > length, other, length);
    }
    return length;
}

// Shifts x left by a limb, bringing in the bottom lane's `entering`. Returns the limb that leaves the top.
template <class W>
FPA_DEVICE uint32_t push_limb(Slice<W> &x, uint32_t entering)
{
    const uint32_t leaving = GroupOf<W>::from_top(x.top());
    const uint32_t below = GroupOf<W>::from_below(x.top(), entering);
    FPA_UNROLL
    for (int i = W::LIMBS - 1; i >= 0; i--) x.limb[i] = i ? x.limb[i - 1] : below;
    return leaving;
}

// Rotates x left by a secret `count` of limbs, at most WIDTH, in WIDTH masked steps of one limb. Steps by powers of two
// would be fewer, but beside the divisions ptxas then fails to allocate its predicates in some layouts.
template <class W>
FPA_DEVICE Slice<W> secretly_rotated(Slice<W> x, uint32_t count)
{
    uint32_t stays = 0;
    FPA_ROLLED
    for (uint32_t step = 0; step < W::WIDTH; step++) {
        stays |= ptx::mask_if_equal(step, count);
        Slice<W> moved = x;
        push_limb(moved, GroupOf<W>::from_top(x.top()));
        FPA_UNROLL
        for (int i = 0; i < W::LIMBS; i++) x.limb[i] = (x.limb[i] & stays) | (moved.limb[i] & ~stays);
    }
    return x;
}

// Constant-time long division by a d whose top bit is set. B is 2^32.
//
// With D and T the top 64 bits of d and of the remainder, a digit is estimated as T B / (D + 1), from a reciprocal of
// 36 bits that the constructor finds bit by bit. That is too small by less than 1/8 + 2^-30, so the digit is at most
// one short, and one conditional subtraction corrects it.
template <class W>
class SecretDivisor {
    using G = GroupOf<W>;

public:
    FPA_DEVICE explicit SecretDivisor(const Slice<W> &divisor) : d(divisor)
    {
        constexpr int BITS = 36;
        const uint64_t top = head(d);
        uint64_t rest = 1ULL << 63;
        FPA_ROLLED
        for (int bit = 0; bit < BITS; bit++) {
            const uint64_t fits = rest >> 63 | uint64_t(2 * rest > top);
            rest = 2 * rest - ((top + 1) & (0 - fits));
            reciprocal = 2 * reciprocal + (fits << (64 - BITS));
        }
    }

    // Returns the digit (rest B + limb) / d, for rest < d, and leaves the remainder in `rest`.
    FPA_DEVICE uint32_t step(Slice<W> &rest, uint32_t limb) const
    {
        const uint32_t digit = uint32_t(ptx::multiply_high(head(rest), reciprocal) >> 31);
        Slice<W> multiple;
        uint32_t carry = 0;
        FPA_UNROLL
        for (int i = 0; i < W::LIMBS; i++) {
            const uint64_t sum = uint64_t(d.limb[i]) * digit + carry;
            multiple.limb[i] = uint32_t(sum);
            carry = uint32_t(sum >> 32);
        }
        uint32_t above = push_limb(rest, limb) - G::from_top(carry);
        if constexpr (W::LANES > 1)
            above -= slice::ripple(multiple, limbs::add_words(multiple.limb, G::from_below(carry)));
        above -= slice::subtract(rest, multiple);

        Slice<W> reduced = rest;
        const bool short_by_one = slice::subtract(reduced, d) <= above;
        rest = slice::select(short_by_one, reduced, rest);
        return digit + short_by_one;
    }

private:
    static FPA_DEVICE uint64_t head(const Slice<W> &x)
    {
        return G::word_from(W::LANES - 1, join(x.top(), x.limb[W::LIMBS - 2]));
    }

    Slice<W> d;
    uint64_t reciprocal = 0; // 2^127 / (D + 1), from below
};

// The record of m > 0, for R = 2^bits.
template <class W>
FPA_DEVICE PreparedModulus<W> prepare(Environment & /*env*/, const Integer<W> &m, uint64_t bits)
{
    PreparedModulus<W> p = {};
    p.value = m.part[0];
    p.length = int(secret_length(p.value));
    const uint32_t zeros = W::BITS - p.length;
    p.normalised = secretly_rotated(p.value, zeros / 32);
    slice::shift_left(p.normalised, zeros % 32);
    const SecretDivisor<W> divisor(p.normalised);

    // The reciprocal 1 / (2 d): WIDTH + 1 digits of a dividend that is just under 1/2.
    Slice<W> rest = {};
    slice::flip(rest, ONES);
    slice::shift_right(rest, 1);
    FPA_ROLLED
    for (int i = 0; i <= W::WIDTH; i++) {
        push_limb(p.reciprocal.limbs, p.reciprocal.guard);
        p.reciprocal.guard = divisor.step(rest, ONES);
    }

    // R^2 mod m: R^2 2^zeros is divided by the normalised modulus, and the remainder is shifted back.
    FPA_UNROLL
    for (int i = 0; i < W::LIMBS; i++)
        rest.limb[i] = 1U << zeros % 32 & ptx::mask_if_equal(zeros / 32, slice::offset<W>() + i);
    rest = reduce_once(rest, 0, p.normalised);
    FPA_ROLLED
    for (int i = 0; i < int(bits) / 16; i++) divisor.step(rest, 0);
    slice::shift_right(rest, zeros % 32);
    p.r_squared = secretly_rotated(rest, W::WIDTH - zeros / 32);

    // -1 / m mod R, by Newton's iteration: x (2 + m x) is right to twice as many bits as x.
    p.negated_inverse = from_word<W>(negated_inverse(low_limb(p.value)));
    FPA_ROLLED
    for (int right = 32; right < int(bits); right *= 2) {
        Slice<W> factor = slice::multiply_by_rows(p.value, p.negated_inverse).low;
        slice::add_word(factor, 2);
        p.negated_inverse = slice::multiply_by_rows(factor, p.negated_inverse).low;
    }
    return p;
}

} // namespace fpa::integer
