/* The host's part of multimodular matrix products. See docs/internals/matrix-algorithms.md, "Multimodular products". */
#ifndef FPA_GPU_REDUCE_MULTIMODULAR_H
#define FPA_GPU_REDUCE_MULTIMODULAR_H

#include "abi/multimodular.h"
#include "gpu/reduce/matrix.h"

/* ---- primes.c ---- */

/* Sets the pieces of each side, the count of primes and the chunks, for integers of at least `widths` bits. The low
 * `unknown_bits` of their product need not be rebuilt. */
void fpi_choose_primes(struct multimodular_launch *launch, const uint64_t *widths, uint64_t unknown_bits);

/* Copies those primes and their product M to scratch memory, and points `launch` at both. */
void fpi_send_primes(struct work *work, struct multimodular_launch *launch);

/* The shared memory that a block of from_residues needs for a tile of `cells`. */
static inline size_t rebuilding_bytes(uint64_t prime_steps, uint64_t cells)
{
    return sizeof(uint16_t) * STEP_PRIMES * prime_steps * cells;
}

/* ---- panels.c ---- */

/* How many parts the rows, the columns and the inner index are cut into. */
enum { INNER_AXIS = 2, PANEL_AXES };
struct cuts {
    uint64_t parts[PANEL_AXES];
};

/* Runs the kernel `call` of `file` with one warp for each of `warps` jobs. */
void fpi_run_warps(struct work *work, struct multimodular_launch *launch, const char *file, const char *call,
                   uint64_t warps);

/* One try of the multimodular method with the chosen primes, on every entry, or if launch->retries on the pending ones.
 * Returns false if the GPU lacks the memory, or if cuBLASLt refuses a shape. If launch->retries is then set, the
 * pending entries are still to do, and otherwise all. */
bool fpi_try_multimodular(struct work *work, struct multimodular_launch *launch);

/* ---- estimates.c. Times are in nanoseconds on this GPU. They choose the method, which changes no bit. ---- */

/* For `entries` dots, in each of which `weighty` terms are large enough to be multiplied. */
double fpi_time_of_dots(const struct reduction_header *of, double entries, double weighty);

/* For one try with the chosen primes. */
double fpi_time_of_multimodular(const struct multimodular_launch *launch, struct cuts cuts);

#endif
