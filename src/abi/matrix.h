/* What the host and the kernels for reductions and matrix products agree on. It is both C and CUDA C++. */
#ifndef FPA_ABI_MATRIX_H
#define FPA_ABI_MATRIX_H

#include "abi/protocol.h"

FPA_BEGIN_NAMESPACE

/* The addressing of one operand of a reduction: the device's form of struct terms in ir/reduction.h. An *entry*, one
 * element of the result, has a row and a column. Its terms have two axes too: they lie in *runs* of equal length.
 * `place` has strides of 0, and no ternary values. */
struct lattice {
    struct place place;
    int64_t row_step, col_step, steps[2]; /* strides; steps[0] is between runs, and steps[1] within one */

    /* If the entries or the terms have more than two axes, the kernel is a *tabled* one. It reads the offset of each
     * row and each run here, in place of row_step and steps[0]. */
    const int64_t *row_offsets, *run_offsets;
};

/* The first part of the parameter of the kernels for sums, searches and multimodular products. */
struct reduction_header {
    struct launch_header header; /* for the flags, the options and the rounding; its range is unbounded */
    struct lattice r, a, b;
    uint64_t rows, cols;
    uint64_t terms, run;    /* the count of terms in an entry; and in a run, or 0 if there is one run */
    int64_t diagonal;       /* entry (i, j) is skipped if j - i exceeds this */
    uint32_t negates, adds; /* as in struct reduction */
    uint32_t term_bits;     /* the count of terms, with the addend, is at most 2^term_bits */
    uint32_t warps;         /* of a block */
    uint8_t *pending;       /* null to compute all entries; or a row-major byte for each, set if it is to be done */
};

enum { MATRIX_THREADS = 256 }; /* of a block, in the kernels that need no other count */

/* ---- Sums and dots ---- */

/* A dot's window is at least this much wider than any operand. */
enum { DOT_MARGIN_BITS = 256 };

/* Sizes in shared memory, in 32-bit words. A group's *stash* holds one term of `words`, between margins of zeros that a
 * lane may read when it aligns its `share` words of the window. See kernels/reduce/group_window.cuh. */
#define STASH_MARGIN(share) (((share) + 4) / 4 * 4)
#define STASH_PITCH(lanes, words, share) ((words) + STASH_MARGIN(share) + ((lanes) == 1))

/* A warp has a stash for each group, and then 64-bit columns for the total and for a breakpoint. A block has one more
 * quad, for its team's ticket. */
#define STASH_WORDS(lanes, words, share) (STASH_MARGIN(share) + 32 / (lanes)*STASH_PITCH(lanes, words, share))
#define SUM_WORDS(lanes, words, share) (STASH_WORDS(lanes, words, share) + 4 * (lanes) * (share))

/* A team, the blocks that share an entry, has this many 64-bit words of state in device memory, and then the columns of
 * the total and of a breakpoint. All start as 0. */
enum { TEAM_WORDS = 16 };

struct sum_launch {
    struct reduction_header of;
    uint64_t *teams; /* null if each entry has one warp */
    uint32_t blocks; /* of a team, or else of the grid */
};

/* For dots whose terms are one run of under 2^31. */
struct dots_launch {
    struct reduction_header of;
    uint32_t split;  /* the groups of a warp, or the warps of a block, that share an entry: a power of two */
    uint32_t blocks; /* of the grid */
};

/* For dots on the tensor cores, whose factors are taken to have n words: the shared memory that a warp needs. Under
 * WIDE_DOT_WORDS, a dot that fails has a second try with whole products. See kernels/reduce/tensor_dots.cuh. */
enum { WIDE_DOT_WORDS = 128 };
#define TENSOR_DOT_WORDS(n) (128 + 2 * (n) + 2 * ((n) + 8 + ((n) + 8) / 32 * 4))
#define SECOND_TRY_WORDS(n) ((n) < WIDE_DOT_WORDS ? 2 * (n) + 8 : (n))

/* The partials start as 0. Their sums are 32-bit columns in 64-bit words, with the carries left in them. */
struct partial_launch {
    struct reduction_header of;
    const struct bit_range *ranges;
    uint64_t *partials;
    uint64_t count;
    uint32_t columns; /* of each sum; 0 for a survey */
    uint32_t warps;   /* for each range */
};

/* ---- Searches and exchanges ---- */

enum goal { GREATEST, LEAST, GREATEST_SIZE };
enum { MOST_SEARCH_THREADS = 1024 };

/* Each entry gets `blocks` blocks, and each block stores the number of its best term. */
struct search_launch {
    struct reduction_header of;
    const int64_t *candidates; /* null, or for each entry the `terms` winners of an earlier launch */
    int64_t *found;            /* one winner for each block; null in the launch that writes the result */
    int64_t *tinies;           /* null, or as in struct reduction; they start as -1 */
    uint32_t blocks;
    int32_t goal;
};

struct swap_launch {
    struct place matrix;
    uint64_t cols, count;
    const int64_t *distances;
};

/* ---- Leaves of factorisations and solves ---- */

/* Recursions end at this many rows or columns. It decides where roundings fall, so it is the same everywhere. */
enum { LEAF = 16 };

enum leaf_kind { LEAF_SOLVE, LEAF_UNIT_SOLVE, LEAF_CHOLESKY, LEAF_LDL, LEAF_LU };

/* The counters that order a leaf's tasks. They start as 0. Each has a 32-byte sector. */
enum { LEAF_TICKETS = 0, LEAF_PROGRESS = 4, LEAF_COUNTERS = 8 };

/* The members up to `cols` are as in struct leaf of ir/reduction.h. */
struct leaf_launch {
    struct launch_header header;
    struct place x, triangle, work;
    uint64_t rows; /* under 2^31 in a factorisation, whose matrix is square */
    uint32_t cols;

    uint32_t warps;     /* of a block */
    uint32_t task_rows; /* a *task* is a block's work on this many rows */
    uint64_t *counters; /* null if the tasks are independent, or there is only one */

    /* A column: for LU each task's candidate for the pivot, and for a solve each task's inverses of the divisors. */
    struct place spare;
    uint32_t *candidate_rows;
};

/* The shared memory of LEAF elements, with their headers and ternary values. */
#define VECTOR_BYTES(quads) (LEAF * (16 * (quads) + 5))

/* The shared memory that a search takes for each warp. */
enum { CANDIDATE_BYTES = 16 };

FPA_END_NAMESPACE

#endif
