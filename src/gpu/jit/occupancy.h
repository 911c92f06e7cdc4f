/* How many blocks an SM holds, as far as shared memory and its limits on threads and blocks decide it. */
#ifndef FPA_GPU_JIT_OCCUPANCY_H
#define FPA_GPU_JIT_OCCUPANCY_H

#include "gpu/driver/driver.h"

/* A block's shared memory, in bytes. */
struct shared_need {
    size_t each_warp, besides;
};

/* The blocks of that many warps that an SM holds, registers aside. It is INT_MAX if the GPU's limits are unknown. */
int fpi_resident_blocks(const struct card *card, struct shared_need need, int warps);

/* Halves `warps` until such a block fits, but not under 1. */
int fpi_fitting_warps(const struct card *card, struct shared_need need, int warps);

/* The same on a GPU with as much shared memory as those that were measured. With less, it halves them further, to the
 * largest block of which an SM holds the most warps. */
int fpi_best_warps(const struct card *card, struct shared_need need, int warps);

/* For the launch bounds: the blocks of `warps` that make `threads`. On a GPU with less shared memory they are at most
 * those that an SM holds, since a limit on registers would gain nothing beyond. */
int fpi_bounded_blocks(const struct card *card, struct shared_need need, int warps, int threads);

#endif
