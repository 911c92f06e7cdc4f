/* A batch of exponentiations with odd moduli, and its right results. */
#ifndef BENCH_STUDIES_POWERS_H
#define BENCH_STUDIES_POWERS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

/* The first elements are hard cases. The rest have random moduli and exponents of full length, and reduced bases. */
enum { HARD_POWERS = 192 };

/* Each array is `count` numbers of `words` words, lowest word first. */
struct powers {
    int bits;
    size_t words, count;
    uint32_t *bases, *exponents, *moduli;
    uint32_t *expected;
};

/* Both widths are multiples of 32. Nothing is expected yet. */
struct powers make_powers(int bits, int exponent_bits, size_t count);
void free_powers(struct powers *powers);

/* Has GMP set the expected results of the hard cases and of `others` more, spread evenly. */
void expect_from_gmp(struct powers *powers, size_t others);

/* Compares the first `count` results with the expected ones, and prints the first that differs. */
bool results_are_expected(const struct powers *powers, const uint32_t *results, size_t count, const char *method);

#endif
