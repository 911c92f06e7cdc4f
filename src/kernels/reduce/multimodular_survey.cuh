// The kernels that look at the factors before a multimodular matrix product. They choose how to scale them to integers,
// and tell the host how many bits those need. See docs/internals/matrix-algorithms.md, "Multimodular products".
#pragma once

#include "abi/multimodular.h"
#include "reduce/entry.cuh"

namespace fpa::matrix {

// Element k of a row of a, or of a column of b.
FPA_DEVICE Stored factor(const reduction_header &of, uint32_t side, uint64_t line, uint64_t k)
{
    const lattice &x = side == 0 ? of.a : of.b;
    return {x.place, int64_t(line) * (side == 0 ? x.row_step : x.col_step) + int64_t(k) * x.steps[1]};
}

// The median of `value` over the lanes where `counts` is true, or 0 if there are none. The whole warp calls it.
FPA_DEVICE int32_t median(int32_t value, bool counts)
{
    const uint32_t lanes = ptx::ballot(counts);
    int excess = 0; // the count of lanes that sort before this one, less the count of the rest
    for (uint32_t left = lanes; left != 0; left &= left - 1) {
        const uint32_t lane = uint32_t(ptx::trailing_zeros(left));
        const int32_t other = int32_t(ptx::shuffle(uint32_t(value), lane, 32));
        excess += other < value || (other == value && lane < warp_lane()) ? 1 : -1;
    }
    const uint32_t middle = ptx::ballot(counts && (excess == 0 || excess == -1));
    return int32_t(ptx::shuffle(counts ? uint32_t(value) : 0, uint32_t(ptx::trailing_zeros(middle)), 32));
}

// One warp for each inner index k. It picks the power of two to move from column k of a to row k of b that evens out
// their typical exponents. That is a multiple of 8, and 0 if they differ by under 16. The typical exponent is the
// median of the lanes' means, which a few outliers do not move.
FPA_DEVICE void balance(const multimodular_launch &launch)
{
    const reduction_header &of = launch.of;
    const uint64_t k = warp_of_grid(of);
    if (k >= of.terms) return;
    int32_t typical[2];
    FPA_UNROLL
    for (uint32_t side = 0; side < 2; side++) {
        int64_t sum = 0;
        int64_t count = 0;
        for (uint64_t line = warp_lane(); line < (side == 0 ? of.rows : of.cols); line += 32) {
            const Stored x = factor(of, side, line, k);
            sum += x.is_regular() ? x.exponent : 0;
            count += x.is_regular();
        }
        typical[side] = median(int32_t(sum / greater<int64_t>(count, 1)), count > 0);
    }
    if (warp_lane() == 0) launch.balance[k] = (typical[0] - typical[1]) / 16 * 8;
}

// What balancing adds to the exponents of one side's elements at inner index k.
FPA_DEVICE int64_t scaling(const multimodular_launch &launch, uint32_t side, uint64_t k)
{
    return side == 0 ? -launch.balance[k] : launch.balance[k];
}

// One warp for each line. It finds the range of bits that the line's balanced elements span, as a struct line, and
// updates the tally that the host reads.
FPA_DEVICE void measure_lines(const multimodular_launch &launch)
{
    const reduction_header &of = launch.of;
    const uint64_t index = warp_of_grid(of);
    if (index >= of.rows + of.cols) return;
    const uint32_t side = index >= of.rows;
    int64_t top = 0;
    int64_t bottom = 2 * BIAS;
    bool special = false;
    for (uint64_t k = warp_lane(); k < of.terms; k += 32) {
        const Stored x = factor(of, side, index - side * of.rows, k);
        special |= x.kind() > KIND_ZERO;
        if (!x.is_regular()) continue;
        top = greater(top, x.top() + scaling(launch, side, k));
        int64_t lowest = x.bottom() + scaling(launch, side, k);
        for (int i = 0; lowest < bottom; i++) {
            lowest += ptx::trailing_zeros(x.significand[i]);
            if (x.significand[i] != 0) bottom = lesser(bottom, lowest);
        }
    }
    top = greatest_of_warp(top);
    const int64_t bits = lesser<int64_t>(greater<int64_t>(top + greatest_of_warp(-bottom), 0), 1 << 30);
    special = ptx::any(special);
    if (warp_lane() != 0) return;
    launch.lines[index] = {(top ? top : BIAS) - BIAS, uint32_t(bits), special};
    ptx::atomic_max(special ? &launch.tally->special : &launch.tally->bits[side], special ? 1 : uint64_t(bits));
}

// One warp for each of SAMPLES entries, which the golden ratio scatters over the wanted part of the result.
FPA_DEVICE void sample_entries(const multimodular_launch &launch)
{
    const reduction_header &of = launch.of;
    const uint64_t index = warp_of_grid(of);
    const uint64_t i = (2 * index + 1) * of.rows / (2 * SAMPLES);
    const uint64_t cols = of.diagonal == 0 ? lesser(i + 1, of.cols) : of.cols;
    const Entry entry(of, i, ptx::multiply_high((index + 1) * 0x9e3779b97f4a7c15, cols));
    int32_t exponent = of.adds ? exponent_of(of.r.place.headers[entry.start(of.r)], 0) : NO_EXPONENT;
    for (uint64_t t = warp_lane(); t < of.terms; t += 32) exponent = greater(exponent, term_exponent<true>(entry, t));
    const int64_t top = highest_position(exponent);

    const int64_t least = top - BIAS - of.header.prec - DOT_MARGIN_BITS;
    uint64_t weighty = 0;
    for (uint64_t t = warp_lane(); t - warp_lane() < of.terms; t += 32) {
        exponent = t < of.terms ? term_exponent<true>(entry, t) : NO_EXPONENT;
        weighty += uint64_t(ptx::count_ones(ptx::ballot(exponent != NO_EXPONENT && exponent > least)));
    }

    // Either both lines are kept whole, or the error of truncating them must be under the largest term's ulp.
    const line row = launch.lines[entry.row];
    const line col = launch.lines[of.rows + entry.col];
    const int64_t width = lesser<int64_t>(BIAS + row.top + col.top - top + of.header.prec, greater(row.bits, col.bits));
    if (warp_lane() == 0)
        launch.samples[index] = {row.special || col.special ? ONES : uint32_t(greater<int64_t>(width, 0)),
                                 uint32_t(lesser<uint64_t>(weighty, ONES))};
}

} // namespace fpa::matrix
