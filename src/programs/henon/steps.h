/* Long runs of a recorded loop, in instalments, with progress and checkpoints between them. */
#ifndef FPA_HENON_STEPS_H
#define FPA_HENON_STEPS_H

#include "common/checkpoint.h"

struct task {
    struct state state;
    const char *label;
    uint64_t passes;
    double from, to; /* the shares of the progress line at pass 0 and after all the passes */
};

/* After passes that began at that omp_get_wtime: as many as the slowest rank takes in one interval of progress. */
uint64_t next_instalment(uint64_t passes, double start);

/* Raises *done, which is part of the state, to `end` on all the ranks together, and waits. Each instalment starts all
 * elements again, so the loop must have no break. The progress line stays. */
void run_steps(fpa_loop_srcptr loop, uint64_t *done, uint64_t end, const struct task *task);

#endif
