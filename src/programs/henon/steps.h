/* Long runs of a recorded loop, in instalments, with progress and checkpoints between them. */
#ifndef FPA_HENON_STEPS_H
#define FPA_HENON_STEPS_H

#include "common/checkpoint.h"

struct task {
    struct state state;
    const char *label;
    uint64_t passes;
    double from, to; /* the progress to show, from 0 to 1, before the first iteration and after the last */
};

/* How many iterations to run next: as many as the slowest rank does in one progress_interval. The last instalment had
 * `passes`, and began when omp_get_wtime was `start`. */
uint64_t next_instalment(uint64_t passes, double start);

/* Runs the loop on all the ranks until *done, which is part of the state, reaches `end`, and waits. Each instalment
 * restarts every element, so the loop must have no break. It does not erase the progress line. */
void run_steps(fpa_loop_srcptr loop, uint64_t *done, uint64_t end, const struct task *task);

#endif
