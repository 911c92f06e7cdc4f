/* cuBLAS, opened when first needed. */
#ifndef FPA_GPU_DRIVER_CUBLAS_H
#define FPA_GPU_DRIVER_CUBLAS_H

#include "gpu/driver/driver.h"

/* As in struct driver. `handle` is the current device's, and is made if it is null. */
fpa_status_t fpi_cublas_find(void);
fpa_status_t fpi_cublas_multiply(void **handle, const struct matrix_product *product, void *stream);

#endif
