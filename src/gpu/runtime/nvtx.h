/* Named ranges for NVIDIA's profilers. */
#ifndef FPA_GPU_RUNTIME_NVTX_H
#define FPA_GPU_RUNTIME_NVTX_H

#include <stdbool.h>

/* Whether the process runs under a profiler. The other two may be called only then. */
bool fpi_has_profiler(void);

void fpi_push_range(const char *name);
void fpi_pop_range(void);

#endif
