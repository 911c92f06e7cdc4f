/* Runs a plain call: picks its kernel and launches it. */
#include "core/thread.h"
#include "gpu/device.h"
#include "gpu/kernel.h"

/* The most blocks that a grid may have, rounded down. */
static const uint64_t MAX_BLOCKS = (uint64_t)1 << 30;

/* Inverting a divisor takes a launch that keeps one group busy. That pays once the divisions would take a few rounds
 * of all the lanes that a card can hold. */
enum { LANES_TO_INVERT_FOR = 2048 };

struct launch {
    struct launch_header header;
    struct place places[1 + MAX_SOURCES];
};

static struct demand demand_of(const struct op_list *list)
{
    const struct operation *operation = &fpi_operations[list->ops->code];
    struct demand demand = {.family = operation->family,
                            .copies = operation->family == FAMILY_LINEAR && operation->sources <= 1,
                            .few_lanes = list->ops->code == OP_DIV_SHORT,
                            .count = list->rows * list->cols,
                            .access = list->rows == 1 ? ACCESS_STAGED : ACCESS_GRID};
    for (int k = 0; k < list->operand_count; k++) fpi_add_demand(&demand, &list->operands[k], operation->guard_bits);
    return demand;
}

fpa_status_t fpi_launch_grids(void *kernel, const struct plan *plan, struct launch_header *header, uint64_t count)
{
    const uint64_t per_block = (uint64_t)(plan->threads / plan->lanes);
    FPI_TRY(fpi_flag_word(&header->flags));
    for (header->first = 0; header->first < count; header->first = header->end) {
        const uint64_t left = count - header->first;
        const uint64_t share = left < MAX_BLOCKS * per_block ? left : MAX_BLOCKS * per_block;
        header->end = header->first + share;
        FPI_TRY(fpi_driver->launch(kernel, (unsigned)((share + per_block - 1) / per_block), (unsigned)plan->threads,
                                   fpi_shared_bytes(plan), header, fpi_thread.stream));
    }
    return FPA_OK;
}

static fpa_status_t start(const struct recipe *recipe, struct launch *launch, uint64_t count)
{
    void *kernel = NULL;
    FPI_TRY(fpi_plain_kernel(recipe, &kernel));
    return fpi_launch_grids(kernel, &recipe->plan, &launch->header, count);
}

/* Divides by one number as a product with its inverse, which has the full working width. */
static fpa_status_t divide_by_scalar(const struct plan *plan, struct launch *launch, uint64_t count)
{
    const size_t words = (size_t)plan->lanes * (size_t)plan->limbs;
    void *memory = NULL;
    FPI_TRY(fpi_driver->allocate(&memory, (words + 1) * sizeof(uint32_t), fpi_thread.stream));
    launch->places[3] = (struct place){.values = memory, .headers = (uint32_t *)memory + words, .quads = words / 4};

    struct launch inversion = {launch->header, {launch->places[3], launch->places[2]}};
    fpa_status_t status = start(&(struct recipe){*plan, OP_INVERT, {FORMAT_INVERSE}}, &inversion, 1);
    if (status == FPA_OK)
        status = start(&(struct recipe){*plan, OP_DIV_BY_INVERSE, {[3] = FORMAT_INVERSE}}, launch, count);
    fpi_driver->release(memory, fpi_thread.stream);
    return status;
}

static bool has_scalar_divisor(const struct op_list *list)
{
    return list->ops->code == OP_DIV && fpi_count(&list->operands[2].array) == 1 &&
           list->operands[1].format == FORMAT_REAL && list->operands[2].format == FORMAT_REAL;
}

fpa_status_t fpi_launch(const struct op_list *list)
{
    struct launch launch = {.header = {.cols = list->cols,
                                       .prec = (int32_t)list->operands[0].prec,
                                       .mode = list->ops->mode,
                                       .options = list->ops->options}};
    struct recipe recipe = {.code = (int)list->ops->code};
    for (int k = 0; k < list->operand_count; k++) {
        launch.places[k] = fpi_operand_place(&list->operands[k]);
        recipe.formats[k] = (int)list->operands[k].format;
    }
    struct demand demand = demand_of(list);
    recipe.plan = fpi_plan(&demand, fpi_card());

    if (has_scalar_divisor(list) &&
        demand.count >= (size_t)(fpi_card()->processors * LANES_TO_INVERT_FOR / recipe.plan.lanes)) {
        demand.family = FAMILY_PRODUCT;
        demand.digits = true;
        const struct plan plan = fpi_plan(&demand, fpi_card());
        return divide_by_scalar(&plan, &launch, demand.count);
    }
    return start(&recipe, &launch, demand.count);
}
