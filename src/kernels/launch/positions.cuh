// Writes a table of each element's position in its storage, for a shape with more than the two axes that kernels index
// by strides. See docs/internals/design.md, "Shapes".
#pragma once

#include "abi/shape.h"
#include "warp/ptx.cuh"

namespace fpa {

// One thread for each entry of the table.
FPA_DEVICE void write_positions(const position_launch &launch)
{
    const uint64_t i = uint64_t(ptx::block_index()) * POSITION_THREADS + ptx::thread_index();
    if (i < launch.count)
        launch.positions[i] = launch.origin + fpi_offset(&launch.shape, &launch.shape, launch.first + i);
}

} // namespace fpa
