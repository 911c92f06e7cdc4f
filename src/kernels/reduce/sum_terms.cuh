// The inner loop of sums and dots: in one round, a warp adds the bits of its share of the terms that fall in the
// window. See docs/internals/matrix-algorithms.md, "Sums and dots". reduce/entry.cuh defines positions.
#pragma once

#include "reduce/group_window.cuh"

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

// One warp's accumulator for one round. Each group takes one term at a time, and keeps its own copy of the window. The
// whole warp calls every method.
template <class W, bool Dot, int Words>
class Accumulator {
    using G = GroupOf<W>;
    using Own = GroupWindow<W, Dot, Words>;
    using Reach = typename Own::Reach;
    static constexpr int GROUPS = Own::GROUPS;
    static constexpr bool FETCHES_AHEAD = Own::LENGTH / W::LANES <= 16;
    static constexpr int AHEAD = Own::LENGTH / W::LANES <= 4 ? 3 : 1;          // terms in flight
    static constexpr int LACKING_BITS = slice::HIGH_HALF_ERROR<W> < 4 ? 2 : 6; // a high half's error is under 2^this
    static_assert(slice::HIGH_HALF_ERROR<W> >> LACKING_BITS == 0);

public:
    // Whether the first round is *rough*: it computes only the high halves of a dot's products.
    static FPA_DEVICE bool starts_rough(const reduction_header &of)
    {
        return Dot && slice::HIGH_HALF_ERROR<W> > 0 && of.header.prec <= W::BITS;
    }

    // NOLINTNEXTLINE(readability-non-const-parameter): the window writes there
    FPA_DEVICE Accumulator(const Entry &its_entry, uint32_t *stashes) : entry(its_entry), of(entry.of), window(stashes)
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
        window.join();
        const int32_t entering = int32_t(G::from_below(window.over));
        FPA_UNROLL
        for (int i = 0; i < Words; i++)
            if (warp_lane() < W::LANES)
                total.columns[warp_lane() * Words + i] += int64_t(window.sum[i]) + (i == 0 ? entering : 0);
        ptx::sync_warp();
        FPA_UNROLL
        for (uint32_t distance = W::LANES; distance < 32; distance *= 2)
            kinds |= ptx::shuffle(kinds, warp_lane() ^ distance, 32);
        const int64_t lack = rough ? highest_position(halved) : 0;
        int64_t under = lesser(highest_position(window.rest), total.base);
        if (lack != 0) under = greater(under, lack - W::BITS - 32 + LACKING_BITS) + 1; // a term may have both errors
        return {highest_position(highest), under, kinds};
    }

private:
    struct Fetched {
        Slice<W> factors[Dot ? 2 : 1];
        uint32_t headers[2];
    };

    // Loads term t. Past the last term it gives a special header.
    FPA_DEVICE Fetched fetch(uint64_t t) const
    {
        Fetched term = {{}, {uint32_t(EXPONENT_SPECIAL) << 1, 0}};
        if (t >= of.terms) return term;
        FPA_UNROLL
        for (int k = 0; k < (Dot ? 2 : 1); k++) {
            const lattice &x = k == 0 ? of.a : of.b;
            const int64_t i = entry.start(x) + entry.offset(x, t);
            term.headers[k] = x.place.headers[i];
            term.factors[k] = Own::load(x.place, i);
        }
        return term;
    }

    // Adds one term in each group. Returns false once the warp has met a NaN, which decides the sum.
    FPA_DEVICE bool take(const Fetched &term, uint64_t t, Reach reach, bool rough)
    {
        const int32_t exponent = exponent_of(term.headers[0], term.headers[1]);
        const uint32_t negative = (term.headers[0] ^ term.headers[1] ^ of.negates) & 1;
        if (ptx::any(exponent == NO_EXPONENT) && note_special(t, exponent, negative)) return false;
        if (exponent != NO_EXPONENT) kinds |= term_bit(KIND_REGULAR, negative);
        highest = greater(highest, exponent);
        if constexpr (Dot)
            window.put(rough ? high_half(term.factors[0], term.factors[1], exponent)
                             : integer::product(term.factors[0], term.factors[1]));
        else
            window.put({{term.factors[0]}});
        window.add(exponent, negative, reach);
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

    const Entry &entry;
    const reduction_header &of;
    Own window;
    int32_t highest = NO_EXPONENT; // the exponent behind Findings' top
    int32_t halved = NO_EXPONENT;  // the greatest exponent of a product that high_half truncated
    uint32_t kinds = 0;
};

} // namespace fpa::matrix
