/* L D L^T of a symmetric matrix whose columns are dealt to the ranks. A rank holds its columns as the rows of an array,
 * which become rows of L. The steps are those of fpa_ldl, so the bits are too, for any number of ranks. */
#ifndef FPA_EIGEN_FACTORS_H
#define FPA_EIGEN_FACTORS_H

#include "common/checkpoint.h"

struct factors {
    size_t order;
    fpa_t own;    /* this rank's rows */
    fpa_t leaves; /* the blocks on L's diagonal, one under another. Every rank has them, and `own` need not. */
    fpa_t pivots; /* D, on every rank */

    /* Columns under `finished` are final. Of the next half, those under `updated` have had the last half taken out. */
    uint64_t finished, updated;
};

/* Fails if there is too little memory. */
void factors_init(struct factors *factors, size_t order, fpa_prec_t prec);
void factors_clear(struct factors *factors);

/* Goes on from where it is: for a new matrix in `own`, from 0. Returns whether all pivots are positive, and if not may
 * stop early. `state` is what its checkpoints save. */
bool factorise(struct factors *factors, struct state state);

/* Replaces b, a plain array that every rank has, with the solution. */
void solve_by_factors(const struct factors *factors, fpa_ptr b);

/* For a checkpoint. */
void keep_factors(struct archive *archive, struct factors *factors);

#endif
