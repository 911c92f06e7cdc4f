/* Runs a plain call: picks its kernel and launches it. */
#include "gpu/elementwise/launch.h"
#include "core/thread.h"
#include "gpu/elementwise/undecided.h"
#include "gpu/jit/duration.h"
#include "gpu/jit/kernel.h"
#include "gpu/jit/positions.h"
#include "gpu/runtime/device.h"

/* The most blocks that a grid may have, rounded down. */
static const uint64_t MAX_BLOCKS = (uint64_t)1 << 30;

/* Inverting a divisor takes a launch that keeps one group busy. That pays once the divisions would take a few rounds
 * of all the lanes that a card can hold. */
enum { LANES_TO_INVERT_FOR = 2048 };

/* Seeds for Newton's iteration take a launch that is as long for one element as for a warp on each scheduler. That pays
 * from this many elements for each SM. */
enum { ELEMENTS_TO_SEED_FOR = 64 };

/* The seeds of one launch, for each SM: 8 rounds of the 256 lanes that its registers hold. */
enum { SEEDS_AT_ONCE = 2048 };

/* Longer arrays all have one layout. */
enum { LONGEST_SHORT_ARRAY = 1 << 17 };

/* An exponentiation has a table for each group of a grid. Its grids are whole rounds of the blocks that the card holds,
 * and as many of those as have tables of this size, or one. */
static const size_t TABLE_BYTES = (size_t)256 << 20;

struct launch {
    struct launch_header header;
    struct place places[MAX_OPERANDS];
    size_t at_once; /* the most elements of a launch, which is no part of its parameter */
};

static bool can_take_seeds(const struct op_list *list)
{
    return (list->ops->code == OP_DIV || list->ops->code == OP_SQRT) && list->operands[1].format == FORMAT_REAL &&
           list->operands[list->operand_count - 1].format == FORMAT_REAL &&
           fpi_size(&list->shape) >= (size_t)fpi_card()->processors * ELEMENTS_TO_SEED_FOR && fpi_allows_seeds();
}

static struct demand demand_of(const struct op_list *list)
{
    const struct operation *operation = &fpi_operations[list->ops->code];
    int arrays = 0;
    for (int k = operation->results; k < list->operand_count; k++) arrays += list->operands[k].role == ROLE_ARRAY;
    struct demand demand = {.family = operation->family,
                            .copies = operation->family == FAMILY_LINEAR &&
                                      (operation->integral ? operation->sources : arrays) <= 1,
                            .count = fpi_size(&list->shape),
                            .access = list->shape.rank == 1 ? ACCESS_STAGED : ACCESS_GRID};
    fpi_add_demand(&demand, list, list->ops);
    demand.lone = fpi_is_lone(list->ops->code, demand.family);
    demand.seeded = can_take_seeds(list);
    return demand;
}

static struct recipe recipe_for(const struct op_list *list, const struct demand *demand)
{
    struct recipe recipe = {.plan = fpi_plan(demand, fpi_card()), .code = (int)list->ops->code};
    for (int k = 0; k < list->operand_count; k++) recipe.types[k] = fpi_type_of(&list->operands[k], &recipe.plan);
    return recipe;
}

static struct recipe recipe_of(const struct op_list *list)
{
    const struct demand demand = demand_of(list);
    return recipe_for(list, &demand);
}

/* Looks up a plain call's kernel. While that compiles, any that is loaded for another length of array serves, and its
 * recipe replaces the call's own. */
static void *find_kernel(struct work *work, const struct op_list *list, struct recipe *recipe)
{
    if (!fpi_is_looking(work)) return NULL;
    void *kernel = NULL;
    const int missing = fpi_attempt ? fpi_attempt->missing.count : 0;
    fpa_status_t status = fpi_plain_kernel(recipe, &kernel);
    for (size_t count = LONGEST_SHORT_ARRAY; status == FPI_NOT_READY && count > 0; count /= 2) {
        struct demand demand = demand_of(list);
        demand.count = count;
        demand.seeded = false;
        const struct recipe other = recipe_for(list, &demand);
        if (!fpi_has_plain_kernel(&other)) continue;
        *recipe = other;
        fpi_attempt->missing.count = missing;
        status = fpi_plain_kernel(recipe, &kernel);
    }
    LOOK_UP(work, status);
    return kernel;
}

static fpa_status_t launch_in_grids(void *kernel, const struct plan *plan, struct launch_header *header,
                                    struct index_range range, uint64_t most_blocks)
{
    const uint64_t per_block = (uint64_t)(plan->threads / plan->lanes);
    for (header->first = range.first; header->first < range.end; header->first = header->end) {
        const uint64_t left = range.end - header->first;
        const uint64_t share = left < most_blocks * per_block ? left : most_blocks * per_block;
        header->end = header->first + share;
        FPI_TRY(fpi_launch_kernel(kernel, (unsigned)((share + per_block - 1) / per_block), (unsigned)plan->threads,
                                  fpi_shared_bytes(plan), header));
    }
    return FPA_OK;
}

fpa_status_t fpi_launch_grids(void *kernel, const struct plan *plan, struct launch_header *header,
                              struct index_range range, struct table_bytes table, size_t at_once)
{
    const size_t table_bytes = table.plain + table.secret;
    FPI_TRY(fpi_flag_word(&header->flags));
    const size_t per_block = (size_t)(plan->threads / plan->lanes);
    const size_t allowed = at_once == SIZE_MAX
                               ? MAX_BLOCKS
                               : least(most(at_once / per_block, (uint64_t)fpi_card()->processors), MAX_BLOCKS);
    if (table_bytes == 0) return launch_in_grids(kernel, plan, header, range, allowed);

    int resident = 0;
    FPI_TRY(fpi_driver->count_resident_blocks(kernel, (unsigned)plan->threads, fpi_shared_bytes(plan), &resident));
    const size_t round = (size_t)resident * (size_t)fpi_card()->processors;
    const size_t rounds = TABLE_BYTES / (round * per_block * table_bytes);
    const size_t blocks = least(divide_up(range.end - range.first, per_block), least(most(rounds, 1) * round, allowed));
    void *tables = NULL;
    FPI_TRY(fpi_driver->allocate(&tables, blocks * per_block * table_bytes, fpi_thread.stream));
    header->tables = (uint32_t *)tables + blocks * per_block * table.secret / sizeof(uint32_t);
    const fpa_status_t status = launch_in_grids(kernel, plan, header, range, blocks);
    fpi_driver->release(tables, fpi_thread.stream);
    return status;
}

static void start(struct work *work, void *kernel, const struct recipe *recipe, struct launch *launch,
                  struct index_range range)
{
    struct table_bytes table = {0};
    fpi_add_table(&table, (enum opcode)recipe->code, &recipe->plan);
    STEP(work, fpi_launch_grids(kernel, &recipe->plan, &launch->header, range, table, launch->at_once));
}

/* Divides by one number as a product with its inverse, which has the full working width. */
static void divide_by_scalar(struct work *work, const struct plan *plan, struct launch *launch,
                             struct index_range range)
{
    const struct recipe recipes[] = {{*plan, OP_INVERT, {{.format = FORMAT_INVERSE}}},
                                     {*plan, OP_DIV_BY_INVERSE, {[3].format = FORMAT_INVERSE}}};
    void *kernels[2] = {NULL};
    for (int i = 0; i < 2; i++) LOOK_UP(work, fpi_plain_kernel(&recipes[i], &kernels[i]));

    const size_t words = (size_t)plan->lanes * (size_t)plan->limbs;
    uint32_t *memory = fpi_scratch(work, (words + 1) * sizeof *memory);
    if (!memory) return;
    launch->places[3] = (struct place){.values = memory, .headers = memory + words, .quads = words / 4};
    struct launch inversion = {launch->header, {launch->places[3], launch->places[2]}, 1};
    start(work, kernels[0], &recipes[0], &inversion, (struct index_range){0, 1});
    start(work, kernels[1], &recipes[1], launch, range);
}

static bool has_scalar_divisor(const struct op_list *list)
{
    return list->ops->code == OP_DIV && fpi_count(&list->operands[2].array) == 1 &&
           list->operands[1].format == FORMAT_REAL && list->operands[2].format == FORMAT_REAL;
}

/* The kernel of launch/seeded.cuh that writes the seeds for a recipe. */
static void *seed_writer(struct work *work, const struct recipe *recipe)
{
    const struct plan plan = fpi_plan_seeds(&recipe->plan);
    const struct grid grid = {
        "launch/seeded.cuh", "Launch<4>", plan.threads, plan.blocks,
        .arguments = {plan.limbs, plan.access, plan.scratch, recipe->code == OP_SQRT, plan.threads}};
    return fpi_grid_kernel(work, grid, "seeded::write_seeds<Layout<1, %d, METHOD_TRUNCATED, access(%d), %d>, %d, %d>");
}

/* And the one that uses them. */
static void *seed_user(struct work *work, const struct recipe *recipe)
{
    const struct plan *plan = &recipe->plan;
    const struct grid grid = {"launch/seeded.cuh", "Launch<4>", plan->threads, plan->blocks,
                              .arguments = {plan->lanes, plan->limbs, plan->access, plan->scratch, plan->threads,
                                            fpi_plan_seeds(plan).limbs}};
    return fpi_grid_kernel(work, grid,
                           recipe->code == OP_SQRT
                               ? "seeded::take_roots<Layout<%d, %d, METHOD_TENSOR, access(%d), %d>, %d, %d>"
                               : "seeded::divide<Layout<%d, %d, METHOD_TENSOR, access(%d), %d>, %d, %d>");
}

fpa_status_t fpi_build_seeded(const struct recipe *recipe)
{
    struct work work;
    fpi_begin_work(&work);
    seed_user(&work, recipe);
    seed_writer(&work, recipe);
    return work.status;
}

/* Room for `count` numbers in the seeds' layout, in the order of the elements. */
static struct place room_for_seeds(struct work *work, const struct plan *plan, size_t count, uint64_t cols)
{
    const size_t quads = divide_up((size_t)plan->limbs, 4);
    uint32_t *memory = fpi_scratch(work, count * (4 * quads + 1) * sizeof *memory);
    if (!memory) return (struct place){0};
    return (struct place){memory, memory + count * 4 * quads, .row_step = (int64_t)cols, .col_step = 1, .quads = quads};
}

/* The same room, for the elements from `first` on. */
static struct place starting_at(struct place room, size_t first)
{
    if (!room.values) return room;
    room.values = (uint32_t *)room.values - first * 4 * room.quads;
    room.headers -= first;
    return room;
}

/* Divides, or takes roots, by Newton's iteration in two layouts. Returns false if the seeds find no room. */
static bool launch_with_seeds(struct work *work, const struct recipe *recipe, struct launch *launch,
                              struct index_range range)
{
    const struct plan plan = fpi_plan_seeds(&recipe->plan);
    const bool root = recipe->code == OP_SQRT;
    void *writer = seed_writer(work, recipe);
    void *user = seed_user(work, recipe);
    if (work->status != FPA_OK) return true;
    const size_t at_once = least(range.end - range.first, (size_t)fpi_card()->processors * SEEDS_AT_ONCE);
    const struct place seeds = room_for_seeds(work, &plan, at_once, launch->header.cols);
    const struct place halves = root && 2 * plan.limbs > recipe->plan.lanes * recipe->plan.limbs
                                    ? room_for_seeds(work, &plan, at_once, launch->header.cols)
                                    : (struct place){0};
    if (work->status == FPA_ENOMEM) {
        work->status = FPA_OK;
        return false;
    }
    if (root) launch->places[2] = launch->places[1];
    for (size_t first = range.first; first < range.end; first += at_once) {
        const struct index_range part = {first, least(first + at_once, range.end)};
        launch->places[3] = starting_at(seeds, first);
        if (root) launch->places[1] = starting_at(halves, first);
        STEP(work, fpi_launch_grids(writer, &plan, &launch->header, part, (struct table_bytes){0}, launch->at_once));
        STEP(work,
             fpi_launch_grids(user, &recipe->plan, &launch->header, part, (struct table_bytes){0}, launch->at_once));
    }
    return true;
}

static void launch_function(struct work *work, const struct op_list *list, struct launch *launch,
                            struct index_range range)
{
    struct recipe recipe = recipe_of(list);
    void *kernel = find_kernel(work, list, &recipe);
    fpi_prepare_functions(work, &launch->header, list, &recipe.plan, range.end - range.first);
    start(work, kernel, &recipe, launch, range);
    fpi_finish_undecided(work, &launch->header, list, &(struct snapshot){.passes = {0, 1}}, 1);
}

static void launch_arithmetic(struct work *work, const struct op_list *list, struct launch *launch,
                              struct index_range range)
{
    struct recipe recipe = recipe_of(list);

    if (has_scalar_divisor(list) &&
        range.end - range.first >= (size_t)(fpi_card()->processors * LANES_TO_INVERT_FOR / recipe.plan.lanes)) {
        struct demand demand = demand_of(list);
        demand.family = FAMILY_PRODUCT;
        demand.digits = true;
        demand.lone = demand.seeded = false;
        const struct plan plan = fpi_plan(&demand, fpi_card());
        divide_by_scalar(work, &plan, launch, range);
    } else if (recipe.plan.method == METHOD_TENSOR && can_take_seeds(list)) {
        if (launch_with_seeds(work, &recipe, launch, range)) return;
        fpi_allow_seeds(false);
        launch_arithmetic(work, list, launch, range);
        fpi_allow_seeds(true);
    } else {
        void *kernel = find_kernel(work, list, &recipe);
        start(work, kernel, &recipe, launch, range);
    }
}

/* A power takes as long as its exponent may be, and a point's multiple about CURVE_STEPS times as long. */
static fpa_status_t limit_launches(const struct op_list *list, struct launch *launch)
{
    enum { CURVE_STEPS = 12 };
    const struct operation *operation = &fpi_operations[list->ops->code];
    const struct plan plan = recipe_of(list).plan;
    double runs[FAMILIES] = {0};
    runs[operation->family] = fpi_weight_of(list->ops);
    if (operation->family == FAMILY_POWER)
        runs[FAMILY_POWER] = operation->traits & CURVE ? CURVE_STEPS
                                                       : (double)list->operands[fpi_source(list->ops, 1)].prec /
                                                             (32.0 * plan.lanes * plan.limbs);
    launch->at_once = fpi_elements_at_once(fpi_guess_duration(&plan, runs, fpi_card()), fpi_card());
    if (launch->at_once > 0) return FPA_OK;
    if (fpi_attempt && !fpi_attempt->has_written) fpi_attempt->is_beyond_gpu = true;
    return FPI_FAIL(
        FPA_ELIMIT,
        "one %s of this width would outlast the watchdog of a GPU that drives a display; use another GPU, or the CPU",
        operation->name);
}

fpa_status_t fpi_launch_groups(const struct op_list *list, struct index_range range)
{
    const enum route route = fpi_operations[list->ops->code].route;
    if (route == ON_HOST) return fpi_run_on_host(list, range);
    struct launch launch = {.header = {.cols = list->shape.extent[COL_AXIS],
                                       .prec = (int32_t)list->operands[0].prec,
                                       .mode = fpi_mode_of(list->ops->code, list->ops->mode, 0),
                                       .second_mode = fpi_mode_of(list->ops->code, list->ops->mode, 1),
                                       .options = list->ops->options},
                            .at_once = SIZE_MAX};
    if (fpi_card()->has_watchdog) FPI_TRY(limit_launches(list, &launch));
    launch.header.second_prec = (int32_t)list->operands[fpi_operations[list->ops->code].results - 1].prec;
    struct work work;
    fpi_begin_work(&work);
    fpi_place_operands(&work, launch.places, list, range);
    if (route == ON_DEVICE)
        launch_arithmetic(&work, list, &launch, range);
    else
        launch_function(&work, list, &launch, range);
    fpi_release_to(&work, 0);
    return work.status;
}
