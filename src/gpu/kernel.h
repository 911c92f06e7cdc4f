/* From text to a loaded kernel, by way of the caches. These need this thread's device to be current. */
#ifndef FPA_GPU_KERNEL_H
#define FPA_GPU_KERNEL_H

#include "gpu/source.h"

/* The kernel of a plain call. It is built once for each device, and different kernels may be built at the same time. */
fpa_status_t fpi_plain_kernel(const struct recipe *recipe, void **kernel);

/* Likewise for a recorded loop, by its text. */
fpa_status_t fpi_loop_kernel(const char *source, const struct plan *plan, void **kernel);

/* Runs a kernel on `count` elements. `header` starts its parameter, and gets the range, the flag word, and
 * tables of `table_bytes` for the groups in flight. */
fpa_status_t fpi_launch_grids(void *kernel, const struct plan *plan, struct launch_header *header, uint64_t count,
                              size_t table_bytes);

#endif
