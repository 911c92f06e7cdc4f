/* cuBLAS, loaded with dlopen when first needed. */
#ifndef FPA_GPU_DRIVER_CUBLAS_H
#define FPA_GPU_DRIVER_CUBLAS_H

#include "gpu/driver/driver.h"

/* find_matrix_library and multiply_matrices of struct driver. `handle` points to the current device's cuBLAS handle,
 * which is created if it is null. */
fpa_status_t fpi_cublas_find(void);
fpa_status_t fpi_cublas_multiply(void **handle, const struct matrix_product *product, void *stream);

#endif
