/* Runs a recorded loop, as launches short enough for a desktop's watchdog. They are split between outer passes. */
#include <stdlib.h>
#include <string.h>

#include "core/thread.h"
#include "gpu/device.h"
#include "gpu/kernel.h"
#include "gpu/loop_source.h"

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

/* If elements can break, each launch but the last is waited for, to see whether any is left. */
static fpa_status_t launch_passes(void *kernel, const struct loop_plan *plan, struct launch *launch, size_t count,
                                  uint64_t passes)
{
    struct loop_header *loop = &launch->loop;
    const uint64_t at_once = passes_at_once(plan);
    for (uint32_t running = 1; running && loop->end_pass < passes;) {
        loop->first_pass = loop->end_pass;
        loop->end_pass += passes - loop->first_pass < at_once ? passes - loop->first_pass : at_once;
        if (loop->stopped) FPI_TRY(fpi_driver->fill(loop->stopped, 0, 1, fpi_thread.stream));
        FPI_TRY(fpi_launch_grids(kernel, &plan->plan, &launch->header, (struct range){0, count}, plan->table_bytes));
        if (loop->stopped && loop->end_pass < passes) FPI_TRY(fpi_read_word(loop->stopped, &running));
    }
    return FPA_OK;
}

static void write_places(void *table, size_t first, size_t count, const struct place *host)
{
    memcpy(host->values, (const struct place *)table + first, count * sizeof(struct place));
}

static fpa_status_t run_source(const struct op_list *list, const struct loop_plan *plan,
                               const struct loop_source *source, uint64_t passes)
{
    void *kernel = NULL;
    FPI_TRY(fpi_text_kernel(source->text, fpi_shared_bytes(&plan->plan), &kernel));

    const size_t count = list->rows * list->cols;
    const size_t table_bytes = (size_t)source->places * sizeof(struct place);
    struct launch launch = {.header.cols = list->cols};
    void *far_table = NULL;
    void *stopped = NULL;
    fpa_status_t status = FPA_OK;
    if (source->places <= NEAR_PLACES)
        memcpy(launch.table, source->table, table_bytes);
    else
        status = fpi_driver->allocate(&far_table, table_bytes, fpi_thread.stream);
    if (status == FPA_OK && far_table)
        status = fpi_stage_up(&(struct span){{.values = far_table}, (size_t)source->places, sizeof(struct place)},
                              write_places, source->table);
    if (status == FPA_OK && source->breaks && passes > passes_at_once(plan))
        status = fpi_driver->allocate(&stopped, sizeof(uint32_t) + count, fpi_thread.stream);

    launch.loop = (struct loop_header){.stopped = stopped, .table = far_table};
    if (status == FPA_OK) status = launch_passes(kernel, plan, &launch, count, passes);
    if (far_table) fpi_driver->release(far_table, fpi_thread.stream);
    if (stopped) fpi_driver->release(stopped, fpi_thread.stream);
    return status;
}

fpa_status_t fpi_launch_loop(const struct op_list *list, uint64_t passes)
{
    for (int i = 0; i < list->op_count; i++)
        if (fpi_needs_huge(list, &list->ops[i])) return fpi_replay_loop(list, passes);

    const struct loop_plan plan = fpi_plan_loop(list, fpi_card());
    struct loop_source source;
    FPI_TRY(fpi_loop_source(list, &plan, &source));
    const fpa_status_t status = run_source(list, &plan, &source, passes);
    free(source.text);
    free(source.table);
    return status;
}
