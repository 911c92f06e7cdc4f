// The second half of a multimodular product: a warp rebuilds an entry, adds the addend, and tests and rounds the sum.
#pragma once

#include "reduce/multimodular.cuh"

namespace fpa::matrix {

template <int Limbs>
class Rebuilt {
public:
    // The entry is number `index` of the panel.
    FPA_DEVICE Rebuilt(const multimodular_launch &its_launch, uint32_t index)
        : launch(its_launch), of(launch.of),
          entry(of, launch.first[0] + index / launch.count[1], launch.first[1] + index % launch.count[1]),
          sums(launch.values + uint64_t(index) * column_count(launch))
    {
    }

    FPA_DEVICE void run()
    {
        uint8_t &pending = of.pending[entry.row * of.cols + entry.col];
        if (launch.retries && !pending) return;
        const bool failed = entry.is_wanted() && !round();
        ptx::sync_warp();
        if (warp_lane() == 0) pending = failed;
        if (warp_lane() == 0 && failed) ptx::atomic_add(&launch.tally->failures, 1);
        entry.note_rare((failed ? RARE_FAILED_ENTRY : RARE_MULTIMODULAR) | (launch.retries ? RARE_MORE_PRIMES : 0));
    }

private:
    FPA_DEVICE bool round()
    {
        const line row = launch.lines[entry.row];
        const line col = launch.lines[of.rows + entry.col];
        if (row.special || col.special) return false;
        int64_t *columns = reinterpret_cast<int64_t *>(ptx::shared_memory()) +
                           warp_of_block() * (launch.product_words + launch.total_columns);
        total = {columns, int(launch.product_words), BIAS + row.top + col.top - launch.widths[0] - launch.widths[1]};
        rebuild();

        // Each term lacks less than a unit of a factor that was cut, times the other.
        const uint32_t lack = greater(row.bits > launch.widths[0] ? launch.widths[1] : 0,
                                      col.bits > launch.widths[1] ? launch.widths[0] : 0);
        if (lack > 0 && row.bits > 0 && col.bits > 0) error = total.base + lack + of.term_bits + 1;

        uint32_t kinds = 0;
        if (of.adds) {
            const Stored c = entry.addend();
            kinds = term_bit(c.kind(), c.negative);
            if (c.is_regular()) take_addend(c);
        }
        if (error != 0 && kinds < term_bit(KIND_INF, 0)) {
            const int error_bits = int(lesser<int64_t>(greater<int64_t>(error - total.base, 33), length));
            if (!entry.decides(total.size(), length, error_bits)) return false;
        }
        entry.store<Limbs>(total, length, negative, kinds | (length == 0 ? signs_of_terms() : 0));
        return true;
    }

    // The sum of the weighted residues times their cofactors, less the nearest multiple of M.
    FPA_DEVICE void rebuild()
    {
        const int64_t multiple = (int64_t(sums[2 * total.count]) + (1LL << (FRACTION_BITS - 1))) >> FRACTION_BITS;
        for (int c = int(warp_lane()); c < total.count; c += 32)
            total.columns[c] = int64_t(sums[2 * c]) +
                               ((int64_t(sums[2 * c + 1]) & ptx::low_mask(COLUMN_BITS)) << COLUMN_BITS) +
                               (c > 0 ? int64_t(sums[2 * c - 1]) >> COLUMN_BITS : 0) - multiple * launch.product[c];
        ptx::sync_warp();
        negative = total.take_size() != (of.negates != 0);
        length = total.size().length();
    }

    // The new total holds the larger of the two whole. If the other reaches under it, a unit in column 0 stands for
    // what is left out.
    FPA_DEVICE void take_addend(const Stored &c)
    {
        const Total product = total;
        const int64_t product_top = length > 0 ? product.base + length : 0;
        if (error < product_top && product_top + 2 < c.top() - of.header.prec - 2) error = 0; // only its sign matters
        const int64_t top = greater(product_top, c.top()) + 2;
        const int64_t bottom = lesser(length > 0 ? product.base : top, c.bottom());
        const int count = int(lesser<int64_t>((top - bottom) / 32 + 4, launch.total_columns));
        total = {product.columns + product.count, count, top - 32 * count};
        total.clear();
        const bool product_cut = total.add(product.size(), product.base, negative, 1, top);
        const bool addend_cut = total.add(c.significand, c.bottom(), c.negative != 0, 1, top);
        if (warp_lane() == 0 && (product_cut || addend_cut))
            total.columns[0] = (product_cut ? negative : c.negative != 0) ? -1 : 1;
        ptx::sync_warp();
        if (error != 0) error++;
        negative = total.take_size();
        length = total.size().length();
    }

    // For a sum of zero: the terms' signs, as far as they are needed for its own.
    FPA_DEVICE uint32_t signs_of_terms() const
    {
        const uint32_t decisive = of.header.mode == DOWNWARD;
        for (uint64_t k = warp_lane(); k - warp_lane() < of.terms; k += 32) {
            const uint64_t t = lesser(k, of.terms - 1);
            if (ptx::any((entry.term(of.a, t).negative ^ entry.term(of.b, t).negative ^ of.negates) == decisive))
                return term_bit(KIND_ZERO, decisive);
        }
        return term_bit(KIND_ZERO, decisive ^ 1);
    }

    const multimodular_launch &launch;
    const reduction_header &of;
    const Entry entry;
    const double *const sums;
    Total total = {};
    int length = 0;
    bool negative = false;
    int64_t error = 0; // a position that it is under, or 0 if the total rounds as the true sum does
};

template <int Limbs>
FPA_DEVICE void round_entries(const multimodular_launch &launch)
{
    const uint64_t index = warp_of_grid(launch.of);
    if (index < launch.each) Rebuilt<Limbs>(launch, uint32_t(index)).run();
}

} // namespace fpa::matrix
