// Unsigned integers (mpa_t) in registers, and the helpers that their operations share. B is 2^32.
//
// A row of ir/table.h names a function integer::NAME(env, sources...), which a generated kernel calls between its loads
// and stores. The whole warp makes that call, each group for its own element. The function returns its exact result,
// and the kernel passes that to `fit`, which truncates it to the destination's width.
#pragma once

#include "real/real.cuh"

namespace fpa {

// A number of `Parts` working widths, the least significant first. So a product, a dividend or a radicand needs no
// wider layout than its factors, its divisor or its root.
template <class W, int Parts = 1>
struct Integer {
    Slice<W> part[Parts];
};

namespace integer {

template <class W>
FPA_DEVICE Slice<W> from_word(uint64_t word)
{
    if (!GroupOf<W>::is_bottom()) word = 0;
    return {{uint32_t(word), uint32_t(word >> 32)}};
}

template <class W>
FPA_DEVICE uint32_t low_limb(const Slice<W> &x)
{
    return GroupOf<W>::from_bottom(x.limb[0]);
}

// x with another count of parts: high parts are dropped, or zeros added above.
template <int Parts, class W, int Given>
FPA_DEVICE Integer<W, Parts> resized(const Integer<W, Given> &x)
{
    Integer<W, Parts> r = {};
    FPA_UNROLL
    for (int k = 0; k < lesser(Parts, Given); k++) r.part[k] = x.part[k];
    return r;
}

template <class W, int Parts>
FPA_DEVICE Integer<W, Parts> choose(bool first, const Integer<W, Parts> &a, const Integer<W, Parts> &b)
{
    Integer<W, Parts> r;
    FPA_UNROLL
    for (int k = 0; k < Parts; k++) r.part[k] = slice::select(first, a.part[k], b.part[k]);
    return r;
}

// x mod 2^bits. The result differs between lanes: it is not zero in those that lost a set bit.
template <class W, int Parts>
FPA_DEVICE uint32_t truncate(Integer<W, Parts> &x, int bits)
{
    uint32_t lost = 0;
    FPA_UNROLL
    for (int k = 0; k < Parts; k++) {
        if (bits >= (k + 1) * W::BITS) continue;
        FPA_UNROLL
        for (int i = 0; i < W::LIMBS; i++) {
            const uint32_t kept = real::bits_under(bits - k * W::BITS - 32 * slice::offset<W>(), i);
            lost |= x.part[k].limb[i] & ~kept;
            x.part[k].limb[i] &= kept;
        }
    }
    return lost;
}

// x mod 2^bits, in `Parts` parts, for a destination of that width. Raises OVERFLOWED if that changes x.
template <int Parts, class W, int Given>
FPA_DEVICE Integer<W, Parts> fit(Environment &env, Integer<W, Given> x, int bits)
{
    uint32_t lost = 0;
    FPA_UNROLL
    for (int k = Parts; k < Given; k++) lost |= limbs::any_bits(x.part[k].limb);
    Integer<W, (Parts < Given ? Parts : Given)> kept = resized<(Parts < Given ? Parts : Given)>(x);
    lost |= truncate(kept, bits);
    env.flags |= ptx::reveal(lost != 0) ? OVERFLOWED : 0;
    return resized<Parts>(kept);
}

template <class W, int Parts>
FPA_DEVICE int bit_length(const Integer<W, Parts> &x)
{
    int length = 0;
    FPA_UNROLL
    for (int k = 0; k < Parts; k++) {
        const int own = slice::bit_length(x.part[k]);
        length = own > 0 ? k * W::BITS + own : length;
    }
    return length;
}

// x -= y. Returns the borrow out.
template <class W, int Parts>
FPA_DEVICE uint32_t subtract(Integer<W, Parts> &x, const Integer<W, Parts> &y)
{
    uint32_t borrow = 0;
    FPA_UNROLL
    for (int k = 0; k < Parts; k++) borrow = slice::subtract(x.part[k], y.part[k], borrow);
    return borrow;
}

template <class W>
FPA_DEVICE void negate_if(bool wanted, Slice<W> &x)
{
    slice::flip(x, wanted ? ONES : 0);
    slice::add_word(x, wanted);
}

// x * 2^bits, for bits < BITS.
template <class W, int Parts>
FPA_DEVICE Integer<W, Parts + 1> shifted_left(const Integer<W, Parts> &x, int bits)
{
    using G = GroupOf<W>;
    Integer<W, Parts + 1> r = resized<Parts + 1>(x);
    const int count = bits / 32;
    if (G::somewhere(count > 0)) {
        FPA_UNROLL
        for (int k = 0; k < Parts; k++) slice::rotate_down(r.part[k], W::WIDTH - count);
        // The limbs that came round to the bottom belong to the next part.
        FPA_UNROLL
        for (int k = Parts; k >= 0; k--) {
            FPA_UNROLL
            for (int i = 0; i < W::LIMBS; i++)
                if (slice::offset<W>() + i < count) r.part[k].limb[i] = k > 0 ? r.part[k - 1].limb[i] : 0;
        }
    }
    FPA_UNROLL
    for (int k = Parts; k >= 0; k--)
        slice::shift_left(r.part[k], bits % 32, k > 0 ? G::from_top(r.part[k - 1].top()) : 0);
    return r;
}

// floor(x / 2^bits), for any bits >= 0.
template <class W>
FPA_DEVICE Slice<W> shifted_right(Slice<W> x, int bits)
{
    if (GroupOf<W>::somewhere(bits >= 32)) slice::shift_right_limbs(x, bits / 32);
    slice::shift_right(x, bits % 32);
    return x;
}

} // namespace integer

} // namespace fpa
