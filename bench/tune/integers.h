/* The families of integers. Their kernels depend on the operands, so they are built by making the public calls. */
#ifndef BENCH_TUNE_INTEGERS_H
#define BENCH_TUNE_INTEGERS_H

#include "search.h"

/* Exponents have at most this many bits, so that the widest powers take a fraction of a second. */
enum { TUNED_EXPONENT_BITS = 512 };

/* Builds the kernels that prepare a search's moduli, on which all its candidates would wait. */
void compile_moduli(const struct search *search);

/* For a power, this also finds how many blocks a processor holds. */
fpa_status_t compile_integer_candidate(const struct search *search, struct candidate *candidate);

/* Gives each candidate its rate and its verdict. */
void measure_integer_search(struct search *search);

#endif
