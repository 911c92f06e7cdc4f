/* High guesses at how long a launch takes, and how launches are kept short. A GPU that drives a display has a
 * watchdog, which ends a launch of a few seconds and with it all of the process's arrays. */
#ifndef FPA_GPU_JIT_DURATION_H
#define FPA_GPU_JIT_DURATION_H

#include "gpu/jit/plan.h"

/* A launch on n elements takes latency + n * each seconds. */
struct duration {
    double latency, each;
};

/* How many of its family's operations an op counts as. */
double fpi_weight_of(const struct op *op);

/* What an operation of a family costs, in products of floats. */
double fpi_cost_of(int family, fpa_prec_t bits);

/* `runs` has the weights of an element's operations, summed for each family. */
struct duration fpi_guess_duration(const struct plan *plan, const double *runs, const struct card *card);

/* What a launch should take, where the work can be split. */
double fpi_launch_seconds(void);

/* The most elements for one launch. It is SIZE_MAX without a watchdog, and 0 if even one would take too long. */
size_t fpi_elements_at_once(struct duration duration, const struct card *card);

#endif
