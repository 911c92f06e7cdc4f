/* Runs a recorded loop, as launches short enough for a desktop's watchdog. They are split between outer passes, and
 * under a watchdog between elements too. */
#include <stdlib.h>
#include <string.h>

#include "core/log.h"
#include "core/thread.h"
#include "gpu/elementwise/undecided.h"
#include "gpu/huge/operations.h"
#include "gpu/jit/kernel.h"
#include "gpu/jit/positions.h"
#include "gpu/loop/loop.h"
#include "gpu/loop/plan.h"
#include "gpu/runtime/device.h"
#include "ir/secret.h"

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
    int ternaries;        /* the operands that keep them, which fpa_keep_ternary may add to after the recording */
    bool stores;          /* it may leave elements to the host after they have stored through a view in memory */
    void *_Atomic kernel; /* null until it is compiled */
    struct loop_plan plan;
    struct loop_source source; /* with the table and then the text that follow; no text if it runs call by call */
    struct place table[];
};

static uint64_t passes_at_once(const struct loop_plan *plan, size_t count)
{
    const uint64_t limit = pass_limit;
    return limit ? limit
                 : (uint64_t)(fpi_launch_seconds() / (plan->pass.latency + (double)count * plan->pass.each)) + 1;
}

/* If elements can stop, each launch but the last is waited for, to see whether any is left. One that an elementary
 * function could not decide has stopped where that launch found it, and the host does the rest of its passes. */
static void launch_passes(struct work *work, const struct op_list *list, const struct prepared *prepared,
                          struct launch *launch, uint64_t passes)
{
    const struct loop_plan *plan = &prepared->plan;
    struct loop_header *loop = &launch->loop;
    const struct index_range all = {0, fpi_size(&list->shape)};
    const uint64_t at_once = passes_at_once(plan, all.end);
    const size_t elements = fpi_elements_at_once(plan->pass, fpi_card());
    for (uint32_t running = 1; running && loop->end_pass < passes && work->status == FPA_OK;) {
        const int held = work->held;
        const struct passes now = {loop->end_pass, loop->end_pass + least(passes - loop->end_pass, at_once)};
        const struct snapshot snapshot =
            prepared->stores ? fpi_take_snapshot(work, list, now) : (struct snapshot){.passes = now};
        if (work->status == FPA_OK) {
            loop->first_pass = now.first;
            loop->end_pass = now.end;
        }
        if (loop->stopped) STEP(work, fpi_driver->fill(loop->stopped, 0, 1, fpi_thread.stream));
        STEP(work, fpi_launch_grids(prepared->kernel, &plan->plan, &launch->header, all, plan->table, elements));
        if (prepared->source.elementary) fpi_finish_undecided(work, &launch->header, list, &snapshot, passes);
        if (loop->stopped && loop->end_pass < passes) fpi_receive(work, &running, loop->stopped, 1);
        free(snapshot.regions);
        fpi_release_to(work, held);
    }
}

/* As "loop of 5 calls: sqr, mul, add". */
static void name_loop(char name[KERNEL_NAME_SIZE], const struct op_list *list)
{
    enum { MOST_NAMED = 6 };
    bool is_named[OPCODES] = {0};
    int calls = 0;
    for (int i = 0; i < list->op_count; i++) calls += fpi_operations[list->ops[i].code].results > 0;
    int length = snprintf(name, KERNEL_NAME_SIZE, "loop of %d call%s:", calls, calls == 1 ? "" : "s");
    for (int i = 0, named = 0; i < list->op_count && named <= MOST_NAMED && length < KERNEL_NAME_SIZE; i++) {
        const enum opcode code = list->ops[i].code;
        if (is_named[code] || fpi_operations[code].results == 0) continue;
        is_named[code] = true;
        length += snprintf(name + length, (size_t)(KERNEL_NAME_SIZE - length), "%s %s", named ? "," : "",
                           named == MOST_NAMED ? "..." : fpi_operations[code].name);
        named++;
    }
}

static fpa_status_t find_kernel(const struct op_list *list, struct prepared *prepared)
{
    char job[KERNEL_NAME_SIZE], name[KERNEL_NAME_SIZE];
    void *kernel = NULL;
    name_loop(job, list);
    fpi_name_kernel(name, sizeof name, job, &prepared->plan.plan);
    FPI_TRY(fpi_text_kernel(name, prepared->source.text, fpi_shared_bytes(&prepared->plan.plan), &kernel));
    prepared->kernel = kernel;
    return FPA_OK;
}

/* `table` is a copy of the prepared one, to be completed. */
static fpa_status_t run_kernel(const struct op_list *list, struct prepared *prepared, struct launch *launch,
                               struct place *table, uint64_t passes)
{
    const struct loop_source *source = &prepared->source;
    const size_t count = fpi_size(&list->shape);
    struct work work;
    fpi_begin_work(&work);
    if (!prepared->kernel) work.status = find_kernel(list, prepared);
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
    if (source->breaks && passes > passes_at_once(&prepared->plan, count))
        launch->loop.stopped = fpi_scratch(&work, sizeof(uint32_t) + count);
    if (source->elementary) fpi_prepare_functions(&work, &launch->header, list, &prepared->plan.plan, count);
    launch_passes(&work, list, prepared, launch, passes);
    uint64_t complement = 0;
    if (wrong) fpi_receive(&work, &complement, wrong, 2);
    STEP(&work, fpi_coefficient_status(~complement));
    fpi_release_to(&work, 0);
    return work.status;
}

/* Returns an op that no kernel of the loop can hold, and why; or null. */
static const struct op *find_obstacle(const struct op_list *list, const char **why)
{
    const bool secret = fpi_has_secrets(list);
    bool puts = false;
    for (int i = 0; i < list->op_count; i++) puts |= list->ops[i].code == OP_PUT;
    for (const struct op *op = list->ops; op < list->ops + list->op_count; op++) {
        const enum route route = fpi_operations[op->code].route;
        *why = fpi_needs_huge(list, op)       ? "has huge integers"
               : route == ON_HOST             ? "has no kernel"
               : route != ON_DEVICE && puts   ? "might have to take back an fpa_put"
               : route != ON_DEVICE && secret ? "might take secrets to the CPU"
                                              : NULL;
        if (*why) return op;
    }
    return NULL;
}

static void log_replay(const struct op_list *list, const char *subject, const char *why)
{
    char name[KERNEL_NAME_SIZE];
    name_loop(name, list);
    fpi_log("a loop is not fused, but runs call by call, since %s %s: %s", subject, why, name);
}

/* Adds to the list's kept plans. */
static fpa_status_t prepare(const struct op_list *list, unsigned epoch, int ternaries, struct prepared **kept)
{
    struct prepared made = {.epoch = epoch, .ternaries = ternaries};
    const char *why = NULL;
    const struct op *obstacle = find_obstacle(list, &why);
    if (obstacle) {
        log_replay(list, fpi_operations[obstacle->code].name, why);
    } else {
        made.plan = fpi_plan_loop(list, fpi_card());
        FPI_TRY(fpi_loop_source(list, &made.plan.plan, made.plan.inlining, &made.source));
    }
    for (int k = 0; k < list->operand_count; k++)
        made.stores |= made.source.elementary && list->operands[k].written && list->operands[k].in_memory;

    const size_t table_bytes = (size_t)made.source.places * sizeof(struct place);
    const size_t text_bytes = made.source.text ? strlen(made.source.text) + 1 : 0;
    struct prepared *prepared = *kept = malloc(sizeof made + table_bytes + text_bytes);
    if (prepared) *prepared = made;
    if (prepared && made.source.text) {
        prepared->source.table = memcpy(prepared->table, made.source.table, table_bytes);
        prepared->source.text = memcpy(prepared->table + made.source.places, made.source.text, text_bytes);
    }
    free(made.source.text);
    free(made.source.table);
    if (!prepared) return FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
    prepared->kept.older = *list->plans;
    while (!atomic_compare_exchange_weak(list->plans, &prepared->kept.older, &prepared->kept)) continue;
    return FPA_OK;
}

fpa_status_t fpi_launch_loop(const struct op_list *list, uint64_t passes)
{
    const unsigned epoch = fpi_plan_epoch();
    int ternaries = 0;
    for (int k = 0; k < list->operand_count; k++)
        ternaries += list->operands[k].role == ROLE_ARRAY && list->operands[k].array.storage->ternary;
    struct prepared *prepared = (struct prepared *)*list->plans;
    if (!prepared || prepared->epoch != epoch || prepared->ternaries != ternaries)
        FPI_TRY(prepare(list, epoch, ternaries, &prepared));
    if (!prepared->source.text) return fpi_replay_loop(list, passes);
    if (fpi_elements_at_once(prepared->plan.pass, fpi_card()) == 0) {
        log_replay(list, "one iteration", "would outlast the watchdog of a GPU that drives a display");
        return fpi_replay_loop(list, passes);
    }

    struct launch launch;
    launch.header = (struct launch_header){.cols = list->shape.extent[COL_AXIS]};
    launch.loop = (struct loop_header){0};
    const size_t bytes = (size_t)prepared->source.places * sizeof(struct place);
    struct place *table = prepared->source.places <= NEAR_PLACES ? launch.table : malloc(bytes);
    if (!table) return FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
    const fpa_status_t status = run_kernel(list, prepared, &launch, memcpy(table, prepared->table, bytes), passes);
    if (table != launch.table) free(table);
    if (status != FPA_ENOMEM || !prepared->stores || launch.loop.end_pass > 0) return status;
    log_replay(list, "the GPU", "has no room for a snapshot of what it stores");
    return fpi_replay_loop(list, passes);
}
