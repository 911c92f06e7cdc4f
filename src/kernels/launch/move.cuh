// Gather and scatter: copies the elements at listed positions of an array, of any format, to or from a packed array.
#pragma once

#include "abi/protocol.h"
#include "warp/ptx.cuh"

namespace fpa {

// One thread for each 32-bit word. The thread of an element's first word also moves its header and ternary value.
FPA_DEVICE void move_elements(const move_launch &launch)
{
    const uint64_t i = uint64_t(ptx::block_index()) * MOVE_THREADS + ptx::thread_index();
    const uint64_t k = i / launch.words;
    if (k >= launch.count) return;
    const int64_t position = launch.array.positions[k];
    const auto move = [&](auto &own, auto &packed) { launch.scatters ? own = packed : packed = own; };
    move(static_cast<uint32_t *>(launch.array.values)[position * int64_t(launch.words) + int64_t(i % launch.words)],
         static_cast<uint32_t *>(launch.packed.values)[i]);
    if (i % launch.words != 0) return;
    if (launch.array.headers) move(launch.array.headers[position], launch.packed.headers[k]);
    if (launch.array.ternary) move(launch.array.ternary[position], launch.packed.ternary[k]);
}

} // namespace fpa
