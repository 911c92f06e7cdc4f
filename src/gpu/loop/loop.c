/* Runs a recorded loop, as launches short enough for a desktop's watchdog. They are split between outer passes. */
#include <stdlib.h>
#include <string.h>

#include "core/thread.h"
#include "gpu/elementwise/undecided.h"
#include "gpu/huge/operations.h"
#include "gpu/jit/kernel.h"
#include "gpu/jit/positions.h"
#include "gpu/loop/loop.h"
#include "gpu/loop/source.h"
#include "gpu/runtime/device.h"
#include "ir/secret.h"

static const double LAUNCH_SECONDS = 0.25;

static _Atomic uint64_t pass_limit;

void fpi_gpu_limit_passes(uint64_t most)
{
    pass_limit = most;
}

struct launch {
    struct launch_header header;
    struct loop_header loop;
    struct place table[NEAR_PLACES];
};

static uint64_t passes_at_once(const struct loop_plan *plan)
{
    const uint64_t limit = pass_limit;
    return limit ? limit : (uint64_t)(LAUNCH_SECONDS / plan->seconds) + 1;
}

/* If elements can stop, each launch but the last is waited for, to see whether any is left. One that an elementary
 * function could not decide has stopped where that launch found it, and the host does the rest of its passes. */
static void launch_passes(struct work *work, void *kernel, const struct op_list *list, const struct loop_plan *plan,
                          struct launch *launch, uint64_t passes)
{
    struct loop_header *loop = &launch->loop;
    const uint64_t at_once = passes_at_once(plan);
    const struct range all = {0, fpi_size(&list->shape)};
    for (uint32_t running = 1; running && loop->end_pass < passes && work->status == FPA_OK;) {
        loop->first_pass = loop->end_pass;
        loop->end_pass += least(passes - loop->first_pass, at_once);
        if (loop->stopped) STEP(work, fpi_driver->fill(loop->stopped, 0, 1, fpi_thread.stream));
        STEP(work, fpi_launch_grids(kernel, &plan->plan, &launch->header, all, plan->table));
        if (plan->elementary) fpi_finish_undecided(work, &launch->header, list, loop->first_pass, passes);
        if (loop->stopped && loop->end_pass < passes) fpi_receive(work, &running, loop->stopped, 1);
    }
}

static fpa_status_t run_source(const struct op_list *list, const struct loop_plan *plan,
                               const struct loop_source *source, uint64_t passes)
{
    void *kernel = NULL;
    FPI_TRY(fpi_text_kernel(source->text, fpi_shared_bytes(&plan->plan), &kernel));

    const size_t count = fpi_size(&list->shape);
    const size_t table_bytes = (size_t)source->places * sizeof(struct place);
    struct launch launch = {.header.cols = list->shape.extent[COL_AXIS]};
    struct work work = {.status = FPA_OK};
    fpi_place_operands(&work, source->table, list, (struct range){0, count});
    uint64_t *wrong = source->wrong ? fpi_scratch(&work, sizeof *wrong) : NULL;
    if (wrong) {
        *source->wrong = (int64_t)(uintptr_t)wrong;
        STEP(&work, fpi_driver->fill(wrong, 0, 2, fpi_thread.stream));
    }
    if (source->places <= NEAR_PLACES) {
        memcpy(launch.table, source->table, table_bytes);
    } else {
        struct place *far_table = fpi_scratch(&work, table_bytes);
        fpi_send(&work, far_table, source->table, table_bytes / sizeof(uint32_t));
        launch.loop.table = far_table;
    }
    if (source->breaks && passes > passes_at_once(plan))
        launch.loop.stopped = fpi_scratch(&work, sizeof(uint32_t) + count);
    if (plan->elementary) fpi_prepare_functions(&work, &launch.header, &plan->plan, count);
    launch_passes(&work, kernel, list, plan, &launch, passes);
    uint64_t complement = 0;
    if (wrong) fpi_receive(&work, &complement, wrong, 2);
    STEP(&work, fpi_coefficient_status(~complement));
    fpi_release_to(&work, 0);
    return work.status;
}

/* A kernel cannot hold a huge integer or a function of the host's. Nor can it take back what it has stored, for an
 * element that it then leaves to the host. Secrets do not go there at all. */
static bool can_be_fused(const struct op_list *list)
{
    bool stays = fpi_has_secrets(list);
    for (int k = 0; k < list->operand_count; k++) stays |= list->operands[k].written && list->operands[k].in_memory;
    for (int i = 0; i < list->op_count; i++) {
        const enum route route = fpi_operations[list->ops[i].code].route;
        if (fpi_needs_huge(list, &list->ops[i]) || route == ON_HOST || (route != ON_DEVICE && stays)) return false;
    }
    return true;
}

fpa_status_t fpi_launch_loop(const struct op_list *list, uint64_t passes)
{
    if (!can_be_fused(list)) return fpi_replay_loop(list, passes);

    const struct loop_plan plan = fpi_plan_loop(list, fpi_card());
    struct loop_source source;
    FPI_TRY(fpi_loop_source(list, &plan, &source));
    const fpa_status_t status = run_source(list, &plan, &source, passes);
    free(source.text);
    free(source.table);
    return status;
}
