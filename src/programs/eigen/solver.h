/* A matrix A at one precision, its shifted factorisations, and the bounds that they prove for its least eigenvalue.
 * docs/guide/eigen.md has the error analysis. */
#ifndef FPA_EIGEN_SOLVER_H
#define FPA_EIGEN_SOLVER_H

#include "factors.h"
#include "problem.h"

struct solver {
    size_t order;
    fpa_prec_t prec; /* of every array and number here */
    bool logs;
    fpa_t matrix; /* this rank's rows. Only this and the factors differ between ranks. */
    fpa_t diagonal;

    /* The last factorisation: of A - x I, with the margin added or subtracted. If its result was recalled from a
     * checkpoint, the factors have only their pivots until a solve needs the rest. */
    struct factors factors;
    fpa_t x;
    bool adds_margin, has_factors;
    char *key;

    fpa_t vector; /* tends to the eigenvector */
    fpa_t spare, scalar;
    mpfr_t shift; /* of the factors, or NaN if the last factorisation failed */
    mpfr_t low;   /* the greatest shift that succeeded: it is proved to be under the eigenvalue */
    mpfr_t high;  /* the least that failed: it is over the eigenvalue, or within rounding errors of it */
    uint64_t seed;
    unsigned factorisations, solves;
};

/* The *margin* is 2^(margin_bits - prec) diag(A). It outweighs all rounding errors of the entries and of a
 * factorisation. */
long margin_bits(size_t order);

/* The precision must be at least 4 more than margin_bits. The vector starts at random. */
void solver_init(struct solver *solver, const struct problem *problem, fpa_prec_t prec, bool logs);
void solver_clear(struct solver *solver);

/* Factors A - margin - x I, with x rounded upward. Returns whether all pivots are positive, which for x >= 0 proves
 * that every eigenvalue is over x. */
bool factor_at(struct solver *solver, mpfr_srcptr x);
bool factor_at_zero(struct solver *solver);

/* Whether even A + margin fails to factor, which proves that A is not positive definite. It overwrites the factors. */
bool is_indefinite(struct solver *solver);

/* Estimates the loss, from the factors at 0. */
double measure_loss(struct solver *solver);

void restart_vector(struct solver *solver);

/* One step of inverse iteration. The estimate is the new vector's Rayleigh quotient, as the factors give it. */
void improve_vector(struct solver *solver, mpfr_ptr estimate);

/* A strict upper bound on the least eigenvalue of a positive definite A: the vector's Rayleigh quotient, from A itself
 * and not from the factors, plus all rounding errors. */
void bound_above(struct solver *solver, mpfr_ptr bound);

#endif
