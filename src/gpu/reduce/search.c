/* Launches searches, and exchanges of rows. */
#include "core/thread.h"
#include "gpu/reduce/matrix.h"
#include "gpu/reduce/reduce.h"

/* An entry gets more blocks only while each thread keeps THREAD_TERMS terms, and the grid stays within
 * BLOCKS_EACH_PROCESSOR blocks for each SM. */
enum { THREAD_TERMS = 8, BLOCKS_EACH_PROCESSOR = 2, MOST_BLOCKS = 1 << 30 };

static void run_blocks(struct work *work, struct search_launch launch)
{
    launch.of.warps = 1;
    while (32 * launch.of.warps < least(launch.of.terms, MOST_SEARCH_THREADS)) launch.of.warps *= 2;
    const unsigned threads = 32 * launch.of.warps;
    struct grid grid = {
        "reduce/search.cuh", "search_launch", MOST_SEARCH_THREADS, 1, (size_t)CANDIDATE_BYTES * threads, 0,
        .threads = threads};
    const uint64_t entries = launch.of.rows * launch.of.cols;
    for (; launch.of.header.first < entries; launch.of.header.first += MOST_BLOCKS) {
        grid.blocks = least(entries - launch.of.header.first, MOST_BLOCKS) * launch.blocks;
        fpi_run_grid(work, grid, is_tabled(&launch.of) ? "matrix::search<true>" : "matrix::search<false>", &launch);
    }
}

void fpi_run_search(struct work *work, const struct reduction_header *of, enum goal goal, int64_t *tinies)
{
    const uint64_t entries = of->rows * of->cols;
    const uint64_t room = BLOCKS_EACH_PROCESSOR * (uint64_t)fpi_card()->processors / entries;
    const uint64_t blocks = least(of->terms / THREAD_TERMS / MOST_SEARCH_THREADS, room);
    struct search_launch launch = {.of = *of, .tinies = tinies, .blocks = 1, .goal = (int32_t)goal};
    if (tinies) STEP(work, fpi_driver->fill(tinies, UINT32_MAX, 2 * entries, fpi_thread.stream));
    if (blocks > 1) {
        struct search_launch first = launch;
        first.blocks = (uint32_t)blocks;
        first.found = fpi_scratch(work, entries * blocks * sizeof *first.found);
        run_blocks(work, first);
        launch.candidates = first.found;
        launch.of.terms = blocks;
    }
    run_blocks(work, launch);
}

fpa_status_t fpi_launch_swaps(const struct row_swaps *swaps)
{
    const struct swap_launch launch = {fpi_array_place(&swaps->matrix), fpi_cols(&swaps->matrix),
                                       fpi_count(&swaps->distances), fpi_array_place(&swaps->distances).values};
    const uint64_t blocks = divide_up(launch.cols * launch.matrix.quads, MATRIX_THREADS / 32);
    struct work work = {.status = FPA_OK};
    fpi_run_grid(
        &work,
        (struct grid){"reduce/swap_rows.cuh", "swap_launch", MATRIX_THREADS, 1, 0, blocks, .threads = MATRIX_THREADS},
        "matrix::swap_rows", &launch);
    return work.status;
}
