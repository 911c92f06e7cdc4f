/* The three factorisations behind one call, and matrices for them. */
#ifndef FPA_TEST_FACTORS_H
#define FPA_TEST_FACTORS_H

#include "harness/linalg/matrices.h"

enum factorisation { LDL, CHOLESKY, LU, FACTORISATIONS };
extern const char *const factorisation_names[FACTORISATIONS];

enum { HOWS = 8 }; /* the combinations of FPA_UPPER, FPA_TRANSPOSE and FPA_UNIT */

/* LU gives a pivot for each row in `counts`, and LDL its negative pivots in the first. */
fpa_status_t call_factorisation(enum factorisation method, fpa_ptr a, size_t *counts);

/* Cholesky's takes two triangular solves. */
void solve_with_factors(enum factorisation method, fpa_ptr b, fpa_srcptr factors, const size_t *pivots);

/* Positive definite for Cholesky, and indefinite for LDL. Those two have NaN above the diagonal. */
struct matrix random_system(enum factorisation method, size_t n, fpa_prec_t prec);

/* It has NaN in all that a solve must not read. */
struct matrix random_triangle(unsigned how, size_t n, fpa_prec_t prec);

void hide_upper_triangle(struct matrix m);

/* A new matrix: the one that a solve with that `how` takes m for. */
struct matrix triangle_of(struct matrix m, unsigned how);

/* A new matrix. Each multiply-add is rounded to `prec`. */
struct matrix plain_product(struct matrix a, struct matrix b, fpa_prec_t prec);

#endif
