/* The tuner's work for the compiler, which takes most of its time. Each of these runs on all cores. */
#ifndef BENCH_TUNE_COMPILE_H
#define BENCH_TUNE_COMPILE_H

#include "search.h"

/* Builds the kernel of each of the stage's candidates, and returns how many there are. */
int compile_candidates(struct search *searches, int count, int stage);

/* Finds the registers of the floats' candidates, if there is a compiler that can tell. */
void count_registers(struct search *searches, int count);

/* Where the kernels are to use no local memory, rejects winners that a limit on registers pushed into it. */
void reject_spills(struct search *searches, int count);

#endif
