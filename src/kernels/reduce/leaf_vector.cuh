// The kernel for a leaf of a triangular solve with few right-hand sides, where only latency counts. A block has one
// right-hand side in shared memory, and a warp for each of its elements. A warp adds each term of its dot as soon as
// that is known, so only the last lies on the critical path. See docs/internals/matrix-algorithms.md, "Factorisations".
#pragma once

#include "reduce/leaf.cuh"

namespace fpa::matrix {

// A row of LEAF elements of that many quads, in shared memory at `start`. It takes VECTOR_BYTES.
FPA_DEVICE place shared_row(uint32_t *start, uint64_t quads)
{
    uint32_t *headers = start + 4 * LEAF * quads;
    return {start, headers, reinterpret_cast<int8_t *>(headers + LEAF), 0, 1, nullptr, {quads}};
}

// The whole warp calls it.
FPA_DEVICE void copy_element(const Line &to, const Line &from)
{
    const int64_t quads = int64_t(to.at.quads);
    for (uint32_t q = warp_lane(); q < quads; q += 32)
        static_cast<ptx::Quad *>(to.at.values)[to.start * quads + q] =
            static_cast<const ptx::Quad *>(from.at.values)[from.start * quads + q];
    if (warp_lane() != 0) return;
    to.at.headers[to.start] = from.at.headers[from.start];
    if (to.at.ternary && from.at.ternary) to.at.ternary[to.start] = from.at.ternary[from.start];
}

// W, Words and N are as for Leaf, and Kind is LEAF_SOLVE or LEAF_UNIT_SOLVE. A block has LEAF warps. The last has
// element 0, which has no dot, so it is free to do the divisions.
template <class W, int Words, int N, int Kind>
FPA_DEVICE void leaf_of_vector(const leaf_launch &launch)
{
    Leaf<W, Words, N> leaf(launch);
    const uint32_t own = LEAF - 1 - leaf.warp;
    const bool exists = own < launch.cols;
    const place &triangle = launch.triangle;
    const place inverses = shared_row(leaf.spare_memory(), W::WIDTH / 4);
    uint32_t *vector = leaf.spare_memory() + VECTOR_BYTES(W::WIDTH / 4) / 4;
    const place x = shared_row(vector, launch.x.quads);
    const auto job = [&](const place &row) {
        return DotJob{{row, own, 0}, {row, 0, 1}, along_row(triangle, own, 0), own, 1, 1};
    };

    if (exists) copy_element({x, own, 0}, along_row(launch.x, ptx::block_index(), own));
    if constexpr (Kind == LEAF_SOLVE) leaf.invert({inverses, 0, 1}, diagonal_of(triangle), launch.cols);
    ptx::sync_block();

    TensorDot<N> dot =
        TensorDot<N>::growing(job(x), exists, launch.header.options, ptx::shared_memory() + leaf.warp * W::SCRATCH);
    FPA_ROLLED
    for (uint32_t t = 0; t < launch.cols; t++) {
        if (own == t && t > 0 && !leaf.conclude(dot)) {
            const place row = shared_row(vector, launch.x.quads); // a copy, so that x can stay in registers
            finish_dot<W, Words, N>(launch.header, job(row), {launch.warps, leaf.warp, 1, true}, true);
        }
        if constexpr (Kind == LEAF_SOLVE) {
            ptx::sync_block();
            leaf.divide({x, t, 0}, along_row(triangle, t, t), {inverses, t, 0}, 1);
        }
        const bool adds = exists && own > t;
        const auto known = adds ? dot.fetch_known(t) : typename TensorDot<N>::Known{};
        ptx::sync_block();
        if (adds) dot.grow(t, known, launch.header.options);
    }
    if (exists) copy_element(along_row(launch.x, ptx::block_index(), own), {x, own, 0});
    leaf.finish();
}

} // namespace fpa::matrix
