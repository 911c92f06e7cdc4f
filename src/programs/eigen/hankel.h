/* The Hankel matrix of the moments: entry (i, j) is mu(i + j). */
#ifndef FPA_EIGEN_HANKEL_H
#define FPA_EIGEN_HANKEL_H

#include "moments.h"
#include "problem.h"

enum { MOST_ORDER = MOST_MOMENTS / 2 };

/* Fails if the moments are too large. */
struct problem hankel_problem(struct beta beta, size_t order);

#endif
