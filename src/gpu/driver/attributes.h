/* What CUDA's driver says of a GPU, and what follows from its architecture. */
#ifndef FPA_GPU_DRIVER_ATTRIBUTES_H
#define FPA_GPU_DRIVER_ATTRIBUTES_H

#include "gpu/driver/cuda_abi.h"
#include "gpu/driver/driver.h"

fpa_status_t fpi_query_attribute(CUdevice device, CUdevice_attribute attribute, int *value);

/* Fills in everything but the tuning table. It opens no context. */
fpa_status_t fpi_query_card(CUdevice device, struct card *card);

#endif
