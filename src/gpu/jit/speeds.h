/* A GPU's speed beside that of the H100 on which the estimates of time were measured, from its attributes. */
#ifndef FPA_GPU_JIT_SPEEDS_H
#define FPA_GPU_JIT_SPEEDS_H

#include "gpu/driver/driver.h"

/* Each is a ratio of rates, so a time on the H100 is divided by it. */
struct speeds {
    double clock;   /* one thread */
    double fp64;    /* FP64 instructions, in a cycle of one SM */
    double integer; /* integer instructions on the whole GPU */
    double tensor;  /* the kernels' own products of bytes */
    double library; /* cuBLASLt's products of bytes */
    double memory;
};

/* All are 1 for the measured architecture, whose thresholds were timed and not derived, and if the attributes are
 * unknown. */
struct speeds fpi_speeds(const struct card *card);

/* Whether an SM's FP64 is known to be as fast as on the H100, where products by samples only just win. */
bool fpi_has_fast_fp64(const struct card *card);

/* Whether the kernels' products of bytes run on the tensor cores. */
bool fpi_has_tensor_cores(const struct card *card);

#endif
