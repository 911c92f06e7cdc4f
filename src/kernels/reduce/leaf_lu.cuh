// The kernel for a leaf of LU, by Crout's method with partial pivoting. Each column takes two *phases*, and a phase
// starts when all tasks of the one before are done. In the first, each task updates its rows of the column, and offers
// the largest as a candidate. In the second, each finds the pivot among the candidates and divides its rows by it.
#pragma once

#include "reduce/leaf.cuh"
#include "reduce/search.cuh"

namespace fpa::matrix {

template <class T>
FPA_DEVICE void exchange(T &x, T &y)
{
    const T held = x;
    x = y;
    y = held;
}

// One task: the rows from j + task * task_rows on, in a phase of column j. The whole block calls every method.
template <class W, int Words, int N>
class LuTask {
public:
    FPA_DEVICE LuTask(Leaf<W, Words, N> &its_leaf, uint32_t column, uint32_t its_task)
        : leaf(its_leaf), launch(leaf.launch), x(launch.x), j(column), task(its_task),
          first(j + task * launch.task_rows),
          rows(lesser(uint32_t(launch.rows) - lesser(first, uint32_t(launch.rows)), launch.task_rows))
    {
    }

    // The two phases share their calls, to keep the code small. A task that is alone has no candidates, and searches
    // the column itself.
    FPA_DEVICE void run(bool pivots) const
    {
        if (rows == 0) return;
        const bool alone = !launch.counters;
        if (pivots) {
            const Line offered = {launch.spare, 0, 1};
            const uint32_t winner = alone
                                        ? find_largest(along_column(x, j, j), rows)
                                        : find_largest(offered, (uint32_t(launch.rows) - j - 1) / launch.task_rows + 1);
            exchange_rows(alone ? j + winner : launch.candidate_rows[winner]);
            ptx::sync_block();
            leaf.divide(along_column(x, first + (task == 0), j),
                        alone ? along_row(x, j, j) : Line{launch.spare, winner, 0}, rows - (task == 0));
        }
        const int64_t along = pivots ? x.col_step : x.row_step; // from one entry to the next
        const int64_t across = pivots ? x.row_step : x.col_step;
        const int64_t own = pivots ? j + 1 : first;
        leaf.update({{x, own * along + j * across, along},
                     {x, own * along, across},
                     {x, j * across, along},
                     along,
                     !pivots     ? rows
                     : task == 0 ? launch.cols - j - 1
                                 : 0,
                     j},
                    !pivots);
        if (pivots || alone) return;
        offer(first + find_largest(along_column(x, first, j), rows));
    }

private:
    // The number of the element of greatest magnitude among the first `count`. For up to 32, each warp finds it alone.
    FPA_DEVICE uint32_t find_largest(const Line &column, uint32_t count) const
    {
        reduction_header of = {};
        of.header.options = launch.header.options;
        of.a = {corner(column.at), column.start, 0, {0, column.step}, nullptr, nullptr};
        const Search search(Entry(of, 1, uint64_t(0)), GREATEST_SIZE);
        const uint32_t warps = count <= 32 ? 1 : launch.warps;
        Candidate best = {Search::NO_KEY, 0};
        FPA_ROLLED
        for (uint32_t done = 0; done < count; done += 32 * warps) {
            const uint32_t t = done + (ptx::thread_index() & (32 * warps - 1));
            if (t < count) best = search.better(best, search.candidate(t));
        }
        const Candidate winner =
            search.best_of_block(best, warps, reinterpret_cast<Candidate *>(leaf.spare_memory()) + 1);
        return ptx::shuffle(uint32_t(winner.number), 0, 32); // see uniform_warp
    }

    FPA_DEVICE ptx::Quad *quads_of(int64_t index) const
    {
        return static_cast<ptx::Quad *>(x.values) + index * int64_t(x.quads);
    }

    // Copies the element in that row of the column to this task's candidate.
    FPA_DEVICE void offer(uint32_t row) const
    {
        const int64_t index = along_row(x, row, j).start;
        for (uint32_t q = ptx::thread_index(); q < x.quads; q += 32 * launch.warps)
            static_cast<ptx::Quad *>(launch.spare.values)[task * x.quads + q] = quads_of(index)[q];
        if (ptx::thread_index() != 0) return;
        launch.spare.headers[task] = x.headers[index];
        launch.candidate_rows[task] = row;
    }

    // Exchanges row j with the pivot's. The task that has the pivot's row does that in column j, which it then divides.
    // The first task does it in the other columns, and then finishes row j.
    FPA_DEVICE void exchange_rows(uint32_t row) const
    {
        if (task == 0 && ptx::thread_index() == 0) static_cast<int64_t *>(launch.work.values)[j] = row - j;
        if (!launch.counters) ptx::sync_block(); // all warps have searched the column
        FPA_ROLLED
        for (uint32_t col = leaf.warp; col < launch.cols && row != j; col += launch.warps) {
            if (col == j ? row - first >= rows : task != 0) continue;
            const int64_t pair[] = {along_row(x, j, col).start, along_row(x, row, col).start};
            const uint32_t headers[] = {x.headers[pair[0]], x.headers[pair[1]]};
            FPA_ROLLED
            for (uint32_t q = warp_lane(); q < x.quads; q += 32) exchange(quads_of(pair[0])[q], quads_of(pair[1])[q]);
            ptx::sync_warp();
            if (warp_lane() != 0) continue;
            x.headers[pair[0]] = headers[1];
            x.headers[pair[1]] = headers[0];
            if (x.ternary) exchange(x.ternary[pair[0]], x.ternary[pair[1]]);
        }
    }

    Leaf<W, Words, N> &leaf;
    const leaf_launch &launch;
    const place &x;
    const uint32_t j, task, first, rows;
};

// The kernel. W, Words and N are as for Leaf.
template <class W, int Words, int N>
FPA_DEVICE void leaf_of_lu(const leaf_launch &launch)
{
    Leaf<W, Words, N> leaf(launch);
    Order order(launch, leaf.spare_memory());
    const uint32_t tasks = (uint32_t(launch.rows) - 1) / launch.task_rows + 1;
    const uint32_t end = 2 * launch.cols * tasks;
    FPA_ROLLED
    for (uint32_t drawn = order.draw(), phase = 0;;) {
        const uint32_t ticket = order.await(drawn < end ? drawn - drawn % tasks : 0, drawn);
        if (ticket >= end) break;
        while (ticket >= (phase + 1) * tasks) phase++;
        LuTask<W, Words, N>(leaf, phase / 2, ticket - phase * tasks).run(phase % 2 != 0);
        ptx::sync_block();
        drawn = order.draw();
        order.advance();
    }
    leaf.finish();
}

} // namespace fpa::matrix
