/* L D L^T of a symmetric matrix whose rows are distributed over the ranks, with its checkpoints. */
#ifndef FPA_EIGEN_FACTORS_H
#define FPA_EIGEN_FACTORS_H

#include "common/checkpoint.h"

struct factors {
    size_t order;

    /* The arguments of fpa_mpi_ldl_step. */
    fpa_t own;    /* this rank's rows */
    fpa_t pivots; /* D, on every rank */
    fpa_t blocks; /* the diagonal blocks of L, on every rank */
    size_t progress[2];
};

/* Fails if there is too little memory. */
void factors_init(struct factors *factors, size_t order, fpa_prec_t prec);
void factors_clear(struct factors *factors);

/* Continues from `progress`, which is 0 for a new matrix in `own`. Returns whether all pivots are positive, and if not
 * may stop early. `state` is what its checkpoints save. */
bool factorise(struct factors *factors, struct state state);

/* Replaces b, a plain array that every rank has, with the solution. */
void solve_by_factors(const struct factors *factors, fpa_ptr b);

/* For a checkpoint. */
void keep_factors(struct archive *archive, struct factors *factors);

#endif
