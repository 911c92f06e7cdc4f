// Applies the row exchanges of pivoting to a matrix, in order. See struct row_swaps in ir/reduction.h.
#pragma once

#include "reduce/entry.cuh"

namespace fpa::matrix {

// One warp for each quad of each column. It takes 16 exchanges at a time, which involve at most 32 rows. Each lane
// follows one of those rows through the exchanges, and then moves its quad straight to where it ends. Two lanes that
// follow the same row store the same.
FPA_DEVICE void swap_rows(const swap_launch &launch)
{
    const place &at = launch.matrix;
    const uint64_t warp = uint64_t(ptx::block_index()) * (MATRIX_THREADS / 32) + warp_of_block();
    const int64_t quads = int64_t(at.quads);
    const int64_t quad = int64_t(warp % at.quads);
    if (warp / at.quads >= launch.cols) return;
    ptx::Quad *values = static_cast<ptx::Quad *>(at.values) + quad;
    const int64_t column = int64_t(warp / at.quads) * at.col_step;
    for (uint64_t first = 0; first < launch.count; first += 16) {
        const uint32_t count = uint32_t(lesser<uint64_t>(launch.count - first, 16));
        const uint64_t own = first + lesser(warp_lane() % 16, count - 1);
        const uint64_t from = own + (warp_lane() < 16 ? 0 : uint64_t(launch.distances[own]));
        uint64_t to = from;
        for (uint32_t t = 0; t < count; t++) {
            const uint64_t other = Group<32>::word_from(16 + t, from);
            to = to == first + t ? other : to == other ? first + t : to;
        }

        const int64_t i = column + int64_t(from) * at.row_step;
        const int64_t j = column + int64_t(to) * at.row_step;
        const bool moves_header = i != j && quad == 0;
        const ptx::Quad value = i != j ? values[i * quads] : ptx::Quad{};
        const uint32_t header = moves_header ? at.headers[i] : 0;
        const int8_t ternary = moves_header && at.ternary ? at.ternary[i] : int8_t(0);
        ptx::sync_warp();
        if (i != j) values[j * quads] = value;
        if (moves_header) at.headers[j] = header;
        if (moves_header && at.ternary) at.ternary[j] = ternary;
        ptx::sync_warp();
    }
}

} // namespace fpa::matrix
