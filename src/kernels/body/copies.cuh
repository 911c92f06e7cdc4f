// Small kernels around a loop body, for arrays that stay on the device. All arrays are dense.
#pragma once

#include "abi/body.h"
#include "warp/group.cuh"

namespace fpa::body {

FPA_DEVICE uint64_t thread_number()
{
    return uint64_t(ptx::block_index()) * COPY_THREADS + ptx::thread_index();
}

// Copies floats, with a thread for each quad. With `Unmarks` it then turns the source's 1/inf into zeros.
template <bool Unmarks>
FPA_DEVICE void copy_floats(const copy_launch &launch)
{
    const uint64_t q = thread_number();
    const uint64_t quads = launch.from.quads;
    if (q >= launch.count * quads) return;
    uint32_t *from = static_cast<uint32_t *>(launch.from.values) + 4 * q;
    const ptx::Quad quad = ptx::load_quad(from);
    ptx::store_quad(static_cast<uint32_t *>(launch.to.values) + 4 * q, quad);
    if (q < launch.count) launch.to.headers[q] = launch.from.headers[q];
    if (Unmarks && quad.word[3] == STORED_KIND(KIND_TINY) && q % quads == quads - 1 &&
        int32_t(launch.from.headers[q / quads]) >> 1 == EXPONENT_SPECIAL)
        from[3] = STORED_KIND(KIND_ZERO);
}

FPA_DEVICE void save_floats(const copy_launch &launch)
{
    copy_floats<true>(launch);
}

FPA_DEVICE void restore_floats(const copy_launch &launch)
{
    copy_floats<false>(launch);
}

// From integers of one quad to the uint64_t that a body sees.
FPA_DEVICE void integers_to_words(const copy_launch &launch)
{
    const uint64_t i = thread_number();
    if (i < launch.count)
        static_cast<uint64_t *>(launch.to.values)[i] = static_cast<uint64_t *>(launch.from.values)[2 * i];
}

// And back. A word that is too wide wraps and raises the overflow flag, as the result of an integer call does.
FPA_DEVICE void words_to_integers(const copy_launch &launch)
{
    const uint64_t i = thread_number();
    if (i >= launch.count) return;
    const uint64_t word = static_cast<uint64_t *>(launch.from.values)[i];
    const uint64_t kept = word & ~uint64_t(0) >> (64 - launch.width);
    static_cast<uint64_t *>(launch.to.values)[2 * i] = kept;
    if (kept != word) ptx::atomic_or(launch.flags, OVERFLOWED);
}

} // namespace fpa::body
