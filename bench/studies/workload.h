/* What a kernel is given, what GMP says that it must return, and how much work that is. */
#ifndef BENCH_STUDIES_WORKLOAD_H
#define BENCH_STUDIES_WORKLOAD_H

#include <gmp.h>
#include <stdbool.h>
#include <stdint.h>

#include "kernels/trial.h"

/* The same for all the elements of a run. */
struct setting {
    int bits;
    int exponent_bits;
    uint32_t passes;
    bool hard; /* the inputs are those that make carries and corner cases, and not random ones */
    mpz_srcptr radix;
};

struct workload {
    /* Sets element i's inputs, as far as the modulus. They start as 0. */
    void (*draw)(mpz_t *inputs, const struct setting *setting, uint64_t i);
    /* `result` is all of an element's words, as one number. This may change the inputs. */
    bool (*is_right)(mpz_srcptr result, mpz_t *inputs, const struct setting *setting);

    double operations; /* of an element, in one pass */
    uint32_t passes;   /* of a timed run, or 0 if the kernel makes just one */
    int rounds;        /* how many times a timed run fills the card */

    /* One of these gives an operation's least cost: the limb products of the schoolbook method, or its traffic. */
    double (*products)(double limbs);
    double (*bytes)(double limbs);
};

/* products.c */
extern const struct workload montgomery_products, montgomery_squares, powers, decryptions;

/* sm2.c */
extern const struct workload products_alone, squares_alone, sm2_products, sm2_squares, sm2_multiples;

/* words.c */
extern const struct workload limb_products, words_near_radix, words_of_two_factors, words_16, words_12;
extern const struct workload short_divisions, divisions_by_360;

/* access.c */
extern const struct workload exclusive_or;

#endif
