/* Seeded numbers, random or hard. */
#ifndef BENCH_STUDIES_DRAW_H
#define BENCH_STUDIES_DRAW_H

#include "workload.h"

/* A seed for one input of element i. */
uint64_t seed_of(uint64_t i, enum input input);

/* Under 2^bits. Hard ones are 0, 1, all ones, a top bit alone, or made of such words and half words. */
void draw_number(mpz_ptr x, int bits, bool hard, uint64_t seed);

/* Odd, and at least 3. A random one has its top bit set. */
void draw_modulus(mpz_ptr m, int bits, bool hard, uint64_t seed);

/* A random one has all the bits that the setting allows. */
void draw_exponent(mpz_ptr e, const struct setting *setting, uint64_t seed);

/* Word k of a number, and putting one where it has zeros. */
uint32_t word_of(mpz_srcptr x, int k);
void put_word(mpz_ptr x, int k, uint32_t word);

#endif
