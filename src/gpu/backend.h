/* The GPU back end. */
#ifndef FPA_GPU_BACKEND_H
#define FPA_GPU_BACKEND_H

#include "core/backend.h"
#include "gpu/runtime/hooks.h"

extern const struct backend fpi_gpu_backend;

/* Opens the driver of that name, and counts its devices. A bad setting in the environment is FPA_EINVAL. */
fpa_status_t fpi_gpu_open(const char *name, int *devices);

/* After fpi_gpu_open, whether or not it failed: why GPUs that the machine has are not among the devices, or null. */
const char *fpi_gpu_left_out(void);

#endif
