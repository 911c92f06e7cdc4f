/* Plans and launches the kernel of sums and dots. */
#include "core/thread.h"
#include "gpu/jit/plan.h"
#include "gpu/reduce/matrix.h"
#include "gpu/runtime/hooks.h"

/* A group grows, up to a warp, until a lane has at most RESULT_WORDS words of the result, and in a plain sum at most
 * SUM_LIMBS limbs of a term. */
enum { RESULT_WORDS = 48, SUM_LIMBS = 12 };

/* A dot whose factors have more than LEAST_HALVED_WORDS words is compute-bound. Its first round takes the high halves
 * of products, so it uses the layout of float multiplication. If that has one lane a group, and there are too few terms
 * to fill a warp, it uses slices of at most FEW_TERMS_LIMBS limbs instead. */
enum { LEAST_HALVED_WORDS = 16, FEW_TERMS_LIMBS = 8 };

/* Each entry gets a team of blocks if there are under BUSY_ENTRIES entries for each SM, and one warp would need over
 * MOST_LONE_TURNS iterations for its terms. Each warp of a team gets at least LEAST_SHARED_TURNS iterations. */
enum { BUSY_ENTRIES = 8, MOST_LONE_TURNS = 16, LEAST_SHARED_TURNS = 2 };

/* If only pending entries are summed, most are skipped quickly, so SEARCHING_BLOCKS blocks for each SM are enough. */
enum { SEARCHING_BLOCKS = 16, MOST_BLOCKS = 1 << 22 };

static atomic_int forced_team;

void fpi_gpu_force_teams(int blocks)
{
    forced_team = blocks;
}

int fpi_forced_team(void)
{
    return forced_team;
}

static struct plan plan_terms(const struct reduction_header *of, bool dot)
{
    const uint64_t words = 4 * most(of->a.place.quads, of->b.place.quads);
    const uint64_t result_words = 4 * of->r.place.quads;
    const int least_lanes = lanes_for(result_words, RESULT_WORDS);
    if (!dot) {
        const uint64_t lanes = most((uint64_t)least_lanes, (uint64_t)lanes_for(words, SUM_LIMBS));
        return (struct plan){(int)lanes, 4 * (int)divide_up(words, 4 * lanes), .threads = 256};
    }
    const bool halves = words > LEAST_HALVED_WORDS && result_words <= words;
    struct demand demand = {.family = halves ? FAMILY_PRODUCT : FAMILY_WHOLE_PRODUCT,
                            .bits = 32 * (fpa_prec_t)words,
                            .count = SIZE_MAX,
                            .access = ACCESS_ROW,
                            .least_lanes = least_lanes};
    const struct plan plan = fpi_plan(&demand, fpi_card());
    if (!halves || plan.lanes > 1 || of->terms >= 32) return plan;
    demand.least_lanes = lanes_for(words, FEW_TERMS_LIMBS);
    return fpi_plan(&demand, fpi_card());
}

/* With several lanes it is odd, which avoids bank conflicts. */
int fpi_window_share(const struct plan *plan, uint64_t result_words, bool dot)
{
    const uint64_t words =
        most((uint64_t)plan->lanes * (uint64_t)plan->limbs, result_words) + 2 * fpi_window_margin(dot);
    return (int)divide_up(words, (uint64_t)plan->lanes) | (plan->lanes > 1);
}

/* The threads that an SM should hold, for the launch bounds. Without that limit on registers, the rarely run rounding
 * code would halve the occupancy. */
static int resident_threads(const struct plan *plan, int share, bool dot)
{
    const int words = share + (dot ? 2 : 1) * plan->limbs;
    return words <= 20 && !dot ? 768 : words <= 40 ? 512 : words <= 60 ? 384 : 256;
}

static void run_teams(struct work *work, struct sum_launch *launch, struct grid grid, const char *call, uint64_t turns,
                      size_t columns)
{
    const uint64_t entries = launch->of.rows * launch->of.cols;
    void *kernel = fpi_grid_kernel(work, grid, call);
    int resident = 1;
    STEP(work, fpi_driver->count_resident_blocks(kernel, grid.threads, grid.shared, &resident));
    const uint64_t blocks = least((uint64_t)resident * (uint64_t)fpi_card()->processors / entries,
                                  turns / LEAST_SHARED_TURNS / launch->of.warps);
    launch->blocks =
        (uint32_t)most(forced_team > 0 ? (uint64_t)forced_team : blocks, launch->of.terms / MOST_WARP_TERMS + 1);

    const size_t words = entries * (TEAM_WORDS + 2 * columns);
    launch->teams = fpi_scratch(work, words * sizeof *launch->teams);
    STEP(work, fpi_driver->fill(launch->teams, 0, 2 * words, fpi_thread.stream));
    grid.blocks = entries * launch->blocks;
    fpi_run_grid(work, grid, call, launch);
}

struct sum_plan fpi_plan_windows(const struct reduction_header *of, bool dot, const struct plan *plan)
{
    const int share = fpi_window_share(plan, 4 * of->r.place.quads, dot);
    const int words = plan->scratch + SUM_WORDS(plan->lanes, (dot ? 2 : 1) * plan->lanes * plan->limbs, share);
    const struct shared_need need = {sizeof(uint32_t) * (size_t)words, QUAD_BYTES};
    const unsigned warps = (unsigned)fpi_best_warps(fpi_card(), need, plan->threads / 32);
    struct sum_plan sums = {
        .grid = {.most_threads = 32 * (int)warps,
                 .resident = fpi_bounded_blocks(fpi_card(), need, (int)warps, resident_threads(plan, share, dot)),
                 .shared = warps * need.each_warp + need.besides,
                 .threads = 32 * warps,
                 .arguments = {plan->lanes, plan->limbs, plan->method, plan->scratch, dot, share, is_tabled(of)}},
        .columns = (size_t)plan->lanes * (size_t)share,
        .turns = divide_up(of->terms, (uint64_t)(32 / plan->lanes))};
    return sums;
}

struct sum_plan fpi_plan_sums(const struct reduction_header *of, bool dot)
{
    const struct plan plan = plan_terms(of, dot);
    return fpi_plan_windows(of, dot, &plan);
}

void fpi_run_sums(struct work *work, const struct reduction_header *of, bool dot)
{
    const struct sum_plan plan = fpi_plan_sums(of, dot);
    struct grid grid = plan.grid;
    grid.file = "reduce/sum.cuh";
    grid.parameter = "sum_launch";
    struct sum_launch launch = {.of = *of};
    launch.of.warps = grid.threads / 32;

    const uint64_t entries = of->rows * of->cols;
    const uint64_t processors = (uint64_t)fpi_card()->processors;
    const bool few =
        forced_team > 0 ? forced_team > 1 : entries < BUSY_ENTRIES * processors && plan.turns > MOST_LONE_TURNS;
    const bool teams = of->terms >= MOST_WARP_TERMS || few;
    const char *call = "matrix::sum<" SUM_ARGUMENTS ", %d, %d>";
    grid.arguments[SUM_ARGUMENT_COUNT] = result_limbs(of);
    grid.arguments[SUM_ARGUMENT_COUNT + 1] = teams;
    if (teams) {
        run_teams(work, &launch, grid, call, plan.turns, plan.columns);
        return;
    }
    grid.blocks = least(divide_up(entries, launch.of.warps), of->pending ? SEARCHING_BLOCKS * processors : MOST_BLOCKS);
    launch.blocks = (uint32_t)grid.blocks;
    fpi_run_grid(work, grid, call, &launch);
}
