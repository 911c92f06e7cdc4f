/* One try at a multimodular matrix product: the sequence of kernels and cuBLAS products. The result is split into
 * *panels*, blocks whose residues fit the scratch memory. See docs/internals/matrix-algorithms.md, "Multimodular
 * products". */
#include "core/thread.h"
#include "gpu/reduce/matrix.h"
#include "gpu/runtime/hooks.h"

/* Scratch memory is at most 1 / SCRATCH_SHARE of the GPU's, and small enough to index its doubles in 31 bits. */
enum { SCRATCH_SHARE = 8 };
static const size_t MOST_SCRATCH = (size_t)15 << 30;

/* A panel's sides stay multiples of this while they can, to fill cuBLAS's tiles. */
enum { TILE = 64 };

static atomic_size_t forced_scratch;

void fpi_gpu_limit_matmul_scratch(size_t bytes)
{
    forced_scratch = bytes;
}

void fpi_run_threads(struct work *work, struct multimodular_launch *launch, const char *call, uint64_t threads)
{
    launch->of.warps = MATRIX_THREADS / 32;
    const struct grid grid = {"reduce/multimodular.cuh",          "multimodular_launch",    MATRIX_THREADS, 1, 0,
                              divide_up(threads, MATRIX_THREADS), .threads = MATRIX_THREADS};
    fpi_run_grid(work, grid, call, launch);
}

struct panels {
    struct work *work;
    struct multimodular_launch *launch;
    uint64_t sides[2], inner;                /* the rows, columns and inner indices of a full panel */
    uint64_t columns;                        /* of the cofactor table */
    double *residues[2], *products, *staged; /* `staged` holds a factor's digits, and later the CRT sums */
};

/* ---- Memory ---- */

/* Lays out the tables and one panel's buffers from `start`, each aligned to 128 bytes. Returns their size in doubles. A
 * null `start` only measures. */
static uint64_t lay_out(struct panels *p, double *start)
{
    struct multimodular_launch *launch = p->launch;
    const uint64_t primes = launch->prime_count;
    const uint64_t entries = p->sides[0] * p->sides[1];
    const struct {
        double **part;
        uint64_t size;
    } parts[] = {
        {&launch->powers, primes * launch->digit_count},
        {&launch->cofactors, primes * p->columns},
        {&launch->inverses, primes},
        {&p->residues[0], primes * p->sides[0] * p->inner},
        {&p->residues[1], primes * p->sides[1] * p->inner},
        {&p->products, primes * entries},
        {&p->staged, most(most(p->sides[0], p->sides[1]) * p->inner * launch->digit_count, entries * p->columns)},
    };
    uint64_t used = 0;
    for (size_t i = 0; i < sizeof parts / sizeof *parts; i++) {
        *parts[i].part = start ? start + used : NULL;
        used += divide_up(parts[i].size, 16) * 16;
    }
    return used;
}

/* Shrinks the panel: its longer side while that exceeds TILE, and then the larger of that side and the inner length.
 * Returns false if all three are 1. */
static bool shrink(struct panels *p)
{
    const int longer = p->sides[1] > p->sides[0];
    const uint64_t whole = longer ? p->launch->of.cols : p->launch->of.rows;
    uint64_t *side = &p->sides[longer];
    if (*side > TILE)
        *side = least(divide_up(divide_up(whole, divide_up(whole, *side) + 1), TILE), (*side - 1) / TILE) * TILE;
    else if (p->inner > *side)
        p->inner = divide_up(p->inner, 2);
    else if (*side > 1)
        *side = divide_up(*side, 2);
    else
        return false;
    return true;
}

/* Shrinks the panel to fit the limit, and allocates its memory. While the GPU is out of memory, it halves the
 * request. */
static bool take_memory(struct panels *p)
{
    size_t cap = forced_scratch ? forced_scratch : least(fpi_card()->memory / SCRATCH_SHARE, MOST_SCRATCH);
    while (p->work->status == FPA_OK) {
        while (sizeof(double) * lay_out(p, NULL) > cap)
            if (!shrink(p)) return false;
        const size_t bytes = sizeof(double) * lay_out(p, NULL);
        lay_out(p, fpi_scratch(p->work, bytes));
        if (p->work->status != FPA_ENOMEM) break;
        p->work->status = FPA_OK;
        cap = bytes / 2;
    }
    return p->work->status == FPA_OK;
}

/* ---- A panel ---- */

static void multiply(const struct panels *p, struct matrix_product product)
{
    STEP(p->work, fpi_driver->multiply_matrices(&product, fpi_thread.stream));
}

static void reduce(const struct panels *p, double *values, uint32_t each, bool weighs)
{
    struct multimodular_launch *launch = p->launch;
    launch->values = values;
    launch->each = each;
    launch->weighs = weighs;
    const uint64_t blocks = divide_up(each, (uint64_t)REDUCED_AT_ONCE * MATRIX_THREADS) * launch->prime_count;
    fpi_run_threads(p->work, launch, "matrix::reduce_values", blocks * MATRIX_THREADS);
}

/* Computes the residues of the panel's part of a (side 0) or b (side 1): digits times powers of two, reduced. */
static void take_residues(const struct panels *p, uint32_t side)
{
    struct multimodular_launch *launch = p->launch;
    launch->side = side;
    launch->values = p->staged;
    launch->each = launch->count[side] * launch->term_count;
    fpi_run_threads(p->work, launch, "matrix::cut_digits", (uint64_t)launch->each * launch->digit_count);
    multiply(p, (struct matrix_product){p->residues[side], p->staged, launch->powers, (int)launch->each,
                                        (int)launch->prime_count, (int)launch->digit_count, .batches = 1});
    reduce(p, p->residues[side], launch->each, false);
}

/* The shared memory that one warp of matrix::round_entries needs. */
static size_t rounding_bytes(const struct multimodular_launch *launch)
{
    return sizeof(int64_t) * (launch->product_words + launch->total_columns);
}

/* Multiplies the weighted residues by the cofactor table, and rounds the panel's entries from those sums. */
static void round_entries(const struct panels *p)
{
    struct multimodular_launch *launch = p->launch;
    launch->each = launch->count[0] * launch->count[1];
    launch->values = p->staged;
    multiply(p, (struct matrix_product){p->staged, launch->cofactors, p->products, (int)p->columns, (int)launch->each,
                                        (int)launch->prime_count, 1, .inner_first = true});
    const uint32_t warps = (uint32_t)least(MATRIX_THREADS / 64, fpi_card()->shared_per_block / rounding_bytes(launch));
    launch->of.warps = warps;
    const struct grid grid = {"reduce/multimodular_round.cuh",
                              "multimodular_launch",
                              MATRIX_THREADS / 2,
                              1,
                              warps * rounding_bytes(launch),
                              divide_up(launch->each, warps),
                              32 * warps,
                              {result_limbs(&launch->of)}};
    fpi_run_grid(p->work, grid, "matrix::round_entries<%d>", launch);
}

/* Computes one panel. If the inner index is not split, a's residues are reused across a whole row of panels. */
static void run_panel(const struct panels *p)
{
    struct multimodular_launch *launch = p->launch;
    const uint64_t terms = launch->of.terms;
    for (launch->first_term = 0; launch->first_term < terms; launch->first_term += p->inner) {
        launch->term_count = (uint32_t)least(p->inner, terms - launch->first_term);
        if (launch->first[1] == 0 || p->inner < terms) take_residues(p, 0);
        take_residues(p, 1);
        multiply(p, (struct matrix_product){p->products, p->residues[1], p->residues[0], (int)launch->count[1],
                                            (int)launch->count[0], (int)launch->term_count, (int)launch->prime_count,
                                            .accumulates = launch->first_term > 0});
        reduce(p, p->products, launch->count[0] * launch->count[1], launch->first_term + p->inner >= terms);
    }
    round_entries(p);
}

static void run_panels(const struct panels *p)
{
    struct multimodular_launch *launch = p->launch;
    const struct reduction_header *of = &launch->of;
    uint64_t *first = launch->first;
    for (first[0] = 0; first[0] < of->rows; first[0] += p->sides[0]) {
        launch->count[0] = (uint32_t)least(p->sides[0], of->rows - first[0]);
        const uint64_t cols = of->diagonal == 0 ? least(of->cols, first[0] + launch->count[0]) : of->cols;
        for (first[1] = 0; first[1] < cols; first[1] += p->sides[1]) {
            launch->count[1] = (uint32_t)least(p->sides[1], cols - first[1]);
            run_panel(p);
        }
    }
}

/* Picks the widest digits for which an element's digits times residues sum exactly in a double. Their count is even,
 * which aligns each element's digits to 16 bytes. */
static void choose_digits(struct multimodular_launch *launch)
{
    const uint64_t width = most(launch->widths[0], launch->widths[1]);
    launch->digit_bits = 31;
    do launch->digit_count = 2 * (uint32_t)divide_up(width, 2 * (uint64_t)--launch->digit_bits);
    while ((uint64_t)launch->digit_count << launch->digit_bits > (uint64_t)1 << (54 - PRIME_BITS));
}

bool fpi_try_multimodular(struct work *work, struct multimodular_launch *launch)
{
    const struct reduction_header *of = &launch->of;
    const int held = work->held;
    /* Every entry of the integer product is under M / 4 in magnitude. */
    fpi_choose_primes(work, launch, (uint64_t)launch->widths[0] + launch->widths[1] + of->term_bits + 2);
    choose_digits(launch);
    launch->total_columns = of->adds ? launch->product_words + 4 * (uint32_t)of->r.place.quads + 6 : 0;
    struct panels p = {
        work, launch, {of->rows, of->cols}, least(of->terms, MOST_INNER), .columns = 2 * launch->product_words + 2};
    const bool fits = rounding_bytes(launch) <= fpi_card()->shared_per_block && take_memory(&p);
    if (work->status == FPA_ENOMEM) work->status = FPA_OK;
    if (fits) {
        fpi_run_threads(work, launch, "matrix::make_tables", launch->prime_count);
        run_panels(&p);
    }
    fpi_release_to(work, held);
    return fits;
}
