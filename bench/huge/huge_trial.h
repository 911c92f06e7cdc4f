/* One measurement on huge integers: its operands are made on the back end, and its results are checked. */
#ifndef BENCH_HUGE_TRIAL_H
#define BENCH_HUGE_TRIAL_H

#include "huge/huge_operations.h"

/* How b follows from a, so that a sum or a difference has long carries. */
enum carries {
    RANDOM_CARRIES,
    CHAINS,        /* b is a's complement, but for a random word in every `chain_words` */
    WHOLE_CARRIED, /* one carry or borrow runs from the lowest bit through the whole number */
    WHOLE_IDLE     /* one would, but there is none */
};

struct huge_shape {
    enum huge_operation operation;
    uint64_t bits;
    uint64_t b_bits; /* 0, or b's width in place of the operation's, by which a product is narrower too */
    size_t batch;    /* 0 for one number, beside one thread of GMP; or the elements, beside all threads */
    enum carries carries;
    uint64_t chain_words;
    bool gmp;
};

struct huge_result {
    double seconds;  /* of one call; 0 if there was too little memory */
    double gmp_rate; /* operations a second, or 0 */
    bool right;
};

/* Each timing takes about `budget` seconds. */
struct huge_result run_huge_trial(const struct huge_shape *shape, double budget);

/* The checks take their residues from the library. This compares those with GMP's, for a number of that width. */
bool residues_are_right(uint64_t bits);

#endif
