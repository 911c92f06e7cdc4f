/* What the host and the kernels of multimodular matrix products agree on. It is both C and CUDA C++. See
 * docs/internals/matrix-algorithms.md, "Multimodular products".
 *
 * A *line* is a row of a (side 0) or a column of b (side 1). M is the product of the primes. */
#ifndef FPA_ABI_MULTIMODULAR_H
#define FPA_ABI_MULTIMODULAR_H

#include "abi/matrix.h"

FPA_BEGIN_NAMESPACE

/* ---- The survey ---- */

/* A line, after balancing. Its regular elements are multiples of 2^(top - bits), and under 2^top in magnitude. */
struct line {
    int64_t top;
    uint32_t bits, special; /* `special`: it has an element that is neither regular nor zero */
};

/* What the host reads back. */
struct tally {
    uint64_t bits[2];           /* the greatest `bits` of a row of a, and of a column of b, that is not special */
    uint64_t special, failures; /* whether any line is special; the entries not rounded, summed over all tries */
};

/* What the exponents alone say of one entry. */
struct sample {
    uint32_t width;   /* with fewer bits of the factors, the entry is not expected to pass Ziv's test */
    uint32_t weighty; /* the terms that are large enough to reach the window of a dot */
};
enum { SAMPLES = 64 };

/* ---- Residues ---- */

/* A residue is three bytes, each in its own *plane*: an int8 matrix. */
enum { PLANES = 3 };

/* Both conversions are products of byte matrices, in *steps* of 32 bytes: those of an element, or two for each of
 * STEP_PRIMES primes. An element is in two's complement, and its last byte is the sign. A block converts a *tile* of
 * elements or of entries. */
enum { STEP_PRIMES = 16, TILE = 64 };

/* The words of shared memory that a tile of elements takes for each step. The padding avoids bank conflicts. */
enum { STEP_PITCH = 8 * TILE + 8 };

/* With more steps, a sum of bytes times powers may not fit a word. */
enum { MOST_SHORT_STEPS = 16 };

/* An entry is rebuilt in *chunks* of 64 bits, four at a time. Chunk 0 is no part of the entry: it holds the multiple of
 * M to subtract, in units of 2^-FRACTION_BITS. With its carry out, a chunk takes CHUNK_WORDS words. */
enum { CHUNKS_AT_ONCE = 4, CHUNK_WORDS = 3, FRACTION_BITS = 40 };

/* Leaving out an entry's low chunks changes it by under 2^SKIPPED_BITS units of the lowest chunk that is kept. */
enum { SKIPPED_BITS = 22 };

struct prime {
    uint32_t value;
    uint32_t reciprocal;     /* floor(2^32 / value) */
    uint32_t inverse;        /* 1 / value mod 2^32 */
    int32_t weights[PLANES]; /* of the planes' sums, in the residue times 2^32 over the cofactor M / value */
};

/* One factor, as integers of `pieces` times `piece_bits` bits. There is one piece, unless the primes are too few. Each
 * piece of a line is a row of the planes, which are [prime][plane][piece][padded line][padded term]. */
struct side {
    uint32_t pieces, piece_bits, steps;
    uint32_t *powers; /* of 256, modulo each prime */
    int8_t *planes;

    uint64_t first;         /* the current panel's lines */
    uint32_t count, padded; /* `padded` is a multiple of 4 */
};

struct multimodular_launch {
    struct reduction_header of;
    int32_t *balance;   /* for each inner index, the power of two that goes from a to b */
    struct line *lines; /* a's and then b's */
    struct tally *tally;
    struct sample *samples;

    /* The primes and M, from the host, and the tables that make_tables derives from them. */
    const uint32_t *values, *product;
    uint32_t prime_count, product_words;
    struct prime *primes;
    uint32_t *cofactors;          /* the bytes of each M / p */
    uint32_t first_chunk, chunks; /* chunks 1 to `chunks` - 1 hold the entry's from number `first_chunk` up */

    struct side sides[2];
    uint64_t first_term;               /* the current panel's inner indices */
    uint32_t term_count, padded_terms; /* `padded_terms` is a multiple of 16 */
    uint32_t first_tile;               /* to_residues starts here, where a's tiles are followed by b's */

    /* These have a *cell* for each row of a's planes and each row of b's, in row-major order. */
    int32_t *sums;     /* [prime][plane][cell] */
    uint32_t *rebuilt; /* [word][cell]: two words for each chunk, and then one for each chunk's carry */

    /* Room for the longer integers of each entry, as [word][cell of its lowest pieces]. It may overlap `sums`. */
    uint32_t *totals;
    uint32_t joined_words; /* of the sum of its pieces' products; 0 if there is only one */
    uint32_t total_words;  /* of the product plus its addend; 0 without addends */

    uint32_t retries; /* only pending entries are to be rounded */
};

FPA_DEVICE uint32_t side_width(const struct side *side)
{
    return side->pieces * side->piece_bits;
}

FPA_DEVICE uint32_t plane_rows(const struct side *side)
{
    return side->pieces * side->padded;
}

FPA_DEVICE uint32_t prime_steps(const struct multimodular_launch *launch)
{
    return (launch->prime_count + STEP_PRIMES - 1) / STEP_PRIMES;
}

FPA_DEVICE uint32_t chunk_blocks(const struct multimodular_launch *launch)
{
    return (launch->chunks + CHUNKS_AT_ONCE - 1) / CHUNKS_AT_ONCE;
}

/* The blocks of make_tables for each step of primes. */
enum { TABLE_BLOCKS = STEP_PRIMES + 2 };

/* The shared memory that round_entries takes for each thread. */
enum { ROUNDING_BYTES = 64 };

FPA_END_NAMESPACE

#endif
