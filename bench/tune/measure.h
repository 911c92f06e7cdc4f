/* Times the candidates, and checks their results against MPFR. */
#ifndef BENCH_TUNE_MEASURE_H
#define BENCH_TUNE_MEASURE_H

#include "search.h"

/* Prints a line for each search, and returns the number of wrong candidates. Neighbours of one width share arrays. */
int measure_candidates(struct search *searches, int count, int stage);

#endif
