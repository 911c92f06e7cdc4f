/* The named curves in GMP: their points, and the multiple of one. */
#ifndef BENCH_CURVES_H
#define BENCH_CURVES_H

#include "integer/integer_operations.h"

enum { CURVE_BITS = 256 };

/* The sources of a multiple. Only GMP takes the last two. */
enum { SCALAR_FACTOR, POINT_X, POINT_Y, CURVE_PRIME, CURVE_A };

void set_curve_prime(mpz_ptr p, const char *curve);

/* Raises x until the curve has a point there, and sets y and the curve's parameters. */
void move_onto_curve(mpz_t *sources, const char *curve);

/* By doubling and adding, in Jacobian coordinates. No partial sum may be the point, its negative or infinity, as for a
 * random scalar none is. */
void gmp_ec_mul(struct integer_registers *r, mpz_t *sources);

#endif
