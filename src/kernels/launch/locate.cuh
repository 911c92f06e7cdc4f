// Checks indices, and turns them into positions. Where equal ones matter it takes three launches: each index first
// clears its element's owner, then claims it, and last sees whether it has won.
#pragma once

#include "abi/lines.h"
#include "warp/group.cuh"

namespace fpa {

FPA_DEVICE void locate(const locate_launch &launch)
{
    const uint64_t i = uint64_t(ptx::block_index()) * POSITION_THREADS + ptx::thread_index();
    if (i >= launch.count) return;
    const uint64_t index = launch.index[2 * fpi_offset(&launch.index_shape, &launch.index_shape, i)];
    if (index >= launch.limit) {
        if (~i > launch.faults[INDEX_OUTSIDE]) ptx::atomic_max(launch.faults + INDEX_OUTSIDE, ~i);
        return;
    }
    const uint64_t element = launch.repeats == REPEATS_CLASH ? i / launch.passes : i;
    if (launch.step == LOCATE_BEGIN) launch.owners[index] = 0;
    if (launch.step == LOCATE_CLAIM) ptx::atomic_max(launch.owners + index, element);
    if (launch.step != LOCATE_END) return;

    const bool loses = launch.owners && launch.owners[index] != element;
    if (loses && launch.repeats == REPEATS_CLASH) ptx::atomic_max(launch.faults + INDEX_CLASHES, ~i);
    if (launch.positions)
        launch.positions[i] = loses ? -1 : launch.origin + fpi_offset(&launch.target, &launch.target, index);
}

} // namespace fpa
