// Tables of positions, for shapes that have more axes than a kernel steps through.
#pragma once

#include "abi/shape.h"
#include "warp/ptx.cuh"

namespace fpa {

// A thread for each entry.
FPA_DEVICE void write_positions(const position_launch &launch)
{
    const uint64_t i = uint64_t(ptx::block_index()) * POSITION_THREADS + ptx::thread_index();
    if (i < launch.count)
        launch.positions[i] = launch.origin + fpi_offset(&launch.shape, &launch.shape, launch.first + i);
}

} // namespace fpa
