/* What a back end does besides op lists: reductions, matrix products and exchanges of rows. Factorisations and solves
 * are made of these. */
#ifndef FPA_IR_REDUCTION_H
#define FPA_IR_REDUCTION_H

#include "abi/matrix.h"
#include "core/array.h"

enum reduction_kind {
    REDUCE_SUM, /* of a's terms: exact, and rounded once */
    REDUCE_DOT, /* the same, of the exact products of a's and b's */

    /* These need at least one term, and give a 64-bit integer. Among equals the first wins. */
    FIND_MAX, /* the term's position in the storage, less a.starts.first. -0 is under +0, and NaN loses to all */
    FIND_MIN,
    FIND_MAX_ABS /* the term's number. NaN beats all */
};

/* Floats. Term number t of an entry is at that entry's position in `starts`, plus the offset of t in `along`. */
struct terms {
    struct fpa_array starts; /* with the result's extents */
    struct shape along;      /* an extent may be 0 */
};

/* Its shapes are collapsed, but for those of a matrix product. */
struct reduction {
    enum reduction_kind kind;
    struct fpa_array result; /* not empty, and none of its elements is a term */
    struct terms a, b;       /* of the same extents; b is a unless it is a dot */

    /* For sums and dots: */
    bool negates; /* every term changes its sign */
    bool adds;    /* the result's old value is a further term, which does not */
    bool lower;   /* elements with j > i are neither read nor written */
    fpa_rm_t mode;

    unsigned options;

    /* For FIND_MAX and FIND_MIN: room in the result's storage for a second position for each entry, which gets that of
     * a tiny term, or else of the term that wins. It and the result are then dense, in row-major order. */
    int64_t *tinies;
};

static inline size_t fpi_term_count(const struct reduction *reduction)
{
    return fpi_size(&reduction->a.along);
}

/* c = a b for each matrix of a batch. Each entry is a dot, and the members after the matrices are a reduction's. */
struct matmul {
    struct fpa_array c, a, b; /* m x n, m x k and k x n, with one batch shape; c is as a reduction's result */
    bool negates, adds, lower;
    fpa_rm_t mode;
    unsigned options;
};

/* The reduction that computes a product entry by entry. */
struct reduction fpi_dots_of(const struct matmul *product);

/* A sum's window is this many limbs wider than any operand, for the count of terms at both ends and for some
 * cancellation. */
static inline size_t fpi_window_margin(bool dot)
{
    return dot ? DOT_MARGIN_BITS / 64 : 2;
}

/* Asks for a partial for each of some ranges of a sum or a dot, whose result is left alone. The arrays are the host's.
 * The sums are modulo 2^(64 limbs), no wider than a window, and with room over the terms' bits under each ceiling. A
 * *survey* has sums of no limbs, ranges over all the terms, and finds no kinds. */
struct partials {
    const struct bit_range *ranges;
    size_t count, limbs;
    uint64_t *words; /* PARTIAL_SUM + limbs for each, which start as 0 */
};

/* Makes a partial that of its own terms and another's. */
static inline void fpi_merge_partial(uint64_t *into, const uint64_t *other, size_t limbs)
{
    if (other[PARTIAL_REST] > into[PARTIAL_REST]) into[PARTIAL_REST] = other[PARTIAL_REST];
    into[PARTIAL_KINDS] |= other[PARTIAL_KINDS];
    if (limbs) mpn_add_n(into + PARTIAL_SUM, into + PARTIAL_SUM, other + PARTIAL_SUM, (mp_size_t)limbs);
}

/* For t from 0 up, exchanges row t of a matrix of floats with row t + distances[t], which is in the matrix. The
 * distances are 64-bit integers that lie side by side, and neither array is empty. */
struct row_swaps {
    struct fpa_array matrix, distances;
};

/* The end of the recursion of a factorisation or a solve. It finishes the few columns of x one after another, and
 * rounds every step to nearest. api/linalg/leaf.c has those steps, whose bits a back end's own version must give.
 *
 * A solve replaces each row of x with its solution for the lower `triangle`, which shares no element with x. For the
 * factorisations x runs from the diagonal down, and `work` is a row with an element for each column: Cholesky's roots,
 * or LU's distances to its pivots. LU exchanges rows within x alone. LDL uses `triangle` for the products of L and D.
 */
struct leaf {
    enum leaf_kind kind;
    struct fpa_array x, triangle, work; /* those that the kind has no use for are x */
    unsigned options;
    fpa_status_t (*by_steps)(const struct leaf *leaf); /* runs those steps as calls of the back end */
};

#endif
