/* Seeded random numbers, and the significands that reach long carries. For one thread only. */
#ifndef FPA_TEST_RANDOM_H
#define FPA_TEST_RANDOM_H

#include <fpa.h>
#include <stdbool.h>

/* Starts the sequence that the seed and `stream` name, so that a job's cases do not depend on the jobs before it. */
void random_restart(uint64_t stream);

/* Likewise, with a sequence of its own for each name of that length. */
void random_restart_for(const char *name, size_t length, uint64_t stream);

/* The bits that one lane holds, a multiple of 128. Patterns change at multiples of it. */
void random_set_lane_bits(long bits);

uint64_t random_word(void);
size_t random_below(size_t limit);
long random_between(long low, long high); /* both included; `low` if the range is empty */
bool random_coin(void);
int random_sign(void);
mpfr_rnd_t random_direction(void); /* toward or away from zero */
fpa_rm_t random_mode(void);

/* 32, 64 or the bits of a lane. */
long random_unit(void);

/* In [1, limit], and mostly at or next to a multiple of a unit, or next to the limit. */
long random_boundary(long limit);

/* Uniform in [0, 2^bits). */
void random_uniform(mpz_ptr z, long bits);

/* These have exactly `bits` bits, at least 1. An edge is a power of two, all ones, or its top and bottom bits alone.
 * A pattern is an edge, uniform, runs between boundaries, extreme words, or has few set or few clear bits. */
void random_edge(mpz_ptr z, long bits);
void random_pattern(mpz_ptr z, long bits);

/* A positive pattern of x's precision. */
void random_significand(mpfr_ptr x, mpfr_exp_t exponent);

#endif
