/* What the tests and the benchmark may ask of the GPU back end, beyond the public calls. */
#ifndef FPA_GPU_RUNTIME_HOOKS_H
#define FPA_GPU_RUNTIME_HOOKS_H

#include "cpu/matmul.h"
#include "gpu/driver/driver.h"

/* The driver in use, once a public call has chosen the back end. NULL on the CPU back end. */
const struct driver *fpi_gpu_driver(void);

/* How many kernels this process has compiled, and how many it has read from the disk cache. */
void fpi_gpu_kernel_counts(unsigned *compiled, unsigned *read);

/* Waits until fpa-compile has no open order of this process, and returns how many it has had. */
uint64_t fpi_gpu_finish_orders(void);

/* The rare branches (enum rare of abi/protocol.h) that this thread's kernels took on its device since
 * fpa_clear_flags. Waits. */
fpa_status_t fpi_gpu_rare_branches(unsigned *bits);

/* Sets, for the whole process, what FPA_LANES sets at the start. 0 leaves the choice to the tuning table. */
void fpi_gpu_force_lanes(int lanes);

/* Likewise for FPA_METHOD: an enum method, used wherever the layout and the GPU allow it, or -1 for the default. */
void fpi_gpu_force_method(int method);

/* Splits recorded loops into launches of at most this many outer iterations. 0 leaves that to a time estimate. */
void fpi_gpu_limit_passes(uint64_t most);

/* Replaces the time that a launch should take. 0 puts it back. */
void fpi_gpu_limit_seconds(double seconds);

/* As fpi_gpu_limit_passes, for the iterations of a loop body. */
void fpi_gpu_limit_iterations(uint64_t most);

/* Replaces the cap on a matrix product's scratch memory, so that small ones run in panels. 0 puts it back. */
void fpi_gpu_limit_matmul_scratch(size_t bytes);

/* Lets a matrix product use at most this many primes, and at least 16, so that it splits narrow elements into pieces.
 * 0 lifts that limit. */
void fpi_gpu_limit_primes(unsigned most);

/* Makes `blocks` blocks share each sum or dot. 1 gives each a single warp, and 0 restores the choice by the count and
 * length of the sums. With -n, a power of two, each dot that allows it takes one round on up to n groups or warps. */
void fpi_gpu_force_teams(int blocks);

/* The text, from malloc, of the kernel for a plain call ("add", "mul", ...) on long arrays. It needs no device. */
fpa_status_t fpi_gpu_kernel_source(const char *operation, fpa_prec_t prec, int architecture, char **source);

#endif
