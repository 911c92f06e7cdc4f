/* From text to a loaded kernel, by way of the caches. These need this thread's device to be current. */
#ifndef FPA_GPU_JIT_KERNEL_H
#define FPA_GPU_JIT_KERNEL_H

#include "gpu/jit/source.h"
#include "gpu/runtime/device.h"

/* The kernel of a plain call. It is built once for each device, and different kernels may be built at the same time. */
fpa_status_t fpi_plain_kernel(const struct recipe *recipe, void **kernel);

/* Likewise for one that may take any size of shared memory at each launch. */
fpa_status_t fpi_recipe_kernel(const struct grid_recipe *recipe, void **kernel);

/* Likewise for a loop, by its text and the bytes of shared memory that a block takes. */
fpa_status_t fpi_text_kernel(const char *source, size_t shared, void **kernel);

/* Runs a kernel on a range of elements. `header` starts its parameter, and gets the range, the flag word, and
 * tables of those sizes for the groups in flight. */
fpa_status_t fpi_launch_grids(void *kernel, const struct plan *plan, struct launch_header *header,
                              struct index_range range, struct table_bytes table);

#endif
