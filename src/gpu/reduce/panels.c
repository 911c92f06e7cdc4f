/* One try at a multimodular matrix product: the sequence of kernels and cuBLASLt products. The work is cut into
 * *panels*, blocks of rows, columns and inner indices whose planes and sums fit the scratch memory. */
#include <math.h>

#include "core/thread.h"
#include "gpu/reduce/multimodular.h"
#include "gpu/runtime/hooks.h"

/* Scratch memory is at most 1 / SCRATCH_SHARE of the GPU's. */
enum { SCRATCH_SHARE = 8, ALIGNMENT = 256, MOST_WORKSPACE = 4 << 20 };
static const size_t MOST_SCRATCH = (size_t)15 << 30;

/* A product of two planes' bytes is at most 2^14 in magnitude, so this many, and a residue, sum to under 2^31. */
enum { MOST_INNER = 1 << 16 };

/* Planes are padded to multiples of these. A panel's extents stay multiples of LIBRARY_TILE while they can, to fill
 * cuBLASLt's tiles. */
enum { LINE_MULTIPLE = 4, TERM_MULTIPLE = 16, LIBRARY_TILE = 128 };

/* In round_entries a lane holds ROUNDING_LIMBS, up to ROUNDING_LANES lanes. Wider groups would waste most of each
 * sector that they read, so they are used only past MOST_ROUNDING_LIMBS. */
enum { ROUNDING_LIMBS = 8, ROUNDING_LANES = 4, MOST_ROUNDING_LIMBS = 40, ROUNDING_THREADS = 128 };

/* So many threads keep enough loads of sums in flight. */
enum { LEAST_REBUILDING_THREADS = 96 };

static atomic_size_t forced_scratch;

void fpi_gpu_limit_matmul_scratch(size_t bytes)
{
    forced_scratch = bytes;
}

/* Its kernel alone writes the result. */
static const char rounding_file[] = "reduce/multimodular_round.cuh";

/* The grid's threads are also its launch bounds, unless it has those. */
static void run_kernel(struct work *work, struct multimodular_launch *launch, struct grid grid, const char *call)
{
    launch->of.warps = grid.threads / 32;
    grid.parameter = "multimodular_launch";
    grid.prepares = strcmp(grid.file, rounding_file) != 0;
    if (!grid.most_threads) {
        grid.most_threads = (int)grid.threads;
        grid.resident = 1;
    }
    fpi_run_grid(work, grid, call, launch);
}

void fpi_run_warps(struct work *work, struct multimodular_launch *launch, const char *file, const char *call,
                   uint64_t warps)
{
    const uint64_t blocks = divide_up(warps, MATRIX_THREADS / 32);
    run_kernel(work, launch, (struct grid){file, .blocks = blocks, .threads = MATRIX_THREADS}, call);
}

struct panels {
    struct work *work;
    struct multimodular_launch *launch;
    struct cuts cuts;
    void *workspace;
    size_t workspace_bytes;
};

/* ---- Memory ---- */

static uint64_t round_up(uint64_t x, uint64_t multiple)
{
    return divide_up(x, multiple) * multiple;
}

/* A full panel's padded extent along an axis. */
static uint64_t extent(const struct panels *p, int axis)
{
    const struct reduction_header *of = &p->launch->of;
    const uint64_t wholes[PANEL_AXES] = {of->rows, of->cols, of->terms};
    const uint64_t part = divide_up(wholes[axis], p->cuts.parts[axis]);
    const bool tiled = part > LIBRARY_TILE && p->cuts.parts[axis] > 1;
    return round_up(part, tiled ? LIBRARY_TILE : axis == INNER_AXIS ? TERM_MULTIPLE : LINE_MULTIPLE);
}

/* Lays out the tables and one panel's buffers from `start`, and returns their size. A null `start` only measures. The
 * size is SIZE_MAX if a plane is too large to index in 31 bits. */
static size_t lay_out(struct panels *p, const char *start)
{
    struct multimodular_launch *launch = p->launch;
    struct side *sides = launch->sides;
    const uint64_t rows[] = {sides[0].pieces * extent(p, 0), sides[1].pieces * extent(p, 1)};
    const uint64_t terms = extent(p, INNER_AXIS);
    if (most(rows[0], rows[1]) > INT32_MAX / most(terms, least(rows[0], rows[1]))) return SIZE_MAX;

    const uint64_t planes = (uint64_t)PLANES * launch->prime_count;
    const uint64_t primes = (uint64_t)STEP_PRIMES * prime_steps(launch);
    const uint64_t cells = rows[0] * rows[1];
    const uint64_t totals = (launch->joined_words + launch->total_words) * extent(p, 0) * extent(p, 1);
    p->workspace_bytes = least(MOST_WORKSPACE, planes * cells);
    const struct {
        void *pointer;
        uint64_t bytes;
    } parts[] = {
        {&launch->primes, primes * sizeof *launch->primes},
        {&launch->cofactors, 2 * primes * sizeof(uint64_t) * CHUNKS_AT_ONCE * chunk_blocks(launch)},
        {&sides[0].powers, 2 * primes * 32 * sides[0].steps},
        {&sides[1].powers, 2 * primes * 32 * sides[1].steps},
        {&sides[0].planes, planes * rows[0] * terms},
        {&sides[1].planes, planes * rows[1] * terms},
        {&launch->sums, sizeof(uint32_t) * most(planes * cells, totals)},
        {&launch->rebuilt, sizeof(uint32_t) * CHUNK_WORDS * launch->chunks * cells},
        {&p->workspace, p->workspace_bytes},
    };
    size_t used = 0;
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        const void *address = start ? start + used : NULL;
        memcpy(parts[i].pointer, &address, sizeof address);
        used += round_up(parts[i].bytes, ALIGNMENT);
    }
    launch->totals = (uint32_t *)launch->sums;
    return used;
}

/* Cuts one axis into more parts: the one that loses the least time for the memory that it saves. Returns false if the
 * panel is as small as can be. */
static bool shrink(struct panels *p)
{
    const struct panels before = *p;
    const double bytes = (double)lay_out(p, NULL);
    const double time = fpi_time_of_multimodular(p->launch, p->cuts);
    double least_loss = INFINITY;
    for (int axis = 0; axis < PANEL_AXES; axis++) {
        const uint64_t old = extent(&before, axis);
        if (old <= (axis == INNER_AXIS ? TERM_MULTIPLE : LINE_MULTIPLE)) continue;
        struct panels next = before;
        while (extent(&next, axis) == old) next.cuts.parts[axis] += next.cuts.parts[axis] / 8 + 1;
        const double saved = fmax(bytes - (double)lay_out(&next, NULL), 1);
        const double loss = (fpi_time_of_multimodular(p->launch, next.cuts) - time) / saved;
        if (loss < least_loss) p->cuts = next.cuts;
        least_loss = fmin(least_loss, loss);
    }
    return isfinite(least_loss);
}

/* Shrinks the panel to fit the limit, and allocates its memory. While the GPU is out of memory, it halves the
 * request. */
static bool take_memory(struct panels *p)
{
    size_t cap = forced_scratch ? forced_scratch : least(fpi_card()->memory / SCRATCH_SHARE, MOST_SCRATCH);
    while (p->work->status == FPA_OK) {
        while (lay_out(p, NULL) > cap)
            if (!shrink(p)) return false;
        const size_t bytes = lay_out(p, NULL);
        lay_out(p, fpi_scratch(p->work, bytes));
        if (p->work->status != FPA_ENOMEM) break;
        p->work->status = FPA_OK;
        cap = bytes / 2;
    }
    return p->work->status == FPA_OK;
}

/* ---- A panel ---- */

/* The fewest threads of a block whose warps do `jobs` in as few turns as `most_threads` would. */
static unsigned threads_for(uint64_t jobs, unsigned most_threads)
{
    return 32 * (unsigned)divide_up(jobs, divide_up(jobs, most_threads / 32));
}

/* Fills b's planes, and a's too unless they are `kept` from the last panel. */
static void take_residues(const struct panels *p, bool kept)
{
    struct multimodular_launch *launch = p->launch;
    const struct side *sides = launch->sides;
    const uint64_t steps = most(sides[0].steps, sides[1].steps);
    const uint64_t tiles[] = {plane_rows(&sides[0]) * launch->padded_terms / TILE,
                              plane_rows(&sides[1]) * launch->padded_terms / TILE};
    launch->first_tile = kept ? (uint32_t)tiles[0] : 0;
    const size_t tile_bytes = sizeof(uint32_t) * STEP_PITCH * steps;
    const struct grid grid = {"reduce/to_residues.cuh",
                              .most_threads = MATRIX_THREADS,
                              .resident = 2,
                              .shared = tile_bytes,
                              .blocks = tiles[0] + tiles[1] - launch->first_tile,
                              .threads = threads_for(prime_steps(launch), MATRIX_THREADS),
                              .arguments = {steps > MOST_SHORT_STEPS}};
    run_kernel(p->work, launch, grid, "matrix::to_residues<%d>");
}

static uint64_t cell_count(const struct multimodular_launch *launch)
{
    return (uint64_t)plane_rows(&launch->sides[0]) * plane_rows(&launch->sides[1]);
}

/* Returns false if the library refuses the shape. */
static bool multiply(const struct panels *p)
{
    struct multimodular_launch *launch = p->launch;
    const struct side *sides = launch->sides;
    const struct matrix_product product = {launch->sums,
                                           sides[1].planes,
                                           sides[0].planes,
                                           (int)plane_rows(&sides[1]),
                                           (int)plane_rows(&sides[0]),
                                           (int)launch->padded_terms,
                                           PLANES * (int)launch->prime_count,
                                           launch->first_term > 0,
                                           p->workspace,
                                           p->workspace_bytes};
    if (product.accumulates)
        fpi_run_warps(p->work, launch, "reduce/from_residues.cuh", "matrix::reduce_sums",
                      divide_up((uint64_t)product.batches * cell_count(launch), (uint64_t)4 * 32));
    return p->work->status != FPA_OK || fpi_driver->multiply_matrices(&product, fpi_thread.stream) == FPA_OK;
}

/* If an SM has room for only one block, that is twice as large. */
static void rebuild(const struct panels *p)
{
    struct multimodular_launch *launch = p->launch;
    const size_t room = fpi_card()->shared_per_block;
    const int cells = rebuilding_bytes(prime_steps(launch), TILE) <= room ? TILE : TILE / 2;
    const size_t shared = rebuilding_bytes(prime_steps(launch), (uint64_t)cells);
    const unsigned threads = threads_for(chunk_blocks(launch), (2 * shared > room ? 2 : 1) * MATRIX_THREADS);
    const struct grid grid = {"reduce/from_residues.cuh",
                              .most_threads = 2 * MATRIX_THREADS,
                              .resident = 1,
                              .shared = shared,
                              .blocks = divide_up(cell_count(launch), (uint64_t)cells),
                              .threads = (unsigned)most(threads, LEAST_REBUILDING_THREADS),
                              .arguments = {cells}};
    run_kernel(p->work, launch, grid, "matrix::from_residues<%d>");
}

static void round_entries(const struct panels *p)
{
    struct multimodular_launch *launch = p->launch;
    const uint64_t quads = launch->of.r.place.quads;
    const int lanes = (int)most(least((uint64_t)lanes_for(4 * quads, ROUNDING_LIMBS), ROUNDING_LANES),
                                (uint64_t)lanes_for(4 * quads, MOST_ROUNDING_LIMBS));
    const struct grid grid = {
        rounding_file, .shared = (size_t)ROUNDING_BYTES * ROUNDING_THREADS,
        .blocks = divide_up((uint64_t)launch->sides[0].count * launch->sides[1].count, ROUNDING_THREADS),
        .threads = ROUNDING_THREADS, .arguments = {lanes, 4 * (int)divide_up(quads, (uint64_t)lanes)}};
    run_kernel(p->work, launch, grid, "matrix::round_entries<%d, %d>");
}

static bool run_panel(const struct panels *p)
{
    struct multimodular_launch *launch = p->launch;
    const uint64_t terms = launch->of.terms;
    const uint64_t inner = extent(p, INNER_AXIS);
    for (launch->first_term = 0; launch->first_term < terms; launch->first_term += inner) {
        launch->term_count = (uint32_t)least(inner, terms - launch->first_term);
        launch->padded_terms = (uint32_t)round_up(launch->term_count, TERM_MULTIPLE);
        take_residues(p, launch->sides[1].first > 0 && inner >= terms);
        if (!multiply(p)) return false;
    }
    rebuild(p);
    round_entries(p);
    return true;
}

/* Gives the side the next panel's lines, from side->first and under `end`. Returns false if there are none. */
static bool take_lines(struct side *side, uint64_t end, uint64_t most_lines)
{
    if (side->first >= end) return false;
    side->count = (uint32_t)least(most_lines, end - side->first);
    side->padded = (uint32_t)round_up(side->count, LINE_MULTIPLE);
    return true;
}

static bool run_panels(const struct panels *p)
{
    const struct reduction_header *of = &p->launch->of;
    struct side *a = &p->launch->sides[0];
    struct side *b = &p->launch->sides[1];
    for (a->first = 0; take_lines(a, of->rows, extent(p, 0)); a->first += a->count) {
        const uint64_t cols = of->diagonal == 0 ? least(of->cols, a->first + a->count) : of->cols;
        for (b->first = 0; take_lines(b, cols, extent(p, 1)); b->first += b->count)
            if (!run_panel(p)) return false;
    }
    return true;
}

bool fpi_try_multimodular(struct work *work, struct multimodular_launch *launch)
{
    const int held = work->held;
    fpi_send_primes(work, launch);
    struct panels p = {work, launch, .cuts = {{1, 1, divide_up(launch->of.terms, MOST_INNER)}}};
    bool is_done = take_memory(&p);
    if (work->status == FPA_ENOMEM) work->status = FPA_OK;
    if (is_done) {
        /* A later panel may be refused, and then the entries that no panel has reached must be pending. */
        const bool has_panels = extent(&p, 0) < launch->of.rows || extent(&p, 1) < launch->of.cols;
        if (has_panels && !launch->retries)
            STEP(work, fpi_driver->fill(launch->of.pending, UINT32_MAX, divide_up(launch->of.rows * launch->of.cols, 4),
                                        fpi_thread.stream));
        const uint64_t blocks = TABLE_BLOCKS * (uint64_t)prime_steps(launch);
        run_kernel(work, launch, (struct grid){"reduce/multimodular_tables.cuh", .blocks = blocks, .threads = 32},
                   "matrix::make_tables");
        is_done = run_panels(&p);
        launch->retries |= has_panels;
    }
    fpi_release_to(work, held);
    return is_done;
}
