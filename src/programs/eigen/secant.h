/* The secant method on det(A - x I), as Emmart, Chen and Weems use it. */
#ifndef FPA_EIGEN_SECANT_H
#define FPA_EIGEN_SECANT_H

#include "solver.h"

/* From the factors at 0, raises the solver's low shift to within a relative 2^-bits of the eigenvalue. Rounding errors
 * must allow 4 bits more. At a multiple root, or a cluster, the method is only linear, and it stops early. */
void iterate_secant(struct solver *solver, long bits);

#endif
