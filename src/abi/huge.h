/* What the host and the kernels for huge integers agree on. It is both C and CUDA C++. */
#ifndef FPA_ABI_HUGE_H
#define FPA_ABI_HUGE_H

#include "abi/dialect.h"

/* A block has this many threads, but for a scan. Linear kernels cut each element into tiles. */
enum { HUGE_THREADS = 256, HUGE_WARPS = HUGE_THREADS / 32, TILE_QUADS = 1024, MOST_SCAN_THREADS = 1024 };

/* In short division a lane holds this many quads at a time, and a warp has shared memory for those, with padding. */
enum { SHORT_SLICE_QUADS = 8, SHORT_STAGE_WORDS = 32 * 4 * (SHORT_SLICE_QUADS + 1) };

/* A *key* compares two numbers. It is 0 if they are equal. Otherwise it is twice the length of their exclusive or, plus
 * 1 if the first is greater. These are sets of outcomes. */
enum outcomes { IF_EQUAL = 1, IF_GREATER = 2, IF_LESS = 4 };

/* An integer for each element, in whole quads, with zeros over its width. */
struct number {
    uint32_t *words; /* null if `constant` is the one value */
    int64_t step;    /* words from an element to the next; 0 if one serves all */
    uint64_t bits;
    uint64_t constant;

    /* As a source it is moved up by `lifted` quads. If it has a gate, it is 0 unless that key's outcome is `open`. */
    uint64_t lifted;
    const uint32_t *gate;
    int64_t gate_step;
    uint32_t open;

    /* As a result it is cut to its width, and if that changes it the flag is raised here. Null keeps it quiet. */
    uint32_t *flags;
};

/* A shift to the left by base + factor * ((v + bias) >> down) bits, where v is the low 64 bits of a number. */
struct distance {
    int64_t base, factor;
    uint32_t bias, down;
};

/* What a tile of a sum cannot store before it knows its carry: a run of quads of ones, and the quad after them. */
struct deferred {
    uint32_t quad[4];
    uint32_t run, padding[3];
};

/* A block of a sum's second pass takes this many tiles. An element's carries are whole quads. */
enum { FINISHED_TILES = 8 };
#define CARRY_BYTES(tiles) (((tiles) + 15) / 16 * 16)

/* The parameter of the linear kernels. */
struct sweep {
    struct number r, a, b;
    uint64_t count; /* of elements */
    uint32_t tiles; /* of each */

    /* For a sum: what leaves each tile, and what it has left to store. */
    uint8_t *carries;
    struct deferred *deferred;

    /* For short division: one for each tile. Each thread of their scan takes 2^share_bits neighbours. */
    uint64_t *remainders;
    uint32_t scan_threads, share_bits;

    union {
        struct distance distance; /* from b */
        struct {
            uint64_t seed, first_element;
        } random;
        struct { /* bits of b that say how many times to move a's address by its own size */
            uint64_t position;
            uint32_t bits;
        } digit;
        struct { /* a word to add after each run of `spacing` 32-bit words */
            const uint64_t *words;
            uint64_t count, reciprocal; /* in each element; 2^64 / spacing, rounded up */
            uint32_t spacing;
        } spills;
        struct { /* as slice::WordDivisor, moved up by `zeros` */
            uint64_t word, reciprocal;
            uint32_t zeros;
        } divisor;
    };
};

#define FIELD_PRIME ((uint64_t)0xffffffff00000001U)

/* Angles are powers of a root of unity of order FULL_TURN, whose 2^26th power is 2. A table for each of an angle's
 * three digits holds the powers, times 2^64. */
#define FULL_TURN ((uint64_t)3 << 32)
#define ROOT_OF_UNITY ((uint64_t)0xe9653c8defa860a9U)
enum { ANGLE_DIGIT_BITS = 11, ANGLE_DIGITS = 1 << ANGLE_DIGIT_BITS, ROOT_WORDS = 2 * ANGLE_DIGITS + 3073 };

/* A block of a transform holds a tile of points, with padding, and twiddles. Carries go by groups of pieces. */
enum { TILE_POINTS = 4096, MOST_COLUMNS = 1024, GROUP_PIECES = 32 };
enum { PADDED_POINTS = TILE_POINTS + TILE_POINTS / 16, TWIDDLE_WORDS = 16 + 256 };
enum { TRANSFORM_SHARED_BYTES = 8 * (PADDED_POINTS + 2 * TWIDDLE_WORDS) };
#define PASS_COLUMNS(bits) (TILE_POINTS >> (bits) < MOST_COLUMNS ? TILE_POINTS >> (bits) : MOST_COLUMNS)

/* What the inner pass does after its transform. The last two go on to transform back. */
enum pointwise { POINTWISE_NOTHING, POINTWISE_PRODUCT, POINTWISE_SQUARE };

/* The parameter of a pass over transforms that lie side by side. Each element has one for each segment. */
struct pass {
    struct number x; /* the factor that the first pass splits, or the product that the last one joins */
    uint64_t *points;
    const uint64_t *roots;
    uint32_t done_bits; /* the passes outside this one split each transform into 2^done_bits */
    uint32_t stride;    /* points from a row of an outer pass to the next */
    uint32_t segments, piece_bits;
    uint64_t advance, overlap; /* pieces from a segment to the next, and those before its own */

    const uint64_t *factors; /* the other factor's transforms */
    uint64_t factor_step;    /* points from an element's to the next */
    uint64_t scale;          /* 2^128 / length */
    uint64_t *spills;
};

#endif
