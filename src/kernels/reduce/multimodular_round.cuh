// The last kernel of a multimodular matrix product. A warp rebuilds one entry by the Chinese remainder theorem, adds
// the result's old value if asked, applies Ziv's test and rounds. See docs/internals/matrix-algorithms.md,
// "Multimodular products".
#pragma once

#include "reduce/multimodular.cuh"

namespace fpa::matrix {

// One warp's work on one entry. All lanes call every method. Each holds `Limbs` limbs of the result.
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

    // Stores the entry, or marks it as pending, for a try with more bits or for the dot kernel.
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
    // Returns false, having stored nothing, if the row or column has a special element, or if Ziv's test fails.
    FPA_DEVICE bool round()
    {
        const line row = launch.lines[entry.row];
        const line col = launch.lines[of.rows + entry.col];
        if (row.special || col.special) return false;
        int64_t *columns = reinterpret_cast<int64_t *>(ptx::shared_memory()) +
                           warp_of_block() * (launch.product_words + launch.total_columns);
        total = {columns, int(launch.product_words), BIAS + row.top + col.top - launch.widths[0] - launch.widths[1]};
        rebuild();

        // Truncating a factor changes a term by less than one unit times the other factor: under 2^lack units.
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

    // Sets the total to the integer product: the sum of the weighted residues times their cofactors M / p, less the
    // nearest multiple of M. cuBLAS has left that sum in `sums` as 16-bit columns, followed by its ratio to M.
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

    // Replaces the total with the product plus c. The new total holds all of the larger of the two. If the smaller has
    // bits below column 1, a signed unit in column 0 stands for them, as a sticky bit.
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

    // For a sum of zero, whose sign depends on the signs of the terms. Returns the term_bit of a zero with the sign
    // that wins in this mode (minus if rounding down, else plus) if any term has that sign, and otherwise with the
    // opposite sign.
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
    int64_t error = 0; // a position that bounds the total's error, or 0 if the total rounds as the true sum does
};

// The kernel: one warp for each entry of the panel.
template <int Limbs>
FPA_DEVICE void round_entries(const multimodular_launch &launch)
{
    const uint64_t index = warp_of_grid(launch.of);
    if (index < launch.each) Rebuilt<Limbs>(launch, uint32_t(index)).run();
}

} // namespace fpa::matrix
