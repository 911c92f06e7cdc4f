/* The work of the public calls on matrices, which the real and the complex ones share. It reports nothing. */
#ifndef FPA_API_LINALG_CALLS_H
#define FPA_API_LINALG_CALLS_H

#include "api/linalg/matrix.h"

/* A matrix as the caller gave it. `im` is null if it is real; otherwise the caller has checked it beside `re`. */
struct given_matrix {
    fpa_srcptr re, im;
};

/* c = a b, with the old c if it `adds`, and with the product negated if it `negates`. There is a mode for each part. */
fpa_status_t fpi_multiply(struct given_matrix c, struct given_matrix a, struct given_matrix b, bool adds, bool negates,
                          const fpa_rm_t *modes);

fpa_status_t fpi_cholesky(struct given_matrix a);
fpa_status_t fpi_lu(struct given_matrix a, size_t *pivots);
fpa_status_t fpi_lu_solve(struct given_matrix b, struct given_matrix lu, const size_t *pivots);

/* `how` has been checked. With `conjugates`, t stands for its conjugate. */
fpa_status_t fpi_solve_triangular(struct given_matrix b, struct given_matrix t, unsigned how, bool conjugates);

#endif
