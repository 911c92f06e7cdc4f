/* A symmetric matrix with a positive diagonal, which can be made at any precision. */
#ifndef FPA_EIGEN_PROBLEM_H
#define FPA_EIGEN_PROBLEM_H

#include <stdbool.h>

#include <fpa.h>

/* A matrix's *loss* is -log2 of its least eigenvalue once it is scaled to a unit diagonal. Errors of a relative 2^-p
 * in the entries move every eigenvalue by at most a relative n 2^(loss - p). */
struct problem {
    size_t order;
    uint32_t checksum; /* of its text, for the leader */
    bool is_definite;  /* known to be positive definite */
    double most_loss;  /* if it is positive definite; infinite if no bound is known */

    /* Initialises `matrix`, which may be a view, to this rank's rows. Each entry is within a relative 2^(1 - prec) of
     * the true one. */
    void (*init_matrix)(const struct problem *problem, fpa_ptr matrix, fpa_prec_t prec);

    /* A cheap estimate that errs on the high side. Null if there is none. */
    double (*predict_loss)(const struct problem *problem);

    void *data; /* one block, which the owner frees */
};

#endif
