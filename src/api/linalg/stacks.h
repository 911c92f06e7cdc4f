/* Complex dots and matrix products as real ones of twice the length, so that each part is exact and rounded once:
 * a b has the real part (Im a, Re a) . (-Im b, Re b), and the imaginary part (Im a, Re a) . (Re b, Im b). */
#ifndef FPA_API_LINALG_STACKS_H
#define FPA_API_LINALG_STACKS_H

#include "api/linalg/matrix.h"

/* Copies of the factors. Part k of the result is the product of `left` and right[k]. */
struct stacks {
    struct fpa_array left, right[2]; /* the last two share a storage */
};

/* Joins a's parts along one axis, and b's along another. With `conjugates`, b stands for its conjugate. The caller
 * zeroes the stacks first, and releases them after a failure too. */
fpa_status_t fpi_stack(struct stacks *s, const struct matrix *a, int a_axis, const struct matrix *b, int b_axis,
                       bool conjugates);
FPI_SHARED void fpi_release_stacks(struct stacks *s);

#endif
