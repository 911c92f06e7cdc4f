/* A row of a sparse matrix times a vector, as in conjugate gradients. */
#include <stdint.h>

#include <mpfr.h>

/* The format is ELLPACK's: entry k of row i is at k n + i, and zeros pad each row to five entries. */
static void sparse_row(long i, mpfr_t *q, mpfr_t *entries, const uint64_t *columns, mpfr_t *d, long n)
{
    mpfr_set_zero(q[i], 1);
    for (long k = 0; k < 5; k++) mpfr_fma(q[i], entries[k * n + i], d[columns[k * n + i]], q[i], MPFR_RNDN);
}
