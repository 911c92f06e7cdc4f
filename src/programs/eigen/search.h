/* Chooses a precision, and takes a matrix to its confirmed eigenvalue. */
#ifndef FPA_EIGEN_SEARCH_H
#define FPA_EIGEN_SEARCH_H

#include "problem.h"

struct request {
    size_t digits;
    fpa_prec_t prec; /* 0 leaves it open */
    bool uses_secant;
};

/* The least eigenvalue as confirm_digits gives it, or else it fails. */
char *find_eigenvalue(const struct problem *problem, struct request request);

#endif
