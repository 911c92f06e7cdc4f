// Applies the row exchanges of pivoting to a matrix, in order. See struct row_swaps in ir/reduction.h.
#pragma once

#include "reduce/entry.cuh"

namespace fpa::matrix {

template <class T>
FPA_DEVICE void exchange(T &x, T &y)
{
    const T held = x;
    x = y;
    y = held;
}

// Each thread moves one quad of one column through all the exchanges, so threads need no synchronisation.
FPA_DEVICE void swap_rows(const swap_launch &launch)
{
    const place &at = launch.matrix;
    const uint64_t thread = uint64_t(ptx::block_index()) * MATRIX_THREADS + ptx::thread_index();
    const int64_t quads = int64_t(at.quads);
    const int64_t quad = int64_t(thread % at.quads);
    if (thread / at.quads >= launch.cols) return;
    ptx::Quad *values = static_cast<ptx::Quad *>(at.values) + quad;
    for (uint64_t row = 0; row < launch.count; row++) {
        const int64_t i = int64_t(row) * at.row_step + int64_t(thread / at.quads) * at.col_step;
        const int64_t j = i + launch.distances[row] * at.row_step;
        if (i == j) continue;
        exchange(values[i * quads], values[j * quads]);
        if (quad == 0) exchange(at.headers[i], at.headers[j]);
        if (quad == 0 && at.ternary) exchange(at.ternary[i], at.ternary[j]);
    }
}

} // namespace fpa::matrix
