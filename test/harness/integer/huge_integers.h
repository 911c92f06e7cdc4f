/* Checks of integers that are too long to print. */
#ifndef FPA_TEST_HUGE_INTEGERS_H
#define FPA_TEST_HUGE_INTEGERS_H

#include "harness/integer/integers.h"

/* What a lane, a warp at one time, a warp in all, and a block hold in the linear kernels. */
enum { QUAD_SPAN = 128, ROW_SPAN = 32 * QUAD_SPAN, WARP_SPAN = 4 * ROW_SPAN, TILE_SPAN = 1024 * QUAD_SPAN };

/* The bytes of its widest operand at which a batch is cut into chunks, for linear calls and for the others. */
enum { LINEAR_CHUNK = 256 << 20, PRODUCT_CHUNK = 32 << 20 };

/* z = 2^exponent + offset. */
void set_near_power(mpz_ptr z, long exponent, long offset);

/* What mpa_urandom gives that element. */
void predict_urandom(mpz_ptr z, uint64_t seed, size_t element, long bits);

/* Fails unless the two are equal, with their lengths and the bits at which they differ. */
void expect_same_huge(mpz_srcptr got, mpz_srcptr expected, const char *what, size_t element);

/* Fails unless x holds the expected values modulo 2^bits. Returns FPA_FLAG_OVERFLOW if that changes any, or else 0. */
unsigned expect_huge(mpa_srcptr x, mpz_t *expected, const char *what);

#endif
