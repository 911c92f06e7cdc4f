/* The widths at which a huge product changes its shape, and checks of products that GMP would take too long over. */
#ifndef FPA_TEST_HUGE_PRODUCTS_H
#define FPA_TEST_HUGE_PRODUCTS_H

#include "gpu/huge/shape.h"
#include "harness/integer/huge_integers.h"

/* A series of products in which one width grows. The other factor has `other_bits` bits, or with 0 grows alike. */
struct product_series {
    long other_bits;
    bool square;
};

struct product_shape shape_in_series(struct product_series series, long bits);

/* The next width, from `bits` up, after which the pieces, the length or the segments change; or `most`. */
long next_shape_edge(struct product_series series, long bits, long most);

/* Multiplies single elements of those widths, or squares a if b is NULL, into an array that is wide enough and takes
 * the transforms. The reference is shifts and sums if the second factor is all ones or has few bits set; GMP's product
 * up to `exact_bits`; and beyond that, residues modulo three primes. */
void try_huge_product(const char *name, mpz_srcptr a, long a_bits, mpz_srcptr b, long b_bits, long exact_bits);

/* Of all ones, which gives the largest coefficients; and of uniform bits under a top that is set, so that a transform
 * that is too short wraps. */
void try_ones_in_series(struct product_series series, long bits);
void try_uniform_in_series(struct product_series series, long bits, long exact_bits);

#endif
