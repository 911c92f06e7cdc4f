// A warp's share of a round over the terms of a sum or a dot.
#pragma once

#include "integer_mul.cuh"
#include "total.cuh"

namespace matrix {

// What a round finds besides the total.
struct Findings {
    int64_t rest;   // a position that the terms' bits under the window are all under, or 0 if they have none
    uint32_t kinds; // of the terms, in the first round
};

// Warp `index` of `count` that share an entry.
struct Share {
    uint64_t index, count;
};

// The first round reads only headers, but for special values. Everything counts as under the window.
template <bool Dot>
FPA_DEVICE Findings survey(const Entry &entry, Share share)
{
    constexpr int AT_ONCE = Dot ? 4 : 8;
    const reduction_header &of = entry.of;
    const uint64_t stride = 32 * share.count;
    int32_t highest = -0x7fffffff;
    uint32_t kinds = 0;
    for (uint64_t first = 32 * share.index + warp_lane(); first < of.terms; first += AT_ONCE * stride) {
        uint32_t headers[AT_ONCE][2];
        const auto term = [&](int k) { return first + k * stride < of.terms ? first + k * stride : first; };
        FPA_UNROLL
        for (int k = 0; k < AT_ONCE; k++) {
            headers[k][0] = of.a.place.headers[entry.start(of.a) + entry.offset(of.a, term(k))];
            headers[k][1] = Dot ? of.b.place.headers[entry.start(of.b) + entry.offset(of.b, term(k))] : 0;
        }
        bool special = false;
        FPA_UNROLL
        for (int k = 0; k < AT_ONCE; k++) {
            const int32_t exponents[] = {int32_t(headers[k][0]) >> 1, int32_t(headers[k][1]) >> 1};
            const bool regular = exponents[0] != EXPONENT_SPECIAL && exponents[1] != EXPONENT_SPECIAL;
            special |= !regular;
            if (!regular) continue;
            highest = greater(highest, exponents[0] + exponents[1]);
            kinds |= term_bit(KIND_REGULAR, (headers[k][0] ^ headers[k][1] ^ of.negates) & 1);
        }
        FPA_ROLLED
        for (int k = 0; special && k < AT_ONCE; k++) {
            const Stored a = entry.term(of.a, term(k));
            const Stored b = Dot ? entry.term(of.b, term(k)) : a;
            kinds |= term_bit(Dot ? product_kinds[a.kind()][b.kind()] : a.kind(),
                              a.negative ^ (Dot & b.negative) ^ of.negates);
        }
    }
    FPA_UNROLL
    for (uint32_t distance = 1; distance < 32; distance *= 2) {
        kinds |= ptx::shuffle(kinds, warp_lane() ^ distance, 32);
        highest = greater(highest, int32_t(ptx::shuffle(uint32_t(highest), warp_lane() ^ distance, 32)));
    }
    return {kinds % term_bit(KIND_ZERO, 0) ? BIAS + highest : 0, kinds};
}

// Later rounds. Each group takes a term at a time, and keeps a total of its own, of which a lane has Words.
//
// A term passes through the group's *stash* in shared memory, which shifts it by any distance at no cost.
template <class W, bool Dot, int Words>
class Accumulator {
    using G = GroupOf<W>;
    static constexpr int GROUPS = 32 / W::LANES;
    static constexpr int LENGTH = (Dot ? 2 : 1) * W::WIDTH; // of a term
    static constexpr bool FETCHES_AHEAD = LENGTH / W::LANES <= 16;

public:
    static constexpr int COLUMNS = W::LANES * Words;
    static constexpr int STASHES = STASH_WORDS(W::LANES, LENGTH, Words);
    static constexpr int SHARED = SUM_WORDS(W::LANES, LENGTH, Words);

    // Once for a kernel, since terms leave the margins as they are.
    static FPA_DEVICE void clear_stashes(uint32_t *stashes)
    {
        for (uint32_t i = warp_lane(); i < STASHES; i += 32) stashes[i] = 0;
        ptx::sync_warp();
    }

    FPA_DEVICE Accumulator(const Entry &its_entry, uint32_t *stashes)
        : entry(its_entry), of(entry.of),
          stash(stashes + STASH_MARGIN(Words) + warp_lane() / W::LANES * STASH_PITCH(W::LANES, LENGTH, Words))
    {
    }

    // Adds the terms' bits from the total's base up to `ceiling`.
    FPA_DEVICE Findings run(Share share, const Total &total, int64_t ceiling)
    {
        const uint64_t stride = GROUPS * share.count;
        const int kept = int(lesser<int64_t>(ceiling - total.base, 32 * COLUMNS));
        uint64_t first = GROUPS * share.index;
        Fetched next = FETCHES_AHEAD ? fetch(first) : Fetched{};
        FPA_ROLLED
        for (; first < of.terms; first += stride) {
            const Fetched term = FETCHES_AHEAD ? next : fetch(first);
            if (FETCHES_AHEAD) next = fetch(first + stride);
            put_in_stash(term);
            add_from_stash(term, total.base, kept);
        }
        join_groups();
        const int32_t entering = int32_t(G::from_below(over));
        FPA_UNROLL
        for (int i = 0; i < Words; i++)
            if (warp_lane() < W::LANES)
                total.columns[warp_lane() * Words + i] += int64_t(sum[i]) + (i == 0 ? entering : 0);
        ptx::sync_warp();
        return {ptx::any(rest != 0) ? greatest_of_warp(rest) : 0, 0};
    }

private:
    // A sum's lanes take turns at the quads, which makes whole transactions. A dot's hold slices.
    struct Fetched {
        Slice<W> factors[Dot ? 2 : 1];
        uint32_t headers[2];
    };

    static FPA_DEVICE int quad_number(int q)
    {
        return Dot ? int(G::lane()) * (W::LIMBS / 4) + q : q * W::LANES + int(G::lane());
    }

    FPA_DEVICE Fetched fetch(uint64_t first) const
    {
        const uint64_t t = first + warp_lane() / W::LANES;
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

    FPA_DEVICE void put_in_stash(const Fetched &term) const
    {
        if constexpr (W::LANES > 1) ptx::sync_warp();
        if constexpr (Dot) {
            const Integer<W, 2> product = integer::product(term.factors[0], term.factors[1]);
            put_slice(stash, product.part[0]);
            put_slice(stash + W::WIDTH, product.part[1]);
        } else {
            put_slice(stash, term.factors[0]);
        }
        if constexpr (W::LANES > 1) ptx::sync_warp();
    }

    FPA_DEVICE void add_from_stash(const Fetched &term, int64_t base, int kept)
    {
        const int32_t exponents[] = {int32_t(term.headers[0]) >> 1, int32_t(term.headers[1]) >> 1};
        const bool regular = exponents[0] != EXPONENT_SPECIAL && exponents[1] != EXPONENT_SPECIAL;
        const int64_t top = regular ? BIAS + (exponents[0] + exponents[1]) : 0;
        const int under =
            int(lesser<int64_t>(greater<int64_t>(base - top, -32 * (LENGTH + COLUMNS + 1)), 0)) + 32 * LENGTH;
        note_rest(under > 0 ? lesser(top, base) : 0, under);

        const uint32_t *from = stash + lesser(greater((under >> 5) + int(G::lane()) * Words, -Words - 1), LENGTH);
        uint32_t words[Words];
        FPA_UNROLL
        for (int i = 0; i < Words; i++) words[i] = ptx::funnel_right(from[i], from[i + 1], uint32_t(under));
        if (kept < 32 * COLUMNS) {
            FPA_UNROLL
            for (int i = 0; i < Words; i++) words[i] &= real::bits_under(kept - 32 * int(G::lane()) * Words, i);
        }
        const uint32_t negative = (term.headers[0] ^ term.headers[1] ^ of.negates) & 1;
        ptx::Chain chain(negative);
        FPA_UNROLL
        for (int i = 0; i < Words; i++) sum[i] = chain.add(sum[i], words[i] ^ (0 - negative));
        over = chain.finish(over, 0 - negative);
    }

    // Looks at the term's lowest bits, which lie under position `top`, only if that could raise the rest.
    FPA_DEVICE void note_rest(int64_t top, int bits)
    {
        if (!G::somewhere(top > rest)) return;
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
    int64_t rest = 0;
};

} // namespace matrix
