// The kernel for a leaf of a triangular solve, of Cholesky or of LDL^T. Once a triangle and its divisors are known, the
// rows of the leaf are independent, so a block takes some rows through all the columns.
//
// In a factorisation the triangle is made from the leaf's top rows. The first task has those, and the others follow it
// a column behind.
#pragma once

#include "real/mul.cuh"
#include "real/sqrt.cuh"
#include "reduce/leaf.cuh"

namespace fpa::matrix {

// W, Words and N are as for Leaf, and Kind is an enum leaf_kind.
template <class W, int Words, int N, int Kind>
FPA_DEVICE void leaf_of_triangle(const leaf_launch &launch)
{
    constexpr bool FACTORS = Kind == LEAF_CHOLESKY || Kind == LEAF_LDL;
    Leaf<W, Words, N> leaf(launch);
    Order order(launch, leaf.spare_memory());
    const uint64_t task = FACTORS ? order.await(0, order.draw()) : ptx::block_index();
    const bool leads = FACTORS && task == 0;
    const uint64_t first = leads ? 0 : (task - FACTORS) * launch.task_rows + (FACTORS ? launch.cols : 0);
    const uint32_t rows = leads ? launch.cols : uint32_t(lesser<uint64_t>(launch.rows - first, launch.task_rows));
    const place &x = launch.x;
    const place &triangle = launch.triangle;
    if constexpr (Kind == LEAF_SOLVE)
        leaf.invert({launch.spare, int64_t(task * launch.cols), 1}, diagonal_of(triangle), launch.cols);
    ptx::sync_block();

    FPA_ROLLED
    for (uint32_t j = 0; j < launch.cols; j++) {
        if (FACTORS && !leads) order.await(j + 1);
        const uint32_t above = leads ? j : 0; // the rows that are finished
        const Line column = along_column(x, first + above, j);
        leaf.update({column, along_row(x, first + above, 0), along_row(triangle, j, 0), x.row_step, rows - above, j});
        if constexpr (Kind == LEAF_UNIT_SOLVE) continue;

        const Line divisor =
            Kind == LEAF_CHOLESKY ? along_row(launch.work, 0, j) : along_row(Kind == LEAF_LDL ? x : triangle, j, j);
        if constexpr (Kind == LEAF_CHOLESKY) {
            leaf.apply(divisor, column, column, leads,
                       [](Environment &env, const Real<W> &a, const Real<W> & /*b*/, Rounding to) {
                           return real::sqrt(env, a, to);
                       });
            ptx::sync_block();
        }
        const Line under = {x, column.index(leads), column.step};
        if constexpr (Kind == LEAF_SOLVE)
            leaf.divide(under, divisor, {launch.spare, int64_t(task * launch.cols + j), 0}, rows);
        else
            leaf.divide(under, divisor, rows - above - leads);
        if constexpr (Kind == LEAF_LDL) {
            ptx::sync_warp(); // each group multiplies the row that it divided
            leaf.apply(along_column(triangle, j + 1, j), under, divisor, leads ? rows - j - 1 : 0,
                       [](Environment &env, const Real<W> &a, const Real<W> &b, Rounding to) {
                           return real::mul(env, a, b, to);
                       });
        }
        ptx::sync_block();
        if (leads) order.advance();
    }
    leaf.finish();
}

} // namespace fpa::matrix
