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

/* ---- Sums and dots ---- */

/* Sizes in shared memory, in 32-bit words. A group's *stash* holds one term of `words`, between margins of zeros that a
 * lane may read when it aligns its `share` words of the window. See kernels/reduce/sum_terms.cuh. */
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

/* ---- Multimodular products ---- */

enum { MATRIX_THREADS = 256, REDUCED_AT_ONCE = 4 };

/* A row of a or a column of b, after balancing. Its regular elements are multiples of 2^(top - bits), and under 2^top
 * in magnitude. */
struct line {
    int64_t top;
    uint32_t bits, special; /* `special`: it has an element that is neither regular nor zero */
};

/* What the host reads back. */
struct tally {
    uint64_t bits[2];           /* the greatest `bits` of a row of a, and of a column of b, that is not special */
    uint64_t special, failures; /* whether any line is special; the entries not rounded, summed over all tries */
};

/* The cofactors M / p are split into digits of COLUMN_BITS. One more column holds 1 / p, in units of
 * 2^-FRACTION_BITS. */
enum { COLUMN_BITS = 16, FRACTION_BITS = 40 };

struct multimodular_launch {
    struct reduction_header of;
    int32_t *balance;   /* for each inner index, the power of two that goes from a to b */
    struct line *lines; /* a's and then b's */
    struct tally *tally;

    /* The primes and their product M, and the tables that make_tables derives from them. */
    const uint32_t *primes, *product;
    uint32_t prime_count, product_words;
    uint32_t digit_bits, digit_count;
    uint32_t widths[2]; /* of a's elements and of b's, as integers */
    double *powers;     /* [prime][digit]: 2^(digit_bits * digit) mod prime */
    double *cofactors;  /* [prime][column]: M / prime */
    double *inverses;   /* [prime]: the inverse of M / prime, modulo the prime */

    /* The current panel: its ranges of rows (index 0), columns (index 1) and inner indices. */
    uint64_t first[2], first_term;
    uint32_t count[2], term_count;
    uint32_t side; /* 0 for a, and 1 for b */
    double *values;
    uint32_t each;          /* the count of values for each prime */
    uint32_t weighs;        /* whether reduce_values also multiplies by `inverses` */
    uint32_t retries;       /* only pending entries are to be rounded */
    uint32_t total_columns; /* of the total that holds a product plus its addend; 0 without addends */
};

FPA_END_NAMESPACE

#endif
