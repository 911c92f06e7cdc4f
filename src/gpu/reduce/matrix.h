/* Reductions and matrix products on a GPU. docs/internals/matrix-algorithms.md has the methods. */
#ifndef FPA_GPU_REDUCE_MATRIX_H
#define FPA_GPU_REDUCE_MATRIX_H

#include "abi/matrix.h"
#include "gpu/jit/work.h"
#include "gpu/reduce/reduce.h"

/* The limbs in each lane, when a whole warp holds a result. */
static inline int result_limbs(const struct reduction_header *of)
{
    return 4 * (int)divide_up(of->r.place.quads, 32);
}

static inline bool is_tabled(const struct reduction_header *of)
{
    return of->r.row_offsets != NULL;
}

/* ---- sums.c ---- */

/* The leading template arguments of the sum kernels, which a sum_plan fills in: W, Dot, Words and Tabled. */
#define SUM_ARGUMENTS "Layout<%d, %d, method(%d), ACCESS_ROW, %d>, %d, %d, %d"
enum { SUM_ARGUMENT_COUNT = 7 };

/* How a kernel that adds terms is laid out. */
struct sum_plan {
    struct grid grid; /* the caller fills in its file, parameter and blocks */
    size_t columns;   /* of a window */
    uint64_t turns;   /* the iterations that one warp alone would need for an entry's terms */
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

/* The primes are under 2^PRIME_BITS, so MOST_INNER products of residues, plus one residue, sum exactly in a double. */
enum { PRIME_BITS = 22, MOST_INNER = 2048, MOST_PRIMES = 16384 };

/* Chooses the fewest primes whose product M has more than `bits` bits, copies them and M to scratch memory, and points
 * `launch` at both. `bits` must be under (PRIME_BITS - 1) * MOST_PRIMES. */
void fpi_choose_primes(struct work *work, struct multimodular_launch *launch, uint64_t bits);

/* ---- panels.c ---- */

/* Runs the kernel `call` of reduce/multimodular.cuh on `threads` threads, rounded up to whole blocks. */
void fpi_run_threads(struct work *work, struct multimodular_launch *launch, const char *call, uint64_t threads);

/* One try of the multimodular method with launch->widths, on every entry, or if launch->retries on the pending ones.
 * Returns false, with the result untouched, if the GPU lacks the memory. */
bool fpi_try_multimodular(struct work *work, struct multimodular_launch *launch);

#endif
