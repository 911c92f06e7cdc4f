/* Chooses among the kernels for dots, and launches those that try one round in registers. See
 * docs/internals/matrix-algorithms.md, "Dots in one round". */
#include "gpu/jit/speeds.h"
#include "gpu/reduce/matrix.h"

/* One round pays for dots with at most SHORT_TERMS terms, and for those in which at most one term in SPARSE_TERMS is
 * multiplied. With fewer entries than SMs, a team of blocks is quicker from LONE_TERMS on. */
enum { SHORT_TERMS = 256, SPARSE_TERMS = 4, LONE_TERMS = 128 };

/* Up to MOST_LANE_WORDS a lane multiplies alone, and up to twice that if there are BUSY_TERMS for each SM. Wider
 * factors take the tensor cores, whose latency is lower. */
enum { MOST_LANE_WORDS = 16, BUSY_TERMS = 1024 };

/* An entry gets more groups or warps until the grid has this many threads for each SM. */
enum { BUSY_THREADS = 512, MOST_BLOCKS = 1 << 22 };

/* With more warps in a block, each would have too few registers. */
enum { MOST_TENSOR_WARPS = 16, USUAL_TENSOR_WARPS = 4 };

/* Wide factors are taken to be longer by one part in WIDE_MARGIN, which leaves that much for cancellation. */
enum { WIDE_MARGIN = 16, FALLBACK_LIMBS = 8 };

struct tensor_dot_plan fpi_plan_tensor_dots(uint64_t quads, uint64_t limbs, size_t extra_bytes)
{
    const uint64_t words = 4 * quads;
    const struct demand demand = {.family = FAMILY_WHOLE_PRODUCT,
                                  .bits = 32 * (fpa_prec_t)words,
                                  .count = SIZE_MAX,
                                  .access = ACCESS_ROW,
                                  .digits = true,
                                  .least_lanes = lanes_for(words, limbs)};
    struct tensor_dot_plan plan = {.layout = fpi_plan(&demand, fpi_card())};
    const int lanes = plan.layout.lanes;
    plan.share = fpi_window_share(&plan.layout, words, true);
    plan.words = 8 * (int)divide_up(words + (words < WIDE_DOT_WORDS ? 0 : words / WIDE_MARGIN), 8);
    const int for_rounds = plan.layout.scratch + SUM_WORDS(lanes, 2 * lanes * plan.layout.limbs, plan.share);
    const int for_tries = TENSOR_DOT_WORDS(SECOND_TRY_WORDS(plan.words));
    plan.layout.scratch = for_rounds > for_tries ? for_rounds : for_tries;

    const size_t warp_bytes = sizeof(uint32_t) * (size_t)plan.layout.scratch + extra_bytes;
    const unsigned warps =
        (unsigned)fpi_fitting_warps(fpi_card(), (struct shared_need){warp_bytes, QUAD_BYTES}, MOST_TENSOR_WARPS);
    plan.grid = (struct grid){
        .most_threads = 32 * (int)warps,
        .resident = 1,
        .shared = warps * warp_bytes + QUAD_BYTES,
        .threads = 32 * warps,
        .arguments = {lanes, plan.layout.limbs, plan.layout.method, plan.layout.scratch, plan.share, plan.words}};
    return plan;
}

/* How many units of `lanes` lanes share an entry: a power of two up to `limit`. */
static uint32_t choose_split(const struct reduction_header *of, uint64_t weighty, uint64_t lanes, uint64_t limit)
{
    const int forced = fpi_forced_team();
    const uint64_t busy = (uint64_t)fpi_card()->processors * BUSY_THREADS;
    const uint64_t wanted = forced ? (uint64_t)-forced : least(weighty, busy / (of->rows * of->cols * lanes));
    uint32_t split = 1;
    while (split < least(wanted, limit)) split *= 2;
    return split;
}

static void launch_dots(struct work *work, struct dots_launch launch, struct grid grid, uint64_t lanes,
                        const char *call)
{
    grid.parameter = "dots_launch";
    grid.blocks = least(divide_up(launch.of.rows * launch.of.cols * launch.split * lanes, grid.threads), MOST_BLOCKS);
    launch.of.warps = grid.threads / 32;
    launch.blocks = (uint32_t)grid.blocks;
    fpi_run_grid(work, grid, call, &launch);
}

static void run_by_groups(struct work *work, const struct reduction_header *of, uint64_t words, uint64_t weighty)
{
    const struct demand demand = {.family = FAMILY_WHOLE_PRODUCT,
                                  .bits = 32 * (fpa_prec_t)words,
                                  .count = SIZE_MAX,
                                  .access = ACCESS_ROW,
                                  .lone = true,
                                  .least_lanes = lanes_for(words, (uint64_t)2 * MOST_LANE_WORDS)};
    const struct plan plan = fpi_plan(&demand, fpi_card());
    const uint64_t lanes = (uint64_t)plan.lanes;
    struct grid grid = fpi_plan_windows(of, true, &plan).grid;
    grid.file = "reduce/group_dots.cuh";
    launch_dots(work, (struct dots_launch){*of, .split = choose_split(of, weighty, lanes, 32 / lanes)}, grid, lanes,
                "matrix::group_dots<" SUM_ARGUMENTS ">");
}

static void run_on_tensor_cores(struct work *work, const struct reduction_header *of, uint64_t words, uint64_t weighty)
{
    const struct tensor_dot_plan plan = fpi_plan_tensor_dots(words / 4, FALLBACK_LIMBS, 0);
    struct grid grid = plan.grid;
    const uint64_t most_warps = grid.threads / 32;
    const uint32_t split = choose_split(of, weighty, 32, most_warps);
    const int usual = fpi_best_warps(fpi_card(), fpi_shared_need(&plan.layout), USUAL_TENSOR_WARPS);
    grid.file = "reduce/tensor_dots.cuh";
    grid.threads = 32 * (unsigned)least(most(split, (uint64_t)usual), most_warps);
    grid.shared = sizeof(uint32_t) * grid.threads / 32 * (size_t)plan.layout.scratch;
    grid.arguments[TENSOR_DOT_ARGUMENT_COUNT] = is_tabled(of);
    launch_dots(work, (struct dots_launch){*of, .split = split}, grid, 32,
                "matrix::tensor_dots<" TENSOR_DOT_ARGUMENTS ", %d>");
}

static bool pays(const struct reduction_header *of, uint64_t words, uint64_t weighty)
{
    const uint64_t entries = of->rows * of->cols;
    const uint64_t processors = (uint64_t)fpi_card()->processors;
    if (entries >= processors && SPARSE_TERMS * weighty <= of->terms) return true;
    if (words >= WIDE_DOT_WORDS) return false;
    return of->terms <= (entries < processors && words > MOST_LANE_WORDS ? LONE_TERMS : SHORT_TERMS);
}

void fpi_run_dots(struct work *work, const struct reduction_header *of, uint64_t weighty)
{
    const uint64_t quads = most(of->a.place.quads, of->b.place.quads);
    const int forced = fpi_forced_team();
    const bool allowed = of->run == 0 && of->terms < MOST_WARP_TERMS && of->r.place.quads <= quads;
    const bool busy = of->rows * of->cols * weighty >= BUSY_TERMS * (uint64_t)fpi_card()->processors;
    if (!allowed || (forced ? forced > 0 : !pays(of, 4 * quads, weighty)))
        fpi_run_sums(work, of, true);
    else if (4 * quads <= (uint64_t)(busy ? 2 : 1) * MOST_LANE_WORDS || !fpi_has_tensor_cores(fpi_card()))
        run_by_groups(work, of, 4 * quads, weighty);
    else
        run_on_tensor_cores(work, of, 4 * quads, weighty);
}
