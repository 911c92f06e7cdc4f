/* Plans and launches the kernel for a leaf of a factorisation or a solve. */
#include <stdlib.h>

#include "core/thread.h"
#include "gpu/reduce/matrix.h"

/* A leaf is bound by latency, so a lane has few limbs. */
enum { LEAF_LIMBS = 4 };

/* The layout of divisions and roots. Its scratch serves the dots too. */
static struct plan plan_operations(uint64_t words)
{
    const struct demand demand = {
        .family = getenv("FPA_X_FAMILY") ? FAMILY_QUOTIENT : FAMILY_WHOLE_PRODUCT,
        .bits = 32 * (fpa_prec_t)words,
        .count = SIZE_MAX,
        .access = ACCESS_ROW,
        .digits = true,
        .least_lanes = lanes_for(words, getenv("FPA_X_LIMBS") ? (uint64_t)atoi(getenv("FPA_X_LIMBS")) : LEAF_LIMBS)};
    struct plan plan = fpi_plan(&demand, fpi_card());
    plan.scratch = (int)most((uint64_t)plan.scratch, fpi_tensor_dot_scratch(words));
    return plan;
}

/* Allocates the counters, and `spare_count` spare elements of that many quads, each with a row. */
static void take_state(struct work *work, struct leaf_launch *launch, bool ordered, uint64_t spare_count,
                       uint64_t quads)
{
    const uint64_t value_bytes = spare_count * quads * QUAD_BYTES;
    uint64_t *state = fpi_scratch(work, (LEAF_COUNTERS + spare_count) * sizeof *state + value_bytes);
    if (!state) return;
    if (ordered) {
        launch->counters = state;
        STEP(work, fpi_driver->fill(state, 0, (size_t)2 * LEAF_COUNTERS, fpi_thread.stream));
    }
    launch->candidate_rows = (uint32_t *)(state + LEAF_COUNTERS + value_bytes / sizeof *state);
    launch->spare =
        (struct place){state + LEAF_COUNTERS, launch->candidate_rows + spare_count, .row_step = 1, .quads = quads};
}

fpa_status_t fpi_launch_leaf(const struct leaf *leaf)
{
    struct work work = {.status = FPA_OK};
    struct leaf_launch launch = {
        {.end = UINT64_MAX, .prec = (int32_t)leaf->x.storage->prec, .mode = NEAREST_EVEN, .options = leaf->options},
        fpi_array_place(&leaf->x),
        fpi_array_place(&leaf->triangle),
        fpi_array_place(&leaf->work),
        fpi_rows(&leaf->x),
        .cols = (uint32_t)fpi_cols(&leaf->x)};
    STEP(&work, fpi_flag_word(&launch.header.flags));

    const uint64_t words = tensor_dot_words(most(launch.x.quads, launch.triangle.quads));
    const struct plan plan = plan_operations(4 * most(launch.x.quads, launch.triangle.quads));
    struct grid grid = fpi_plan_tensor_dots(words, (uint64_t)plan.scratch, CANDIDATE_BYTES);
    const bool pivots = leaf->kind == LEAF_LU;
    const bool symmetric = leaf->kind == LEAF_CHOLESKY || leaf->kind == LEAF_LDL;
    launch.warps = grid.threads / 32;

    /* One task for each SM. LU's tasks wait for each other twice a column, which a single task avoids. */
    const uint64_t rows = symmetric ? launch.rows - launch.cols : launch.rows;
    const uint64_t processors = (uint64_t)fpi_card()->processors;
    launch.task_rows =
        (uint32_t)(pivots && rows <= (getenv("FPA_X_ALONE") ? (uint64_t)atoi(getenv("FPA_X_ALONE")) : 2) * launch.warps
                       ? rows
                       : most(divide_up(rows, most(processors - symmetric, 1)), 1));
    if (pivots && getenv("FPA_X_ROWS"))
        launch.task_rows = (uint32_t)most(launch.task_rows, (uint64_t)atoi(getenv("FPA_X_ROWS")));
    grid.blocks = symmetric + divide_up(rows, launch.task_rows);
    const bool ordered = (pivots || symmetric) && grid.blocks > 1;
    if (leaf->kind == LEAF_SOLVE)
        take_state(&work, &launch, false, grid.blocks * launch.cols, (uint64_t)(plan.lanes * plan.limbs / 4));
    else if (ordered)
        take_state(&work, &launch, ordered, pivots ? grid.blocks : 0, launch.x.quads);

    grid.file = pivots ? "reduce/leaf_lu.cuh" : "reduce/leaf_triangle.cuh";
    grid.parameter = "leaf_launch";
    const int arguments[] = {plan.lanes, plan.limbs, plan.method, plan.scratch, (int)words, (int)leaf->kind};
    memcpy(grid.arguments, arguments, sizeof arguments);
    fpi_run_grid(&work, grid,
                 pivots ? "matrix::leaf_of_lu<" LAYOUT_ARGUMENTS ", %d>"
                        : "matrix::leaf_of_triangle<" LAYOUT_ARGUMENTS ", %d, %d>",
                 &launch);
    fpi_release_to(&work, 0);
    return work.status;
}
