/* The parameters and constants that the host (gpu/huge/) and the kernels (kernels/huge/) for huge integers share. It
 * is both C and CUDA C++. A *huge* integer is too wide for a group of lanes, so a whole grid works on it in device
 * memory. A *quad* is 128 bits. See docs/internals/huge-algorithms.md. */
#ifndef FPA_ABI_HUGE_H
#define FPA_ABI_HUGE_H

#include "abi/dialect.h"

FPA_BEGIN_NAMESPACE

/* The threads of a block, except in a scan and in an NTT's inner pass. The linear-time kernels split each element
 * into *tiles* of TILE_QUADS. */
enum { HUGE_THREADS = 256, HUGE_WARPS = HUGE_THREADS / 32, TILE_QUADS = 1024, MOST_SCAN_THREADS = 1024 };

/* In short division a lane holds this many quads at a time, and a warp has shared memory for those, with padding. */
enum { SHORT_SLICE_QUADS = 8, SHORT_STAGE_WORDS = 32 * 4 * (SHORT_SLICE_QUADS + 1) };

/* A *key* is the 64-bit result of comparing two numbers. It is 0 if they are equal. Otherwise it is twice the bit
 * length of their exclusive or, plus 1 if the first is greater. So a number's key against zero also gives its
 * length. These are the bits of a set of outcomes. */
enum outcomes { IF_EQUAL = 1, IF_GREATER = 2, IF_LESS = 4 };

/* An operand: an integer of `bits` bits for each element, in whole quads, least significant first, with zeros above. */
struct number {
    uint32_t *words; /* null if `constant` is the one value */
    int64_t step;    /* words from an element to the next; 0 if one serves all */
    uint64_t bits;
    uint64_t constant;

    /* As a source it is shifted left by `lifted` quads. If `gate` is not null, it points to a key for each element,
     * `gate_step` words apart, and the source reads as 0 unless that key's outcome is in the set `open`. So a
     * comparison can steer later kernels with no read-back. */
    uint64_t lifted;
    const uint32_t *gate;
    int64_t gate_step;
    uint32_t open;

    /* As a result it is truncated to `bits`. If that changes it, OVERFLOWED is raised here, unless this is null. */
    uint32_t *flags;
};

/* A shift to the left by base + factor * ((v + bias) >> down) bits, which may be negative. v is the low 64 bits of
 * another operand, such as a key, so that each element can have its own shift. */
struct distance {
    int64_t base, factor;
    uint32_t bias, down;
};

/* What a tile of a sum cannot store before it knows its carry in: the `run` of all-ones quads at its bottom, and the
 * `quad` just above them. `run` is TILE_QUADS if the whole tile is ones. */
struct deferred {
    uint32_t quad[4];
    uint32_t run, padding[3];
};

/* A block of a sum's second kernel takes this many tiles. An element has a byte of carry state for each tile, padded
 * to whole quads. */
enum { FINISHED_TILES = 8 };
#define CARRY_BYTES(tiles) (((tiles) + 15) / 16 * 16)

/* The parameter of the linear-time kernels, which compute r from a and b. Each uses at most one member of the union. */
struct sweep {
    struct number r, a, b;
    uint64_t count; /* of elements */
    uint32_t tiles; /* of each */

    /* For a sum, for each tile: its enum carry_state, and what it has left to store. */
    uint8_t *carries;
    struct deferred *deferred;

    /* For short division: a remainder for each tile. Each thread of their scan takes 2^share_bits neighbouring
     * tiles. */
    uint64_t *remainders;
    uint32_t scan_threads, share_bits;

    union {
        struct distance distance; /* for a shift; v is b */
        struct {
            uint64_t seed, first_element;
        } random;
        struct { /* for look_up: which bits of b are the index into the table that starts at a */
            uint64_t position;
            uint32_t bits;
        } digit;
        struct { /* for a product: 64-bit word k is added at 32-bit word (k + 1) * spacing */
            const uint64_t *words;
            uint64_t count, reciprocal; /* in each element; 2^64 / spacing, rounded up */
            uint32_t spacing;
        } spills;
        struct { /* as slice::WordDivisor; `word` is the divisor shifted left by `zeros` */
            uint64_t word, reciprocal;
            uint32_t zeros;
        } divisor;
    };
};

/* The Goldilocks prime P = 2^64 - 2^32 + 1, the modulus of the NTT. */
#define FIELD_PRIME ((uint64_t)0xffffffff00000001U)

/* ROOT_OF_UNITY, or w, has order FULL_TURN mod P, and its 2^26th power is 2. An *angle* is an exponent of w. It is
 * split into three digits, two of ANGLE_DIGIT_BITS and a top one of at most 3072. A table for each digit holds the
 * powers of w in Montgomery form, that is, times 2^64. */
#define FULL_TURN ((uint64_t)3 << 32)
#define ROOT_OF_UNITY ((uint64_t)0xe9653c8defa860a9U)
enum { ANGLE_DIGIT_BITS = 11, ANGLE_DIGITS = 1 << ANGLE_DIGIT_BITS, ROOT_WORDS = 2 * ANGLE_DIGITS + 3073 };

/* A *point* is one residue of an NTT. A block holds up to TILE_POINTS of them in shared memory, with padding, and
 * the twiddle factors of both directions. The last pass propagates carries within each GROUP_PIECES coefficients. */
enum { TILE_POINTS = 4096, MOST_COLUMNS = 1024, GROUP_PIECES = 32 };
enum { PADDED_POINTS = TILE_POINTS + TILE_POINTS / 16, TWIDDLE_WORDS = 16 + 256 };
enum { TRANSFORM_SHARED_BYTES = 8 * (PADDED_POINTS + 2 * TWIDDLE_WORDS) };
#define PASS_COLUMNS(bits) (TILE_POINTS >> (bits) < MOST_COLUMNS ? TILE_POINTS >> (bits) : MOST_COLUMNS)

/* What the inner pass does when its forward NTT is complete: store it, multiply it by the other factor's, or square
 * it. After a product or a square it starts the inverse NTT. */
enum pointwise { POINTWISE_NOTHING, POINTWISE_PRODUCT, POINTWISE_SQUARE };

/* The parameter of one *pass*, or kernel, of a batch of NTTs that lie side by side in `points`. Each element has an
 * NTT for each *segment* of its factor; there are several only for overlap-save (gpu/huge/shape.h). */
struct pass {
    struct number x; /* the factor that the first pass splits, or the product that the last one joins */
    uint64_t *points;
    const uint64_t *roots; /* the three tables of powers of w */
    uint32_t done_bits;    /* the passes outside this one split each transform into 2^done_bits */
    uint32_t stride;       /* points from a row of an outer pass to the next */
    uint32_t segments, piece_bits;
    uint64_t advance, overlap; /* pieces from a segment to the next, and those that it repeats of the one before */

    const uint64_t *factors; /* the other factor's finished NTTs */
    uint64_t factor_step;    /* points from an element's to the next */
    uint64_t scale;          /* 2^128 / length mod P: undoes the length and the pointwise product's 2^-64 */
    uint64_t *spills;        /* the carry out of each GROUP_PIECES coefficients */
};

FPA_END_NAMESPACE

#endif
