/* One operation on integers with its data: as a job for the library, as a job for GMP, and checked. */
#ifndef BENCH_INTEGER_TRIAL_H
#define BENCH_INTEGER_TRIAL_H

#include "harness/timing.h"
#include "integer/integer_operations.h"

struct integer_shape {
    const struct integer_op *op;
    int bits;
    size_t count;
    int exponent_bits; /* the most that an exponent has, or 0 for no limit */
    uint64_t passes;   /* of a chain, in one run */
};

struct integer_trial {
    struct integer_shape shape;
    size_t distinct;
    mpz_t (*pool)[MOST_INTEGER_SOURCES]; /* element i has the sources pool[i % distinct] */
    struct integer_arrays *arrays;
    fpa_loop_t loop;  /* of a chain */
    size_t gmp_count; /* the elements that GMP's job computes, which the caller sets */
};

/* The same shape gives the same values. The only kernels that this runs are those that prepare moduli. */
void integer_trial_init(struct integer_trial *trial, struct integer_shape shape);
void integer_trial_clear(struct integer_trial *trial);

/* A shape that takes the same kernels, and little time or memory. */
struct integer_shape shape_for_compiling(struct integer_shape shape);

/* A length for work that memory does not bound: on a card, so many blocks for each processor, if lanes hold 32 limbs.
 */
size_t count_for_blocks(int bits, int blocks);

/* Enough that a chain's loads and stores take about a hundredth of its time. */
uint64_t chain_passes(int bits);

struct job integer_job(const struct integer_trial *trial);
struct job gmp_job(const struct integer_trial *trial);

/* Operations in one run of the library's job, and the bytes of its arrays. */
double integer_operation_count(const struct integer_trial *trial);
double integer_bytes_moved(const struct integer_trial *trial);

/* Spoils a sample of the results, so that those of an earlier call cannot pass for the next one's. */
void spoil_integers(const struct integer_trial *trial);

/* Compares that sample with GMP, and names the first difference on stderr. A chain is run once more for this. */
bool integers_are_right(const struct integer_trial *trial);

#endif
