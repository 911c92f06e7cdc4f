// The inner loop of sums and dots: in one round, a warp adds the bits of its share of the terms that fall in the
// window. See docs/internals/matrix-algorithms.md, "Sums and dots". reduce/entry.cuh defines positions.
#pragma once

#include "integer/mul.cuh"
#include "reduce/entry.cuh"

namespace fpa::matrix {

// What a round finds besides the total.
struct Findings {
    int64_t top;    // a position that bounds every regular term, or 0 if there are none
    int64_t rest;   // a position that bounds what the round left out of each term, or 0 if it left out nothing
    uint32_t kinds; // the terms' set of term_bit
};

// Warp `index` of `count` that share an entry.
struct Share {
    uint64_t index, count;
};

// Stands for the exponent of a special term. It is less than any other.
constexpr int32_t NO_EXPONENT = -0x7fffffff;

// The sum of the exponents of a term's factors, which bounds the term, or NO_EXPONENT if either is special. For a plain
// sum, b_header is 0.
FPA_DEVICE int32_t exponent_of(uint32_t a_header, uint32_t b_header)
{
    const int32_t exponents[] = {int32_t(a_header) >> 1, int32_t(b_header) >> 1};
    return exponents[0] == EXPONENT_SPECIAL || exponents[1] == EXPONENT_SPECIAL ? NO_EXPONENT
                                                                                : exponents[0] + exponents[1];
}

template <bool Dot>
FPA_DEVICE int32_t term_exponent(const Entry &entry, uint64_t t)
{
    const auto header = [&](const lattice &x) { return x.place.headers[entry.start(x) + entry.offset(x, t)]; };
    return exponent_of(header(entry.of.a), Dot ? header(entry.of.b) : 0);
}

// The greatest of the lanes' exponents, as a position, or 0 if all are NO_EXPONENT. The whole warp calls it.
FPA_DEVICE int64_t highest_position(int32_t exponent)
{
    FPA_UNROLL
    for (uint32_t distance = 1; distance < 32; distance *= 2)
        exponent = greater(exponent, int32_t(ptx::shuffle(uint32_t(exponent), warp_lane() ^ distance, 32)));
    return exponent == NO_EXPONENT ? 0 : BIAS + exponent;
}

// A position that probably bounds all terms: MARGIN bits above the largest of the addend and 32 evenly spaced terms.
// The whole warp calls it, and every warp of a team gets the same guess.
template <bool Dot>
FPA_DEVICE int64_t guess_top(const Entry &entry)
{
    constexpr int MARGIN = 24;
    const reduction_header &of = entry.of;
    int32_t exponent = of.adds ? exponent_of(of.r.place.headers[entry.start(of.r)], 0) : NO_EXPONENT;
    if (of.terms > 0) {
        const uint64_t t = warp_lane() == 31 ? of.terms - 1 : lesser((of.terms + 31) / 32 * warp_lane(), of.terms - 1);
        exponent = greater(exponent, term_exponent<Dot>(entry, t));
    }
    const int64_t top = highest_position(exponent);
    return (top != 0 ? top : BIAS) + MARGIN;
}

// One warp's accumulator for one round. Each group takes one term at a time, and keeps its own copy of the window in
// registers, `Words` words in each lane. The whole warp calls every method.
//
// To align a term with the window, a group writes it to its *stash* in shared memory, between margins of zeros, and
// reads it back at an offset. So every shift costs the same.
template <class W, bool Dot, int Words>
class Accumulator {
    using G = GroupOf<W>;
    static constexpr int GROUPS = 32 / W::LANES;
    static constexpr int LENGTH = (Dot ? 2 : 1) * W::WIDTH; // of a term, in words
    static constexpr bool FETCHES_AHEAD = LENGTH / W::LANES <= 16;
    static constexpr int AHEAD = LENGTH / W::LANES <= 4 ? 3 : 1;               // terms in flight
    static constexpr int LACKING_BITS = slice::HIGH_HALF_ERROR<W> < 4 ? 2 : 6; // a high half's error is under 2^this
    static_assert(slice::HIGH_HALF_ERROR<W> >> LACKING_BITS == 0);

public:
    static constexpr int COLUMNS = W::LANES * Words;
    static constexpr int STASHES = STASH_WORDS(W::LANES, LENGTH, Words);
    static constexpr int SHARED = SUM_WORDS(W::LANES, LENGTH, Words);

    // Whether the first round is *rough*: it computes only the high halves of a dot's products.
    static FPA_DEVICE bool starts_rough(const reduction_header &of)
    {
        return Dot && slice::HIGH_HALF_ERROR<W> > 0 && of.header.prec <= W::BITS;
    }

    // Zeroes the margins. Once in a kernel is enough, since terms never overwrite them.
    static FPA_DEVICE void clear_stashes(uint32_t *stashes)
    {
        for (uint32_t i = warp_lane(); i < STASHES; i += 32) stashes[i] = 0;
        ptx::sync_warp();
    }

    // NOLINTNEXTLINE(readability-non-const-parameter): the member that it sets is written through
    FPA_DEVICE Accumulator(const Entry &its_entry, uint32_t *stashes)
        : entry(its_entry), of(entry.of),
          stash(stashes + STASH_MARGIN(Words) + warp_lane() / W::LANES * STASH_PITCH(W::LANES, LENGTH, Words))
    {
    }

    // Adds to `total` the bits of this share's terms from position total.base up to, but excluding, `ceiling`. A
    // `rough` round includes the error of its truncated products in the returned `rest`. Call it once for each
    // Accumulator.
    FPA_DEVICE Findings run(Share share, const Total &total, int64_t ceiling, bool rough)
    {
        const uint64_t stride = GROUPS * share.count;
        const uint64_t own = warp_lane() / W::LANES;
        const Reach reach(total.base - BIAS, ceiling - total.base);
        Fetched next[AHEAD];
        FPA_UNROLL
        for (int k = 0; k < AHEAD; k++)
            next[k] = FETCHES_AHEAD ? fetch(GROUPS * share.index + own + k * stride) : Fetched{};
        bool more = true;
        FPA_ROLLED
        for (uint64_t first = GROUPS * share.index; more && first < of.terms; first += AHEAD * stride) {
            FPA_UNROLL
            for (int k = 0; k < AHEAD; k++) {
                const uint64_t t = first + own + k * stride;
                const Fetched term = FETCHES_AHEAD ? next[k] : fetch(t);
                if (FETCHES_AHEAD) next[k] = fetch(t + AHEAD * stride);
                more = take(term, t, reach, rough) && more;
            }
        }
        join_groups();
        const int32_t entering = int32_t(G::from_below(over));
        FPA_UNROLL
        for (int i = 0; i < Words; i++)
            if (warp_lane() < W::LANES)
                total.columns[warp_lane() * Words + i] += int64_t(sum[i]) + (i == 0 ? entering : 0);
        ptx::sync_warp();
        FPA_UNROLL
        for (uint32_t distance = W::LANES; distance < 32; distance *= 2)
            kinds |= ptx::shuffle(kinds, warp_lane() ^ distance, 32);
        const int64_t lack = rough ? highest_position(halved) : 0;
        int64_t under = lesser(highest_position(rest), total.base);
        if (lack != 0) under = greater(under, lack - W::BITS - 32 + LACKING_BITS) + 1; // a term may have both errors
        return {highest_position(highest), under, kinds};
    }

private:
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

    // A term as loaded. In a plain sum a group's lanes load interleaved quads, so that the loads coalesce. In a dot
    // each lane loads its slice, as the product needs.
    struct Fetched {
        Slice<W> factors[Dot ? 2 : 1];
        uint32_t headers[2];
    };

    // Which quad of the number this lane's q-th quad is.
    static FPA_DEVICE int quad_number(int q)
    {
        return Dot ? int(G::lane()) * (W::LIMBS / 4) + q : q * W::LANES + int(G::lane());
    }

    // Loads term t, padded with low zeros to the working width. Past the last term it gives a special header.
    FPA_DEVICE Fetched fetch(uint64_t t) const
    {
        Fetched term = {{}, {uint32_t(EXPONENT_SPECIAL) << 1, 0}};
        if (t >= of.terms) return term;
        FPA_UNROLL
        for (int k = 0; k < (Dot ? 2 : 1); k++) {
            const lattice &x = k == 0 ? of.a : of.b;
            const int64_t i = entry.start(x) + entry.offset(x, t);
            const int missing = W::WIDTH / 4 - int(x.place.quads);
            const uint32_t *words =
                static_cast<const uint32_t *>(x.place.values) + 4 * (i * int(x.place.quads) - missing);
            term.headers[k] = x.place.headers[i];
            FPA_UNROLL
            for (int q = 0; q < W::LIMBS / 4; q++) {
                const ptx::Quad quad =
                    quad_number(q) >= missing ? ptx::load_quad(words + 4 * quad_number(q)) : ptx::Quad{};
                FPA_UNROLL
                for (int w = 0; w < 4; w++) term.factors[k].limb[4 * q + w] = quad.word[w];
            }
        }
        return term;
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

    // Adds one term in each group. Returns false once the warp has met a NaN, which decides the sum.
    FPA_DEVICE bool take(const Fetched &term, uint64_t t, Reach reach, bool rough)
    {
        const int32_t exponent = exponent_of(term.headers[0], term.headers[1]);
        const uint32_t negative = (term.headers[0] ^ term.headers[1] ^ of.negates) & 1;
        if (ptx::any(exponent == NO_EXPONENT) && note_special(t, exponent, negative)) return false;
        if (exponent != NO_EXPONENT) kinds |= term_bit(KIND_REGULAR, negative);
        highest = greater(highest, exponent);
        put_in_stash(term, exponent, rough);
        add_from_stash(exponent, negative, reach);
        return true;
    }

    // a b, truncated to its high half and a guard limb. Notes `exponent` in `halved`, unless trailing zeros show that
    // the low half is zero, which makes the truncated product exact.
    FPA_DEVICE Integer<W, 2> high_half(const Slice<W> &a, const Slice<W> &b, int32_t exponent)
    {
        if (G::somewhere(exponent > halved) && slice::trailing_zeros(a) + slice::trailing_zeros(b) < W::BITS)
            halved = greater(halved, exponent);
        const Guarded<W> high = slice::multiply_high(a, b);
        const uint32_t guard = G::from_bottom(high.guard);
        Integer<W, 2> product = {{{}, high.limbs}};
        if (G::is_top()) product.part[0].top() = guard;
        return product;
    }

    FPA_DEVICE void put_in_stash(const Fetched &term, int32_t exponent, bool rough)
    {
        if constexpr (W::LANES > 1) ptx::sync_warp();
        if constexpr (Dot) {
            const Integer<W, 2> product = rough ? high_half(term.factors[0], term.factors[1], exponent)
                                                : integer::product(term.factors[0], term.factors[1]);
            put_slice(stash, product.part[0]);
            put_slice(stash + W::WIDTH, product.part[1]);
        } else {
            put_slice(stash, term.factors[0]);
        }
        if constexpr (W::LANES > 1) ptx::sync_warp();
    }

    // Adds the kind of a special term to `kinds`. Returns whether any lane of the warp has met a NaN.
    FPA_DEVICE bool note_special(uint64_t t, int32_t exponent, uint32_t negative)
    {
        if (exponent == NO_EXPONENT && t < of.terms) {
            const uint32_t kind = entry.term(of.a, t).kind();
            kinds |= term_bit(Dot ? look_up(product_kinds, kind, entry.term(of.b, t).kind(), of.header.options) : kind,
                              negative);
        }
        return ptx::any(kinds >= term_bit(KIND_NAN, 0));
    }

    // Adds or subtracts the stashed term's bits that fall in the window. Carries stay in each lane's `over`.
    FPA_DEVICE void add_from_stash(int32_t exponent, uint32_t negative, Reach reach)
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

    // Raises `rest` to `top` if any of the stashed term's lowest `bits` bits, those under the window, is set. `top` is
    // the term's exponent, or the greatest int32_t if the term reaches into the window; `run` clamps that to the
    // window's base.
    FPA_DEVICE void note_rest(int32_t top, int bits)
    {
        if (!G::somewhere(top > rest && bits > 0)) return;
        uint32_t found = 0;
        FPA_ROLLED
        for (int i = int(G::lane()); 32 * i < bits; i += W::LANES) found |= stash[i] & real::bits_under(bits, i);
        if (G::any(found != 0)) rest = greater(rest, top);
    }

    // Adds up the windows of all the warp's groups, by a butterfly of shuffles.
    FPA_DEVICE void join_groups()
    {
        FPA_ROLLED
        for (uint32_t distance = W::LANES; distance < 32; distance *= 2) {
            uint32_t other[Words];
            FPA_UNROLL
            for (int i = 0; i < Words; i++) other[i] = ptx::shuffle(sum[i], warp_lane() ^ distance, 32);
            over += ptx::shuffle(over, warp_lane() ^ distance, 32);
            over += limbs::add(sum, other);
        }
    }

    const Entry &entry;
    const reduction_header &of;
    uint32_t *const stash;
    uint32_t sum[Words] = {};
    uint32_t over = 0; // the signed count of carries out of `sum`; a warp has under 2^31 terms
    int32_t highest = NO_EXPONENT, rest = NO_EXPONENT; // the exponents behind Findings' top and rest
    int32_t halved = NO_EXPONENT;                      // the greatest exponent of a product that high_half truncated
    uint32_t kinds = 0;
};

} // namespace fpa::matrix
