/* Launches the kernel of partial sums, for sums across ranks, and converts its output to partials on the host. */
#include <stdlib.h>

#include "core/thread.h"
#include "gpu/reduce/matrix.h"

/* More warps share a range until the GPU is full, or until each has only this many iterations over its terms. */
enum { LEAST_TURNS = 8 };

/* Propagates the carries of the kernel's 32-bit columns in `found`, to make a partial with `limbs` 64-bit limbs. */
static void carry_columns(uint64_t *partial, const uint64_t *found, size_t limbs)
{
    partial[PARTIAL_REST] = found[PARTIAL_REST];
    partial[PARTIAL_KINDS] = found[PARTIAL_KINDS];
    const int64_t *columns = (const int64_t *)found + PARTIAL_SUM;
    __int128 sum = 0;
    for (size_t i = 0; i < limbs; i++, sum >>= 64) {
        sum += columns[2 * i] + (__int128)columns[2 * i + 1] * ((int64_t)1 << 32);
        partial[PARTIAL_SUM + i] = (uint64_t)sum;
    }
}

static void launch_partials(struct work *work, struct partial_launch *launch, bool dot)
{
    const struct sum_plan plan = fpi_plan_sums(&launch->of, dot);
    struct grid grid = plan.grid;
    grid.file = "reduce/sum_partials.cuh";
    grid.parameter = "partial_launch";
    const char *call = "matrix::partials<" SUM_ARGUMENTS ">";
    void *kernel = fpi_grid_kernel(work, grid, call);
    int resident = 1;
    STEP(work, fpi_driver->count_resident_blocks(kernel, grid.threads, grid.shared, &resident));

    launch->of.warps = grid.threads / 32;
    const uint64_t card_warps = (uint64_t)resident * (uint64_t)fpi_card()->processors * launch->of.warps;
    launch->warps = (uint32_t)most(least(card_warps / launch->count, plan.turns / LEAST_TURNS),
                                   launch->of.terms / MOST_WARP_TERMS + 1);
    grid.blocks = divide_up(launch->count * launch->warps, launch->of.warps);
    fpi_run_grid(work, grid, call, launch);
}

void fpi_run_partials(struct work *work, const struct reduction_header *of, bool dot, const struct partials *partials)
{
    const size_t count = partials->count, each = PARTIAL_SUM + 2 * partials->limbs;
    const size_t range_bytes = count * sizeof *partials->ranges;
    uint64_t *found = malloc(count * each * sizeof *found);
    if (!found) {
        work->status = FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
        return;
    }
    void *ranges = fpi_scratch(work, range_bytes);
    struct partial_launch launch = {.of = *of,
                                    .ranges = ranges,
                                    .partials = fpi_scratch(work, count * each * sizeof *found),
                                    .count = count,
                                    .columns = (uint32_t)(2 * partials->limbs)};
    fpi_send(work, ranges, partials->ranges, range_bytes / sizeof(uint32_t));
    STEP(work, fpi_driver->fill(launch.partials, 0, 2 * count * each, fpi_thread.stream));
    launch_partials(work, &launch, dot);
    fpi_receive(work, found, launch.partials, 2 * count * each);
    for (size_t i = 0; i < count && work->status == FPA_OK; i++)
        carry_columns(partials->words + i * (PARTIAL_SUM + partials->limbs), found + i * each, partials->limbs);
    free(found);
}
