/* Times any way of advancing orbits of the Hénon map. */
#ifndef BENCH_STEPPER_H
#define BENCH_STEPPER_H

#include "harness/options.h"
#include "loop/henon.h"

/* The starts are short numbers. A few steps fill their significands, so those are not timed, or are few of many. */
enum { FILLING_STEPS = 4 };

struct stepper {
    void (*run)(struct orbits *orbits, uint64_t steps);
    struct orbits *orbits;
};

size_t orbit_count(const struct options *options, fpa_prec_t bits);

/* How long a timed run should last. */
double sample_seconds(const struct options *options);

/* Warms the stepper up, and returns how many steps take about that long. */
uint64_t steps_lasting(struct stepper stepper, double seconds);

/* The time that one step of all orbits takes: the median of three runs of that many steps. */
double median_step_seconds(struct stepper stepper, uint64_t steps);

#endif
