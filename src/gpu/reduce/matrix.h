/* Reductions and matrix products on a GPU. docs/internals/matrix-algorithms.md has the methods. */
#ifndef FPA_GPU_REDUCE_MATRIX_H
#define FPA_GPU_REDUCE_MATRIX_H

#include "abi/matrix.h"
#include "gpu/jit/plan.h"
#include "gpu/jit/work.h"
#include "gpu/reduce/reduce.h"

/* The limbs in each lane, when a whole warp holds a result. */
static inline int result_limbs(const struct reduction_header *of)
{
    return 4 * (int)divide_up(of->r.place.quads, 32);
}

/* The fewest lanes, a power of two up to 32, among which `words` come to at most `each` a lane. */
static inline int lanes_for(uint64_t words, uint64_t each)
{
    int lanes = 1;
    while (lanes < 32 && words > (uint64_t)lanes * each) lanes *= 2;
    return lanes;
}

static inline bool is_tabled(const struct reduction_header *of)
{
    return of->r.row_offsets != NULL;
}

/* ---- sums.c ---- */

/* The leading template arguments of the sum kernels, which a sum_plan fills in: W, Dot, Words and Tabled. */
#define LAYOUT_ARGUMENTS "Layout<%d, %d, method(%d), ACCESS_ROW, %d>"
#define SUM_ARGUMENTS LAYOUT_ARGUMENTS ", %d, %d, %d"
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

/* The same for a layout that is given. */
struct sum_plan fpi_plan_windows(const struct reduction_header *of, bool dot, const struct plan *plan);

void fpi_run_sums(struct work *work, const struct reduction_header *of, bool dot);

/* What fpi_gpu_force_teams was last given. */
int fpi_forced_team(void);

/* ---- dots.c ---- */

/* The words that a dot on the tensor cores takes its factors to have. */
static inline uint64_t tensor_dot_words(uint64_t quads)
{
    return 8 * divide_up(quads, 2);
}

/* The words of scratch that a warp needs for such dots, or for the rounds that may follow. */
uint64_t fpi_tensor_dot_scratch(uint64_t words);

/* The largest block for such dots, if each warp has `scratch` words, and `extra_bytes` after the offers. */
struct grid fpi_plan_tensor_dots(uint64_t words, uint64_t scratch, size_t extra_bytes);

/* Picks a kernel for dots of which about `weighty` terms each are large enough to be multiplied. */
void fpi_run_dots(struct work *work, const struct reduction_header *of, uint64_t weighty);

/* ---- partials.c, search.c and matmul.c ---- */

void fpi_run_partials(struct work *work, const struct reduction_header *of, bool dot, const struct partials *partials);
void fpi_run_search(struct work *work, const struct reduction_header *of, enum goal goal, int64_t *tinies);

/* Whether one product of that size may be quicker by the multimodular method than by dots. */
bool fpi_may_use_multimodular(const struct reduction_header *of);
void fpi_run_multimodular(struct work *work, const struct reduction_header *of);

#endif
