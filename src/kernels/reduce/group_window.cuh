// One group's fixed-point window, in registers, and how a term is added to it. See
// docs/internals/matrix-algorithms.md, "Sums and dots".
//
// To align a term with the window, a group writes it to its *stash* in shared memory, between margins of zeros, and
// reads it back at an offset. So every shift costs the same.
#pragma once

#include "integer/mul.cuh"
#include "reduce/entry.cuh"

namespace fpa::matrix {

// W is the layout of a term or of its factors, and each lane holds `Words` words of the window. The whole warp calls
// every method.
template <class W, bool Dot, int Words>
class GroupWindow {
    using G = GroupOf<W>;

public:
    static constexpr int GROUPS = 32 / W::LANES;
    static constexpr int LENGTH = (Dot ? 2 : 1) * W::WIDTH; // of a term, in words
    static constexpr int COLUMNS = W::LANES * Words;
    static constexpr int STASHES = STASH_WORDS(W::LANES, LENGTH, Words);
    static constexpr int SHARED = SUM_WORDS(W::LANES, LENGTH, Words);

    // The window, in 32-bit integers. `base` is the exponent of its lowest bit. `least` and `most` clamp a term's
    // exponent; beyond them a term misses the window. `kept` counts the window's bits under the ceiling.
    struct Reach {
        uint32_t base; // modulo 2^32
        int32_t least, most, kept;

        FPA_DEVICE Reach(int64_t exponent, int64_t bits)
            : base(uint32_t(exponent)), least(int32_t(greater<int64_t>(exponent, NO_EXPONENT))),
              most(int32_t(lesser<int64_t>(exponent + 32 * (LENGTH + COLUMNS + 1), -NO_EXPONENT))),
              kept(int32_t(lesser<int64_t>(bits, 32 * COLUMNS)))
        {
        }
    };

    // This warp's stashes, which follow the scratch of all `warps` of the block.
    static FPA_DEVICE uint32_t *own_stashes(uint32_t warps)
    {
        return ptx::shared_memory() + warps * W::SCRATCH + warp_of_block() * SHARED;
    }

    // Zeroes the margins. Once in a kernel is enough, since terms never overwrite them.
    static FPA_DEVICE void clear_stashes(uint32_t *stashes)
    {
        for (uint32_t i = warp_lane(); i < STASHES; i += 32) stashes[i] = 0;
        ptx::sync_warp();
    }

    // NOLINTNEXTLINE(readability-non-const-parameter): the member that it sets is written through
    FPA_DEVICE explicit GroupWindow(uint32_t *stashes)
        : stash(stashes + STASH_MARGIN(Words) + warp_lane() / W::LANES * STASH_PITCH(W::LANES, LENGTH, Words))
    {
    }

    // Loads this lane's quads of element i, padded with low zeros to the working width. In a plain sum a group's lanes
    // load interleaved quads, so that the loads coalesce. In a dot each lane loads its slice, as the product needs.
    static FPA_DEVICE Slice<W> load(const place &at, int64_t i)
    {
        const int missing = W::WIDTH / 4 - int(at.quads);
        const uint32_t *words = static_cast<const uint32_t *>(at.values) + 4 * (i * int(at.quads) - missing);
        Slice<W> x;
        FPA_UNROLL
        for (int q = 0; q < W::LIMBS / 4; q++) {
            const ptx::Quad quad = quad_number(q) >= missing ? ptx::load_quad(words + 4 * quad_number(q)) : ptx::Quad{};
            FPA_UNROLL
            for (int w = 0; w < 4; w++) x.limb[4 * q + w] = quad.word[w];
        }
        return x;
    }

    // Writes a term to the stash.
    FPA_DEVICE void put(const Integer<W, Dot ? 2 : 1> &term) const
    {
        if constexpr (W::LANES > 1) ptx::sync_warp();
        FPA_UNROLL
        for (int k = 0; k < (Dot ? 2 : 1); k++) put_slice(stash + k * W::WIDTH, term.part[k]);
        if constexpr (W::LANES > 1) ptx::sync_warp();
    }

    // Adds or subtracts the stashed term's bits that fall in the window. Carries stay in each lane's `over`.
    FPA_DEVICE void add(int32_t exponent, uint32_t negative, Reach reach)
    {
        const int32_t moved = int32_t(reach.base - uint32_t(lesser(greater(exponent, reach.least), reach.most)));
        const int under = 32 * LENGTH + (exponent == NO_EXPONENT ? 0 : moved); // the term's bits under the window
        note_rest(moved < 0 ? -NO_EXPONENT : exponent, exponent != NO_EXPONENT ? under : 0);

        const uint32_t *from = stash + lesser(greater((under >> 5) + int(G::lane()) * Words, -Words - 1), LENGTH);
        uint32_t words[Words];
        FPA_UNROLL
        for (int i = 0; i < Words; i++) words[i] = ptx::funnel_right(from[i], from[i + 1], uint32_t(under));
        if (reach.kept < 32 * COLUMNS) {
            FPA_UNROLL
            for (int i = 0; i < Words; i++) words[i] &= real::bits_under(reach.kept - 32 * int(G::lane()) * Words, i);
        }
        ptx::Chain chain(negative);
        FPA_UNROLL
        for (int i = 0; i < Words; i++) sum[i] = chain.add(sum[i], words[i] ^ (0 - negative));
        over = chain.finish(over, 0 - negative);
    }

    // Adds up the windows of each run of `groups` groups, a power of two, by a butterfly of shuffles.
    FPA_DEVICE void join(uint32_t groups = GROUPS)
    {
        FPA_ROLLED
        for (uint32_t distance = W::LANES; distance < groups * W::LANES; distance *= 2) {
            uint32_t other[Words];
            FPA_UNROLL
            for (int i = 0; i < Words; i++) other[i] = ptx::shuffle(sum[i], warp_lane() ^ distance, 32);
            over += ptx::shuffle(over, warp_lane() ^ distance, 32);
            over += limbs::add(sum, other);
        }
    }

    uint32_t *const stash;
    uint32_t sum[Words] = {};
    uint32_t over = 0;          // the signed count of carries out of `sum`; a warp has under 2^31 terms
    int32_t rest = NO_EXPONENT; // bounds the bits under the window of the terms so far; see note_rest

private:
    // Which quad of the number this lane's q-th quad is.
    static FPA_DEVICE int quad_number(int q)
    {
        return Dot ? int(G::lane()) * (W::LIMBS / 4) + q : q * W::LANES + int(G::lane());
    }

    // Writes this lane's limbs to the stash. The stashes of one-lane groups are an odd number of words apart, to avoid
    // bank conflicts, so they cannot use 16-byte stores.
    FPA_DEVICE void put_slice(uint32_t *words, const Slice<W> &x) const
    {
        FPA_UNROLL
        for (int i = 0; i < W::LIMBS; i += W::LANES == 1 ? 1 : 4) {
            if constexpr (W::LANES == 1)
                words[i] = x.limb[i];
            else
                ptx::store_quad(words + 4 * quad_number(i / 4),
                                {{x.limb[i], x.limb[i + 1], x.limb[i + 2], x.limb[i + 3]}});
        }
    }

    // Raises `rest` to `top` if any of the stashed term's lowest `bits` bits, those under the window, is set. `top` is
    // the term's exponent, or the greatest int32_t if the term reaches into the window; the caller clamps that to the
    // window's base.
    FPA_DEVICE void note_rest(int32_t top, int bits)
    {
        if (!G::somewhere(top > rest && bits > 0)) return;
        uint32_t found = 0;
        FPA_ROLLED
        for (int i = int(G::lane()); 32 * i < bits; i += W::LANES) found |= stash[i] & real::bits_under(bits, i);
        if (G::any(found != 0)) rest = greater(rest, top);
    }
};

} // namespace fpa::matrix
