/* The host's BLAS, which is opened at run time. Each call runs on the calling thread alone. */
#ifndef FPA_CPU_BLAS_H
#define FPA_CPU_BLAS_H

#include <stdbool.h>
#include <stddef.h>

struct blas_speed {
    double nanoseconds; /* of a multiply-add, on the scale of cpu/cost.h */
    size_t callers;     /* how many threads may be in it at once; others wait */
};

/* Looks for a BLAS, the first time that it is called. */
void fpi_open_blas(void);

/* Null unless one is open. It opens none. */
const struct blas_speed *fpi_blas_speed(void);

/* Products lie between these two, which stop the BLAS's own threads and give them back. The first returns false, and
 * needs no second, if none is open or the address space has no room for the buffers of that many callers. */
bool fpi_begin_blas(size_t callers);
void fpi_end_blas(void);

/* c = a b, or c + a b, for dense row-major matrices of m x k and k x n. No extent is 0, or over INT_MAX. */
void fpi_blas_multiply(double *c, const double *a, const double *b, size_t m, size_t k, size_t n, bool adds);

/* For tests: replaces the measured time of a multiply-add in an open BLAS. */
void fpi_assume_blas_speed(double nanoseconds);

#endif
