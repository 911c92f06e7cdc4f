/* Times the candidates, and checks their results against MPFR or GMP. */
#ifndef BENCH_TUNE_MEASURE_H
#define BENCH_TUNE_MEASURE_H

#include "harness/timing.h"
#include "search.h"

bool is_emulated(void);

/* For work that memory may bound. */
size_t array_length(int bits);

/* The least seconds of a run. `waking` is for a card that has been idle. */
double time_choice(const struct job *job, const struct choice *choice, bool waking);

/* Prints a line for each search, and returns the number of wrong candidates. Neighbours of one width share arrays. */
int measure_candidates(struct search *searches, int count, int stage);

#endif
