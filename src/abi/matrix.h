/* What the host and the kernels for reductions and matrix products agree on. It is both C and CUDA C++. */
#ifndef FPA_ABI_MATRIX_H
#define FPA_ABI_MATRIX_H

#include "abi/protocol.h"

FPA_BEGIN_NAMESPACE

/* A struct terms of ir/reduction.h, as a kernel steps through it. Entries have a row and a column, and their terms lie
 * in runs. The place has steps of 0, and no ternary values. */
struct lattice {
    struct place place;
    int64_t row_step, col_step, steps[2]; /* the last two are from run to run, and within one */

    /* If the entries or the terms have more than two axes, the kernel is a *tabled* one. It reads the offset of each
     * row and each run here, in place of row_step and steps[0]. */
    const int64_t *row_offsets, *run_offsets;
};

/* What every kernel here knows of a reduction. */
struct reduction_header {
    struct launch_header header; /* for the flags, the options and the rounding; its range is endless */
    struct lattice r, a, b;
    uint64_t rows, cols;
    uint64_t terms, run; /* of an entry; and of a run, or 0 if that is all of them */
    int64_t diagonal;    /* entries with j - i over this are left out */
    uint32_t negates, adds;
    uint32_t term_bits; /* the terms and an addend are at most 2^term_bits */
    uint32_t warps;     /* of a block */
    uint8_t *pending;   /* null for all entries; or a byte for each, in row-major order */
};

/* ---- Sums and dots ---- */

/* A group's room for a term of `words`, with the zeros that a lane reads around it for a share of `share` words. */
#define STASH_MARGIN(share) (((share) + 4) / 4 * 4)
#define STASH_PITCH(lanes, words, share) ((words) + STASH_MARGIN(share) + ((lanes) == 1))

/* A warp has those, and two sets of 64-bit columns. The block has a quad more. */
#define STASH_WORDS(lanes, words, share) (STASH_MARGIN(share) + 32 / (lanes)*STASH_PITCH(lanes, words, share))
#define SUM_WORDS(lanes, words, share) (STASH_WORDS(lanes, words, share) + 4 * (lanes) * (share))

/* The blocks that share an entry have this many 64-bit words, and then the two sets of columns. All start as 0. */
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

/* An entry has `blocks`, and each block stores the number of its best term. */
struct search_launch {
    struct reduction_header of;
    const int64_t *candidates; /* if not null, each entry's `terms` numbers to choose among */
    int64_t *found;            /* null if it goes to the result */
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

/* A row of a or a column of b, after the inner index has been scaled. Its regular elements are multiples of
 * 2^(top - bits), and under 2^top. */
struct line {
    int64_t top;
    uint32_t bits, special; /* whether it has an element that is neither regular nor zero */
};

/* What the host reads back. */
struct tally {
    uint64_t bits[2]; /* the most of a row, and of a column */
    uint64_t special, failures;
};

/* Sums of residues' weights come as columns of this many bits. One more has the fraction of M, in units of 2^-40. */
enum { COLUMN_BITS = 16, FRACTION_BITS = 40 };

struct multimodular_launch {
    struct reduction_header of;
    int32_t *balance;   /* for each inner index, the power of two that goes from a to b */
    struct line *lines; /* a's and then b's */
    struct tally *tally;

    /* The primes and their product M, and what the tables' kernel makes of them. */
    const uint32_t *primes, *product;
    uint32_t prime_count, product_words;
    uint32_t digit_bits, digit_count;
    uint32_t widths[2]; /* of a's elements and of b's, as integers */
    double *powers;     /* [prime][digit]: 2^(digit_bits digit) */
    double *cofactors;  /* [prime][column]: M / prime */
    double *inverses;   /* of those */

    /* The panel at hand. */
    uint64_t first[2], first_term;
    uint32_t count[2], term_count;
    uint32_t side; /* 0 for a, and 1 for b */
    double *values;
    uint32_t each;          /* values for each prime */
    uint32_t weighs;        /* they are to be multiplied by the inverses */
    uint32_t retries;       /* only pending entries are to be rounded */
    uint32_t total_columns; /* of a warp's total */
};

FPA_END_NAMESPACE

#endif
