/* Inverse iteration, which moves its shift only if it must.
 *
 * Both calls aim at a relative error of 2^-bits, which rounding errors must allow. They can stop short of it, beside a
 * second eigenvalue that is very near, so what they find needs confirming. */
#ifndef FPA_EIGEN_INVERSE_H
#define FPA_EIGEN_INVERSE_H

#include "solver.h"

/* Brings the solver's vector to the eigenvector. Some shift must have succeeded. */
void iterate_inverse(struct solver *solver, long bits);

/* Starts again, from a new vector and a shift nearer to the eigenvalue, after a shift under `estimate` has failed.
 * Returns false if the shifts can come no nearer. */
bool iterate_nearer(struct solver *solver, mpfr_srcptr estimate, long bits);

#endif
