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

/* The words of the window in each lane, for a result of that many words. */
int fpi_window_share(const struct plan *plan, uint64_t result_words, bool dot);

struct sum_plan fpi_plan_sums(const struct reduction_header *of, bool dot);

/* The same for a layout that is given. */
struct sum_plan fpi_plan_windows(const struct reduction_header *of, bool dot, const struct plan *plan);

void fpi_run_sums(struct work *work, const struct reduction_header *of, bool dot);

/* What fpi_gpu_force_teams was last given. */
int fpi_forced_team(void);

/* ---- dots.c ---- */

/* The leading template arguments of kernels with dots on the tensor cores: W, Words and N. */
#define TENSOR_DOT_ARGUMENTS LAYOUT_ARGUMENTS ", %d, %d"
enum { TENSOR_DOT_ARGUMENT_COUNT = 6 };

/* Such a kernel, in its largest block. */
struct tensor_dot_plan {
    struct plan layout; /* of the rounds that may follow, with all the scratch that a warp needs */
    int share;          /* the words of their window in each lane */
    int words;          /* that the factors are taken to have */
    struct grid grid;
};

/* For operands of at most `quads`, and a layout with at most `limbs` in a lane, unless it is a whole warp's. A block
 * has `extra_bytes` of shared memory for each warp, and one more quad. */
struct tensor_dot_plan fpi_plan_tensor_dots(uint64_t quads, uint64_t limbs, size_t extra_bytes);

/* Picks a kernel for dots of which about `weighty` terms each are large enough to be multiplied. */
void fpi_run_dots(struct work *work, const struct reduction_header *of, uint64_t weighty);

/* ---- partials.c, search.c and matmul.c ---- */

void fpi_run_partials(struct work *work, const struct reduction_header *of, bool dot, const struct partials *partials);
void fpi_run_search(struct work *work, const struct reduction_header *of, enum goal goal, int64_t *tinies);

/* Whether one product of that size may be quicker by the multimodular method than by dots. */
bool fpi_may_use_multimodular(const struct reduction_header *of);
void fpi_run_multimodular(struct work *work, const struct reduction_header *of);

#endif
