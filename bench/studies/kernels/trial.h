/* What fpa-studies and its kernels agree on. It is both C and CUDA C++. */
#ifndef BENCH_STUDIES_KERNELS_TRIAL_H
#define BENCH_STUDIES_KERNELS_TRIAL_H

#include "abi/dialect.h"

FPA_BEGIN_NAMESPACE

/* A record is these numbers, all of the kernel's width. R is the kernel's radix. */
enum input {
    INPUT_X,
    INPUT_Y,
    INPUT_EXPONENT,
    INPUT_MODULUS,
    INPUT_R_SQUARED,       /* R^2 mod m */
    INPUT_NEGATED_INVERSE, /* -1 / m, modulo 2^width */
    INPUTS
};

/* What a kernel says of itself. */
struct trial_shape {
    uint32_t threads, groups, shared_words; /* of a block; a group of threads takes one element */
    uint32_t table_words;                   /* of a thread */
    uint32_t result_words;                  /* of an element */
    uint32_t radix_bits;                    /* R is 2 to this power, or if it is 0, the product of the first base */
};

/* Element i has record i % distinct. There is room for one result more than `count`, which idle threads write. A launch
 * of no elements only fills `shape`. */
struct trial_launch {
    const uint32_t *records;
    uint32_t *results, *tables;
    struct trial_shape *shape;
    uint32_t count, distinct, passes, blocks;
};

/* Runs of so many elements have one exponent in RSA. */
enum { KEY_RUN = 32 };

/* The two bases of the residue number system are the largest primes under 2^32, in turn. These are 2^32 less each. */
enum { BASE_SIZE = 17 };
#define BASE_GAPS                                                                                                      \
    {                                                                                                                  \
        {5, 65, 107, 153, 209, 299, 353, 387, 467, 527, 635, 645, 677, 713, 819, 855, 923},                            \
            {17, 99, 135, 185, 267, 315, 369, 419, 483, 629, 639, 657, 705, 743, 849, 869, 929},                       \
    }

/* What a thread does in a pass of the word reductions and of the limit, and a warp in the short divisions. */
enum { WORD_CHAINS = 4, LIMIT_SUMS = 8, LIMIT_ROUNDS = 16, DIVISIONS = 5 };

/* c = a ^ b, for a multiple of 4 * ACCESS_THREADS words. */
enum { ACCESS_THREADS = 512, ACCESS_BLOCKS = 4 };
struct access_launch {
    const uint32_t *a, *b;
    uint32_t *c;
    uint32_t words, blocks;
};

FPA_END_NAMESPACE

#endif
