// The last kernel of a multimodular matrix product. A lane finishes the Chinese remainder theorem for one entry, adds
// the result's old value if asked, and applies Ziv's test. Groups of lanes then round the warp's entries. See
// docs/internals/matrix-algorithms.md, "Multimodular products".
#pragma once

#include "reduce/from_residues.cuh"
#include "reduce/lane_integer.cuh"

namespace fpa::matrix {

// An entry that is ready for rounding.
struct Decided {
    LaneInteger total;
    Outline outline;
    int64_t position; // in the result's storage
};
static_assert(sizeof(Decided) <= ROUNDING_BYTES);

// One lane's work on one entry.
class Rebuilt {
public:
    FPA_DEVICE Rebuilt(const multimodular_launch &its_launch, uint32_t row, uint32_t col)
        : launch(its_launch), of(launch.of), entry(of, launch.sides[0].first + row, launch.sides[1].first + col),
          cell(row * plane_rows(&launch.sides[1]) + col), own(row * launch.sides[1].padded + col)
    {
    }

    // Returns false if the row or the column has a special element, or if Ziv's test fails.
    FPA_DEVICE bool decide(Decided &decided)
    {
        const line row = launch.lines[entry.row];
        const line col = launch.lines[of.rows + entry.col];
        if (row.special || col.special) return false;
        const uint32_t widths[] = {side_width(&launch.sides[0]), side_width(&launch.sides[1])};
        const int64_t unit = BIAS + row.top + col.top - widths[0] - widths[1];
        base = unit + 64 * launch.first_chunk;
        if (row.bits > 0 && col.bits > 0) {
            total = launch.joined_words ? join_pieces() : rebuild(cell);

            // Truncating a factor changes a term by less than one unit times the other factor: under 2^lack units.
            const uint32_t lack = greater(row.bits > widths[0] ? widths[1] : 0, col.bits > widths[1] ? widths[0] : 0);
            if (lack > 0) error = unit + lack + of.term_bits + 1;
            if (launch.first_chunk > 0) error = greater(error, base + SKIPPED_BITS) + 1;
        }
        negative = total.negative != (of.negates != 0);

        uint32_t kinds = 0;
        if (of.adds) {
            const Stored c = entry.addend();
            kinds = term_bit(c.kind(), c.negative);
            if (c.is_regular()) take_addend(c);
        }
        if (error != 0 && kinds < term_bit(KIND_INF, 0)) {
            const int error_bits = int(lesser<int64_t>(greater<int64_t>(error - base, 33), total.length));
            const int end = entry.round_bit(total.length);
            if (end < error_bits + 2 || !total.is_mixed(error_bits, end)) return false;
        }
        if (total.length == 0) kinds |= signs_of_terms();
        decided = {total, {base + total.length, kinds, total.length == 0, negative}, entry.start(of.r)};
        return true;
    }

private:
    // A cell's integer, in place of its chunks: their sum, less the nearest multiple of M.
    FPA_DEVICE LaneInteger rebuild(uint32_t at) const
    {
        const uint32_t cells = cell_count(launch);
        const LaneInteger fraction = {launch.rebuilt + at, cells, 2};
        const int64_t multiple =
            int64_t((join(fraction.at(1), fraction.at(0)) + (1ULL << (FRACTION_BITS - 1))) >> FRACTION_BITS);
        LaneInteger x = {&fraction.at(2), cells, 2 * int(launch.chunks - 1)};
        const uint32_t *product = launch.product + 2 * launch.first_chunk;
        x.set([&](int64_t(&columns)[8], int first) {
            FPA_UNROLL
            for (int i = 0; i < 8; i++) {
                const int word = lesser(first + i, x.count - 1);
                columns[i] = x.at(word) - multiple * product[word];
                if (i % 2 == 0) columns[i] += x.at(x.count + word / 2); // chunk 0 has no carry
            }
        });
        return x;
    }

    // Room for one of the entry's longer integers, `skipped` words into it.
    FPA_DEVICE LaneInteger room(uint32_t skipped, int count) const
    {
        const uint32_t entries = launch.sides[0].padded * launch.sides[1].padded;
        return {launch.totals + uint64_t(skipped) * entries + own, entries, count};
    }

    // The sum of the products of all pairs of pieces, each in its place.
    FPA_DEVICE LaneInteger join_pieces() const
    {
        const side(&sides)[2] = launch.sides;
        LaneInteger sum = room(0, int(launch.joined_words));
        FPA_ROLLED
        for (uint32_t pair = 0; pair < sides[0].pieces * sides[1].pieces; pair++) {
            const uint32_t i = pair / sides[1].pieces;
            const uint32_t j = pair % sides[1].pieces;
            const LaneInteger x = rebuild(cell + (i * sides[0].padded * sides[1].pieces + j) * sides[1].padded);
            sum.set([&](int64_t(&columns)[8], int first) {
                uint32_t words[8];
                x.read(words, 32 * first - int64_t(i * sides[0].piece_bits + j * sides[1].piece_bits));
                FPA_UNROLL
                for (int k = 0; k < 8; k++)
                    columns[k] =
                        with_sign(words[k], x.negative) + (pair > 0 && first + k < sum.count ? sum.at(first + k) : 0);
            });
        }
        return sum;
    }

    static FPA_DEVICE int64_t with_sign(uint32_t word, bool is_negative) { return is_negative ? -int64_t(word) : word; }

    // Replaces the total with the product plus c. The new total holds all of the larger of the two. If the smaller has
    // bits under word 1, a signed unit in word 0 stands for them, as a sticky bit.
    FPA_DEVICE void take_addend(const Stored &c)
    {
        const LaneInteger product = total;
        const int64_t product_base = base;
        const int64_t product_top = product.length > 0 ? base + product.length : 0;
        if (error < product_top && product_top + 2 < c.top() - of.header.prec - 2) error = 0; // only its sign matters
        const int64_t top = greater(product_top, c.top()) + 2;
        const int64_t bottom = lesser(product.length > 0 ? base : top, c.bottom());
        total = room(launch.joined_words, int(lesser<int64_t>((top - bottom) / 32 + 4, launch.total_words)));
        base = top - 32 * total.count;
        const bool product_cut = product.has_bits_under(base + 32 - product_base);
        const bool addend_cut = c.has_bits_under(base + 32 - c.bottom());
        total.set([&](int64_t(&columns)[8], int first) {
            uint32_t words[2][8];
            product.read(words[0], base + 32 * first - product_base);
            c.read(words[1], base + 32 * first - c.bottom());
            FPA_UNROLL
            for (int i = 0; i < 8; i++)
                columns[i] = with_sign(words[0][i], negative) + with_sign(words[1][i], c.negative != 0);
            if (first == 0) columns[0] = with_sign(product_cut || addend_cut, product_cut ? negative : c.negative != 0);
        });
        if (error != 0) error++;
        negative = total.negative;
    }

    // For a sum of zero, whose sign depends on the signs of the terms. Returns the term_bit of a zero with the sign
    // that wins in this mode (minus if rounding down, else plus) if any term has that sign, and otherwise with the
    // opposite sign.
    FPA_DEVICE uint32_t signs_of_terms() const
    {
        const uint32_t decisive = of.header.mode == DOWNWARD;
        for (uint64_t t = 0; t < of.terms; t++)
            if ((entry.term(of.a, t).negative ^ entry.term(of.b, t).negative ^ of.negates) == decisive)
                return term_bit(KIND_ZERO, decisive);
        return term_bit(KIND_ZERO, decisive ^ 1);
    }

    const multimodular_launch &launch;
    const reduction_header &of;
    const Entry entry;
    const uint32_t cell, own; // that of its lowest pieces, and its index among the panel's entries
    LaneInteger total = {};
    int64_t base = 0;  // the position of the total's lowest bit
    int64_t error = 0; // a position that bounds the total's error, or 0 if the total rounds as the true sum does
    bool negative = false;
};

// Rounds and stores the entries of the lanes in `ready`, each by a group of the layout R. The whole warp calls it.
template <class R>
FPA_DEVICE void store_entries(const reduction_header &of, const Decided &own, uint32_t ready)
{
    Decided *all = reinterpret_cast<Decided *>(ptx::shared_memory()) + 32 * warp_of_block();
    all[warp_lane()] = own;
    ptx::sync_warp();
    FPA_ROLLED
    for (uint32_t first = 0; first < 32; first += 32 / R::LANES) {
        if ((ready >> first & ptx::low_mask(32 / R::LANES)) == 0) continue;
        const uint32_t lane = first + warp_lane() / R::LANES;
        const Decided x = all[lane];
        const int under = x.total.length - R::BITS - 32; // the bits under the guard
        uint32_t words[R::LIMBS + 1];
        x.total.read(words, under + 32 * slice::offset<R>());
        Guarded<R> head = {{}, words[0] | x.total.has_bits_under(under)};
        FPA_UNROLL
        for (int i = 0; i < R::LIMBS; i++) head.limbs.limb[i] = words[i + 1];
        store_sum(of, x.position, x.outline, head, (ready >> lane & 1) != 0);
    }
}

// The kernel: one thread for each entry of the panel. It stores the entry, or marks it as pending, for a try with more
// bits or for a dot.
template <int Lanes, int Limbs>
FPA_DEVICE void round_entries(const multimodular_launch &launch)
{
    const reduction_header &of = launch.of;
    const side(&sides)[2] = launch.sides;
    const uint32_t index = 32 * uint32_t(warp_of_grid(of)) + warp_lane();
    const uint32_t row = index / sides[1].count;
    const uint32_t col = index % sides[1].count;
    const Entry entry(of, sides[0].first + row, sides[1].first + col);
    uint8_t *pending = row < sides[0].count ? of.pending + entry.row * of.cols + entry.col : nullptr;
    const bool wanted = pending && entry.is_wanted() && (!launch.retries || *pending);
    Decided decided = {};
    const bool passed = wanted && Rebuilt(launch, row, col).decide(decided);
    if (wanted) *pending = !passed;

    const uint32_t ready = ptx::ballot(passed);
    const uint32_t failed = ptx::ballot(wanted && !passed);
    if (warp_lane() == 0 && failed) ptx::atomic_add(&launch.tally->failures, uint64_t(ptx::count_ones(failed)));
    entry.note_rare((failed ? RARE_FAILED_ENTRY : 0) | (ready ? RARE_MULTIMODULAR : 0) |
                    (launch.retries && (ready | failed) ? RARE_MORE_PRIMES : 0));
    store_entries<Layout<Lanes, Limbs>>(of, decided, ready);
}

} // namespace fpa::matrix
