// A warp's share of a round over the terms of a sum or a dot.
#pragma once

#include "integer/mul.cuh"
#include "reduce/entry.cuh"

namespace fpa::matrix {

// What a round finds besides the total.
struct Findings {
    int64_t top;    // a position that the regular terms are all under, or 0 if there are none
    int64_t rest;   // the same for their bits under the window
    uint32_t kinds; // of the terms
};

// Warp `index` of `count` that share an entry.
struct Share {
    uint64_t index, count;
};

// The exponents of a term's factors, as one. A sum's second header is 0.
constexpr int32_t NO_EXPONENT = -0x7fffffff;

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

// The position of the greatest of the lanes' exponents.
FPA_DEVICE int64_t highest_position(int32_t exponent)
{
    FPA_UNROLL
    for (uint32_t distance = 1; distance < 32; distance *= 2)
        exponent = greater(exponent, int32_t(ptx::shuffle(uint32_t(exponent), warp_lane() ^ distance, 32)));
    return exponent == NO_EXPONENT ? 0 : BIAS + exponent;
}

// A position that the terms are likely to be under: somewhat over the addend, and over 32 terms from the first to the
// last. Every warp makes the same guess.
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

// Each group takes a term at a time, and keeps a total of its own, of which a lane has Words.
//
// A term passes through the group's *stash* in shared memory, which shifts it by any distance at no cost.
template <class W, bool Dot, int Words>
class Accumulator {
    using G = GroupOf<W>;
    static constexpr int GROUPS = 32 / W::LANES;
    static constexpr int LENGTH = (Dot ? 2 : 1) * W::WIDTH; // of a term
    static constexpr bool FETCHES_AHEAD = LENGTH / W::LANES <= 16;
    static constexpr int AHEAD = LENGTH / W::LANES <= 4 ? 3 : 1;               // terms in flight
    static constexpr int LACKING_BITS = slice::HIGH_HALF_ERROR<W> < 4 ? 2 : 6; // of a high half's guard
    static_assert(slice::HIGH_HALF_ERROR<W> >> LACKING_BITS == 0);

public:
    static constexpr int COLUMNS = W::LANES * Words;
    static constexpr int STASHES = STASH_WORDS(W::LANES, LENGTH, Words);
    static constexpr int SHARED = SUM_WORDS(W::LANES, LENGTH, Words);

    // Whether a first round is rough.
    static FPA_DEVICE bool starts_rough(const reduction_header &of)
    {
        return Dot && slice::HIGH_HALF_ERROR<W> > 0 && of.header.prec <= W::BITS;
    }

    // Once for a kernel, since terms leave the margins as they are.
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

    // Adds the terms' bits from the total's base up to `ceiling`. A `rough` round takes the high halves of products,
    // and counts what they lack among the rest.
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
        if (lack != 0) under = greater(under, lack - W::BITS - 32 + LACKING_BITS) + 1; // a term may have both
        return {highest_position(highest), under, kinds};
    }

private:
    // The exponents between which a term can meet the window, and how many of the window's bits take it.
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

    // A sum's lanes take turns at the quads, which makes whole transactions. A dot's hold slices.
    struct Fetched {
        Slice<W> factors[Dot ? 2 : 1];
        uint32_t headers[2];
    };

    static FPA_DEVICE int quad_number(int q)
    {
        return Dot ? int(G::lane()) * (W::LIMBS / 4) + q : q * W::LANES + int(G::lane());
    }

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

    // Lone lanes have an odd pitch, so that they do not meet in a bank, and store single words.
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

    // Returns whether further terms can matter.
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

    // It lacks nothing if the low half is zero.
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

    // Returns whether the warp has met a NaN, after which nothing matters.
    FPA_DEVICE bool note_special(uint64_t t, int32_t exponent, uint32_t negative)
    {
        if (exponent == NO_EXPONENT && t < of.terms) {
            const uint32_t kind = entry.term(of.a, t).kind();
            kinds |= term_bit(Dot ? look_up(product_kinds, kind, entry.term(of.b, t).kind(), of.header.options) : kind,
                              negative);
        }
        return ptx::any(kinds >= term_bit(KIND_NAN, 0));
    }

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

    // Looks at the term's lowest bits only if they could raise the rest to `top`, which is the greatest exponent if
    // they reach the window.
    FPA_DEVICE void note_rest(int32_t top, int bits)
    {
        if (!G::somewhere(top > rest && bits > 0)) return;
        uint32_t found = 0;
        FPA_ROLLED
        for (int i = int(G::lane()); 32 * i < bits; i += W::LANES) found |= stash[i] & real::bits_under(bits, i);
        if (G::any(found != 0)) rest = greater(rest, top);
    }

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
    uint32_t over = 0; // signed: a warp has under 2^31 terms
    int32_t highest = NO_EXPONENT, rest = NO_EXPONENT;
    int32_t halved = NO_EXPONENT; // the greatest exponent of a product that lacks something
    uint32_t kinds = 0;
};

} // namespace fpa::matrix
