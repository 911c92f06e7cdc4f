/* Runs a recorded loop, as launches short enough for a desktop's watchdog. They are split between outer passes. */
#include <stdlib.h>
#include <string.h>

#include "core/thread.h"
#include "gpu/elementwise/undecided.h"
#include "gpu/huge/operations.h"
#include "gpu/jit/kernel.h"
#include "gpu/jit/positions.h"
#include "gpu/loop/loop.h"
#include "gpu/loop/plan.h"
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

/* What a loop's first run works out, for the later ones. */
struct prepared {
    struct kept_plan kept;
    unsigned epoch;
    int ternaries; /* the operands that keep them, which fpa_keep_ternary may add to after the recording */
    void *kernel;  /* null if the loop runs call by call */
    struct loop_plan plan;
    struct loop_source source; /* without its text, and with the table that follows */
    struct place table[];
};

static uint64_t passes_at_once(const struct loop_plan *plan)
{
    const uint64_t limit = pass_limit;
    return limit ? limit : (uint64_t)(LAUNCH_SECONDS / plan->seconds) + 1;
}

/* If elements can stop, each launch but the last is waited for, to see whether any is left. One that an elementary
 * function could not decide has stopped where that launch found it, and the host does the rest of its passes. */
static void launch_passes(struct work *work, const struct op_list *list, const struct prepared *prepared,
                          struct launch *launch, uint64_t passes)
{
    const struct loop_plan *plan = &prepared->plan;
    struct loop_header *loop = &launch->loop;
    const uint64_t at_once = passes_at_once(plan);
    const struct index_range all = {0, fpi_size(&list->shape)};
    for (uint32_t running = 1; running && loop->end_pass < passes && work->status == FPA_OK;) {
        loop->first_pass = loop->end_pass;
        loop->end_pass += least(passes - loop->first_pass, at_once);
        if (loop->stopped) STEP(work, fpi_driver->fill(loop->stopped, 0, 1, fpi_thread.stream));
        STEP(work, fpi_launch_grids(prepared->kernel, &plan->plan, &launch->header, all, plan->table));
        if (prepared->source.elementary) fpi_finish_undecided(work, &launch->header, list, loop->first_pass, passes);
        if (loop->stopped && loop->end_pass < passes) fpi_receive(work, &running, loop->stopped, 1);
    }
}

/* `table` is a copy of the prepared one, to be completed. */
static fpa_status_t run_kernel(const struct op_list *list, const struct prepared *prepared, struct launch *launch,
                               struct place *table, uint64_t passes)
{
    const struct loop_source *source = &prepared->source;
    const size_t count = fpi_size(&list->shape);
    struct work work;
    fpi_begin_work(&work);
    fpi_place_operands(&work, table, list, (struct index_range){0, count});
    uint64_t *wrong = source->wrong_word >= 0 ? fpi_scratch(&work, sizeof *wrong) : NULL;
    if (wrong) {
        *fpi_loop_word(table, list, source->wrong_word) = (int64_t)(uintptr_t)wrong;
        STEP(&work, fpi_driver->fill(wrong, 0, 2, fpi_thread.stream));
    }
    if (table != launch->table) {
        const size_t bytes = (size_t)source->places * sizeof *table;
        struct place *far_table = fpi_scratch(&work, bytes);
        fpi_send(&work, far_table, table, bytes / sizeof(uint32_t));
        launch->loop.table = far_table;
    }
    if (source->breaks && passes > passes_at_once(&prepared->plan))
        launch->loop.stopped = fpi_scratch(&work, sizeof(uint32_t) + count);
    if (source->elementary) fpi_prepare_functions(&work, &launch->header, &prepared->plan.plan, count);
    launch_passes(&work, list, prepared, launch, passes);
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

/* Adds to the list's kept plans. */
static fpa_status_t prepare(const struct op_list *list, unsigned epoch, int ternaries, const struct prepared **kept)
{
    struct prepared made = {.epoch = epoch, .ternaries = ternaries};
    fpa_status_t status = FPA_OK;
    if (can_be_fused(list)) {
        made.plan = fpi_plan_loop(list, fpi_card());
        FPI_TRY(fpi_loop_source(list, &made.plan.plan, made.plan.inlining, &made.source));
        status = fpi_text_kernel(made.source.text, fpi_shared_bytes(&made.plan.plan), &made.kernel);
    }
    const size_t bytes = (size_t)made.source.places * sizeof(struct place);
    struct prepared *prepared = status == FPA_OK ? malloc(sizeof made + bytes) : NULL;
    if (prepared) {
        *prepared = made;
        prepared->source.text = NULL;
        prepared->source.table = bytes ? memcpy(prepared->table, made.source.table, bytes) : NULL;
        prepared->kept.older = *list->plans;
        while (!atomic_compare_exchange_weak(list->plans, &prepared->kept.older, &prepared->kept)) {
        }
        *kept = prepared;
    }
    free(made.source.text);
    free(made.source.table);
    return prepared || status != FPA_OK ? status : FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
}

fpa_status_t fpi_launch_loop(const struct op_list *list, uint64_t passes)
{
    const unsigned epoch = fpi_plan_epoch();
    int ternaries = 0;
    for (int k = 0; k < list->operand_count; k++)
        ternaries += list->operands[k].role == ROLE_ARRAY && list->operands[k].array.storage->ternary;
    const struct prepared *prepared = (const struct prepared *)*list->plans;
    if (!prepared || prepared->epoch != epoch || prepared->ternaries != ternaries)
        FPI_TRY(prepare(list, epoch, ternaries, &prepared));
    if (!prepared->kernel) return fpi_replay_loop(list, passes);

    struct launch launch;
    launch.header = (struct launch_header){.cols = list->shape.extent[COL_AXIS]};
    launch.loop = (struct loop_header){0};
    const size_t bytes = (size_t)prepared->source.places * sizeof(struct place);
    struct place *table = prepared->source.places <= NEAR_PLACES ? launch.table : malloc(bytes);
    if (!table) return FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
    const fpa_status_t status = run_kernel(list, prepared, &launch, memcpy(table, prepared->table, bytes), passes);
    if (table != launch.table) free(table);
    return status;
}
