/* Launches sorting, and the checks of indices. */
#include "core/thread.h"
#include "gpu/reduce/matrix.h"
#include "gpu/reduce/reduce.h"

fpa_status_t fpi_launch_sort(const struct line_sweep *sweep)
{
    struct work work = {.status = FPA_OK};
    struct sort_launch launch = {fpi_lined(&sweep->r),
                                 fpi_lined(&sweep->x),
                                 fpi_count_from(&sweep->x.shape, ROW_AXIS),
                                 fpi_cols(&sweep->x),
                                 .origin = sweep->kind == SORTED_NUMBERS ? -1 : sweep->x.first,
                                 .options = sweep->options};
    const uint64_t blocks = divide_up(launch.lines * divide_up(launch.length, SORT_RUN), SORT_THREADS);
    const struct grid grid = {"reduce/sort.cuh", "sort_launch", SORT_THREADS, 1, 0, blocks, .threads = SORT_THREADS};
    struct sort_item *buffers[2] = {NULL};
    for (uint64_t k = 0; k < 2 && launch.length > (uint64_t)SORT_RUN << k; k++)
        buffers[k] = fpi_scratch(&work, fpi_count(&sweep->x) * sizeof **buffers);
    for (uint64_t sorted = SORT_RUN, turn = 0; launch.run < launch.length; launch.run = sorted, sorted *= 2, turn++) {
        launch.from = launch.to;
        launch.to = sorted < launch.length ? buffers[turn % 2] : NULL;
        fpi_run_grid(&work, grid, "matrix::sort", &launch);
    }
    fpi_release_to(&work, 0);
    return work.status;
}

fpa_status_t fpi_launch_locating(const struct locating *locating)
{
    struct work work = {.status = FPA_OK};
    struct locate_launch launch = {fpi_array_place(&locating->index).values,
                                   locating->index.shape,
                                   locating->target,
                                   locating->origin,
                                   fpi_count(&locating->index),
                                   fpi_size(&locating->target),
                                   locating->passes,
                                   .faults = locating->r.storage->values,
                                   .repeats = (int32_t)locating->repeats};
    if (fpi_count(&locating->r) > INDEX_FAULTS) launch.positions = (int64_t *)launch.faults + INDEX_FAULTS;
    const struct grid grid = {
        "launch/locate.cuh",        "locate_launch", POSITION_THREADS, 1, 0, divide_up(launch.count, POSITION_THREADS),
        .threads = POSITION_THREADS};
    fpi_grid_kernel(&work, grid, "locate");
    if (locating->repeats != REPEATS_ALLOWED)
        launch.owners = fpi_scratch(&work, (launch.limit + 1) * sizeof *launch.owners);
    STEP(&work, fpi_driver->fill(launch.faults, 0, (size_t)2 * INDEX_FAULTS, fpi_thread.stream));
    for (launch.step = launch.owners ? LOCATE_BEGIN : LOCATE_END; launch.step <= LOCATE_END; launch.step++)
        fpi_run_grid(&work, grid, "locate", &launch);
    fpi_release_to(&work, 0);
    return work.status;
}
