/* What reductions, products, factorisations and solves are made of. The arrays have been checked, and views of them do
 * not hold the storage. Nothing here waits, but for fpi_check_diagonal. */
#ifndef FPA_API_LINALG_STEPS_H
#define FPA_API_LINALG_STEPS_H

#include "api/linalg/matrix.h"
#include "ir/op.h"
#include "ir/reduction.h"

/* Where a recursion splits more than a leaf: at whole leaves, near the middle. */
static inline size_t fpi_first_half(size_t size)
{
    return (size + LEAF - 1) / LEAF / 2 * LEAF;
}

/* Each queues its work with this thread's options. */
fpa_status_t fpi_reduce(struct reduction reduction);
fpa_status_t fpi_matmul(struct matmul product);

/* c -= a b, to nearest, where c shares no element with a or b. With `hermitian`, b stands for its conjugate, and
 * nothing over c's diagonal is read or written. */
fpa_status_t fpi_subtract_product(struct matrix c, struct matrix a, struct matrix b, bool hermitian);

/* x /= divisors, to nearest. They broadcast, and may be real beside a complex x. */
fpa_status_t fpi_divide(struct matrix x, struct matrix divisors);

fpa_status_t fpi_swap_rows(struct matrix x, struct fpa_array distances);

/* Makes an array whose magnitudes rank x's elements: x itself if it is real, and otherwise |re| + |im|, to 64 bits. The
 * caller releases it, after a failure too. */
fpa_status_t fpi_sizes_of(struct fpa_array *sizes, const struct matrix *x);

/* Sets each element of r from the element of a storage at its entry of `positions`, a dense array of 64-bit integers.
 * r may lie in that storage. */
fpa_status_t fpi_set_from_positions(const struct fpa_array *r, struct storage *storage,
                                    const struct fpa_array *positions, fpa_rm_t mode);

/* Queues a leaf (struct leaf of ir/reduction.h), as one step if the back end has that. */
fpa_status_t fpi_run_leaf(enum leaf_kind kind, struct matrix x, struct matrix triangle, struct fpa_array work);

/* Replaces b with the solution for t's lower triangle. They share no element. A `unit` diagonal is not read. */
fpa_status_t fpi_solve_lower(struct matrix b, struct matrix t, bool unit);

/* Where to make a result: r itself, or if it shares an element with a or b, a new array, which with `filled` is a copy.
 * b may be null. fpi_end_apart brings a new array's values to r if `status` is FPA_OK, and releases it. */
fpa_status_t fpi_begin_apart(struct fpa_array *apart, const struct fpa_array *r, const struct fpa_array *a,
                             const struct fpa_array *b, bool filled);
fpa_status_t fpi_end_apart(struct fpa_array *apart, const struct fpa_array *r, fpa_status_t status);

/* x is one matrix, and no batch; and it is square too. */
fpa_status_t fpi_check_matrix(const char *name, const struct fpa_array *x);
fpa_status_t fpi_check_square(const char *name, const struct fpa_array *x);

/* What the entries of a diagonal must be, and what messages call them. */
enum diagonal_rule { REGULAR_PIVOTS, POSITIVE_PIVOTS, REGULAR_DIVISORS };

/* Entries first to end - 1 of x's diagonal keep the rule, or it is FPA_EDOMAIN for the first that does not.
 * Adds the number of negative ones to *negatives, unless that is null. */
fpa_status_t fpi_check_diagonal(const char *name, struct matrix x, size_t first, size_t end, enum diagonal_rule rule,
                                size_t *negatives);

#endif
