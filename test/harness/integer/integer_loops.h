/* Recorded loops on integers of any width, against the same loops written with GMP. */
#ifndef FPA_TEST_INTEGER_LOOPS_H
#define FPA_TEST_INTEGER_LOOPS_H

#include "harness/integer/integers.h"

/* The loop that a test is recording. */
extern fpa_loop_t recorded;

/* Ends it, clears the flags, runs it and clears it. */
void end_and_run(uint64_t passes, int runs);

/* Records a break for the elements of x that equal v. */
void break_where(mpa_srcptr x, uint64_t v);

/* Horner's rule reads a sliding scalar, from the last coefficient down; then digits go out to a sliding row. */
struct horner {
    size_t count, terms, digits;
    long term_bits, point_bits, value_bits;
    mpz_t *(*draw)(size_t count, long bits);
};
void try_sliding_views(struct horner h);

/* Each pass takes a root in floats and the integer root, and takes the smaller from the value, and adds the pass. */
void try_floats_and_integers(mpz_t *values, size_t count, long bits, fpa_prec_t prec, unsigned passes);

#endif
