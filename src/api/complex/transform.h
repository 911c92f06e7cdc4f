/* The forward Fourier transform of complex lines. docs/internals/complex.md, "The FFT", has the method and the error.
 */
#ifndef FPA_API_COMPLEX_TRANSFORM_H
#define FPA_API_COMPLEX_TRANSFORM_H

#include "api/linalg/matrix.h"

/* Transforms along the last axis. r and x are complex, have one shape, are not empty, and may overlap in any way. */
fpa_status_t fpi_transform(struct matrix r, struct matrix x);

/* With the parts of both r and x exchanged, that gives the transform back. */
static inline struct matrix fpi_exchanged(struct matrix z)
{
    return (struct matrix){2, {z.part[1], z.part[0]}};
}

/* Makes a complex array of that shape, but with lines of `length` undefined values. The caller zeroes z first, and
 * releases it after a failure too. */
fpa_status_t fpi_create_lines(struct matrix *z, struct shape shape, size_t length, fpa_prec_t prec);
void fpi_release_lines(struct matrix *z);

/* r = x or -x, rounded to nearest, and not confined. */
fpa_status_t fpi_set_part(struct fpa_array r, struct fpa_array x, bool negates);

/* `count` elements of each line of x, from `first` on. */
static inline struct fpa_array fpi_part_of_lines(struct fpa_array x, size_t first, size_t count)
{
    x.first += (ptrdiff_t)first * x.shape.stride[COL_AXIS];
    x.shape.extent[COL_AXIS] = count;
    return x;
}

#endif
