/* Runs a plain call: picks its kernel and launches it. */
#include "core/thread.h"
#include "gpu/device.h"
#include "gpu/kernel.h"

/* The most blocks that a grid may have, rounded down. */
static const uint64_t MAX_BLOCKS = (uint64_t)1 << 30;

static struct demand demand_of(const struct op_list *list, const struct place *places)
{
    struct demand demand = {fpi_operations[list->ops->code].family, 1, list->rows * list->cols, list->rows == 1};
    for (int k = 0; k < list->operand_count; k++) {
        if (list->operands[k].prec > demand.bits) demand.bits = list->operands[k].prec;
        if (places[k].col_step > MAX_STAGED_STEP || places[k].col_step < -MAX_STAGED_STEP) demand.stageable = false;
    }
    return demand;
}

fpa_status_t fpi_launch(const struct op_list *list)
{
    struct {
        struct launch_header header;
        struct place places[1 + MAX_SOURCES];
    } launch = {.header = {.cols = list->rows > 1 ? list->cols : 0,
                           .prec = (int32_t)list->operands[0].prec,
                           .mode = list->ops->mode,
                           .options = list->options}};
    struct recipe recipe = {.code = (int)list->ops->code};
    for (int k = 0; k < list->operand_count; k++) {
        launch.places[k] = fpi_operand_place(&list->operands[k]);
        recipe.formats[k] = (int)list->operands[k].format;
    }
    const struct demand demand = demand_of(list, launch.places);
    recipe.plan = fpi_plan(&demand, fpi_card());

    void *kernel = NULL;
    FPI_TRY(fpi_plain_kernel(&recipe, &kernel));
    FPI_TRY(fpi_flag_word(&launch.header.flags));

    const uint64_t per_block = (uint64_t)(recipe.plan.threads / recipe.plan.lanes);
    for (; launch.header.first < demand.count; launch.header.first = launch.header.end) {
        const uint64_t left = demand.count - launch.header.first;
        const uint64_t count = left < MAX_BLOCKS * per_block ? left : MAX_BLOCKS * per_block;
        launch.header.end = launch.header.first + count;
        FPI_TRY(fpi_driver->launch(kernel, (unsigned)((count + per_block - 1) / per_block),
                                   (unsigned)recipe.plan.threads, fpi_shared_bytes(&recipe.plan), &launch,
                                   fpi_thread.stream));
    }
    return FPA_OK;
}
