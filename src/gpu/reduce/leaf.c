/* Plans and launches the kernel for a leaf of a factorisation or a solve. */
#include "core/thread.h"
#include "gpu/reduce/matrix.h"

/* A leaf is bound by latency, so a lane has few limbs. */
enum { LEAF_LIMBS = 4 };

/* LU's tasks wait for each other twice a column. A single task is quicker for up to this many rows for each warp. */
enum { LONE_TASK_ROWS = 2 };

/* A block for each right-hand side is quicker for up to this many for each SM. */
enum { VECTOR_TURNS = 2 };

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

/* Launches a block for each right-hand side of a solve, if those are few. Returns whether it did. */
static bool run_vectors(struct work *work, const struct leaf_launch *launch, struct grid grid, uint64_t inverse_quads)
{
    grid.shared += VECTOR_BYTES(inverse_quads) + VECTOR_BYTES(launch->x.quads);
    if (launch->warps != LEAF || grid.shared > fpi_card()->shared_per_block ||
        launch->rows > VECTOR_TURNS * (uint64_t)fpi_card()->processors)
        return false;
    grid.file = "reduce/leaf_vector.cuh";
    grid.blocks = launch->rows;
    fpi_run_grid(work, grid, "matrix::leaf_of_vector<" TENSOR_DOT_ARGUMENTS ", %d>", launch);
    return true;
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

    const struct tensor_dot_plan plan =
        fpi_plan_tensor_dots(most(launch.x.quads, launch.triangle.quads), LEAF_LIMBS, CANDIDATE_BYTES);
    struct grid grid = plan.grid;
    const bool pivots = leaf->kind == LEAF_LU;
    const bool symmetric = leaf->kind == LEAF_CHOLESKY || leaf->kind == LEAF_LDL;
    const uint64_t inverse_quads = (uint64_t)(plan.layout.lanes * plan.layout.limbs / 4);
    launch.warps = grid.threads / 32;
    grid.parameter = "leaf_launch";
    grid.arguments[TENSOR_DOT_ARGUMENT_COUNT] = (int)leaf->kind;
    if (!pivots && !symmetric && run_vectors(&work, &launch, grid, inverse_quads)) return work.status;

    /* One task for each SM. A symmetric leaf's first task has the rows of its triangle. */
    const uint64_t rows = symmetric ? launch.rows - launch.cols : launch.rows;
    const bool alone = pivots && rows <= (uint64_t)LONE_TASK_ROWS * launch.warps;
    const uint64_t tasks = alone ? 1 : most((uint64_t)fpi_card()->processors - symmetric, 1);
    launch.task_rows = (uint32_t)most(divide_up(rows, tasks), 1);
    grid.blocks = symmetric + divide_up(rows, launch.task_rows);
    const bool ordered = (pivots || symmetric) && grid.blocks > 1;
    if (leaf->kind == LEAF_SOLVE)
        take_state(&work, &launch, false, grid.blocks * launch.cols, inverse_quads);
    else if (ordered)
        take_state(&work, &launch, ordered, pivots ? grid.blocks : 0, launch.x.quads);

    grid.file = pivots ? "reduce/leaf_lu.cuh" : "reduce/leaf_triangle.cuh";
    fpi_run_grid(&work, grid,
                 pivots ? "matrix::leaf_of_lu<" TENSOR_DOT_ARGUMENTS ">"
                        : "matrix::leaf_of_triangle<" TENSOR_DOT_ARGUMENTS ", %d>",
                 &launch);
    fpi_release_to(&work, 0);
    return work.status;
}
