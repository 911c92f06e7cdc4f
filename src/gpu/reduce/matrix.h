/* Reductions and matrix products on a GPU. docs/internals/matrix-algorithms.md has the methods. */
#ifndef FPA_GPU_REDUCE_MATRIX_H
#define FPA_GPU_REDUCE_MATRIX_H

#include "abi/matrix.h"
#include "gpu/jit/work.h"
#include "gpu/reduce/reduce.h"

/* Of a lane, when a whole warp holds a result. */
static inline int result_limbs(const struct reduction_header *of)
{
    return 4 * (int)divide_up(of->r.place.quads, 32);
}

static inline bool is_tabled(const struct reduction_header *of)
{
    return of->r.row_offsets != NULL;
}

/* ---- sums.c ---- */

/* The template arguments that a plan has set: the layout of the terms, whether it is a dot, a lane's words of a window,
 * and whether it is tabled. */
#define SUM_ARGUMENTS "Layout<%d, %d, method(%d), ACCESS_ROW, %d>, %d, %d, %d"
enum { SUM_ARGUMENT_COUNT = 7 };

/* How a kernel that adds terms is laid out. */
struct sum_plan {
    struct grid grid; /* but for its file, its parameter and its blocks */
    size_t columns;   /* of a window */
    uint64_t turns;   /* that one warp would take at an entry's terms */
};

/* A warp takes at most this many terms, so that a lane's count of carries fits a word. */
#define MOST_WARP_TERMS ((uint64_t)1 << 30)

struct sum_plan fpi_plan_sums(const struct reduction_header *of, bool dot);
void fpi_run_sums(struct work *work, const struct reduction_header *of, bool dot);

/* ---- partials.c, search.c and matmul.c ---- */

void fpi_run_partials(struct work *work, const struct reduction_header *of, bool dot, const struct partials *partials);
void fpi_run_search(struct work *work, const struct reduction_header *of, enum goal goal, int64_t *tinies);

/* Whether one product of that size may be quicker by the multimodular method than by dots. */
bool fpi_may_use_multimodular(const struct reduction_header *of);
void fpi_run_multimodular(struct work *work, const struct reduction_header *of);

/* ---- primes.c ---- */

/* Residues of these primes make an exact sum of this many products, and a residue more. */
enum { PRIME_BITS = 22, MOST_INNER = 2048, MOST_PRIMES = 16384 };

/* The fewest primes whose product has over `bits` bits, which is under (PRIME_BITS - 1) MOST_PRIMES. They and the
 * product go to scratch memory, and `launch` gets both. */
void fpi_choose_primes(struct work *work, struct multimodular_launch *launch, uint64_t bits);

/* ---- panels.c ---- */

/* Runs a kernel of reduce/multimodular.cuh with that many threads, or a few more. */
void fpi_run_threads(struct work *work, struct multimodular_launch *launch, const char *call, uint64_t threads);

/* Tries every entry, or if it retries those that are pending, with the launch's widths. Returns false, having changed
 * nothing, if the card has no room for that. */
bool fpi_try_multimodular(struct work *work, struct multimodular_launch *launch);

#endif
