/* cuBLASLt, loaded with dlopen when first needed. */
#ifndef FPA_GPU_DRIVER_CUBLAS_H
#define FPA_GPU_DRIVER_CUBLAS_H

#include "gpu/driver/driver.h"

/* What a device keeps for the process's life. It starts as zeros. */
struct cublas_state {
    void *handle;
    struct timed_shape *timed; /* a list of the quickest kernel for each class of large shapes */
};

/* find_matrix_library and multiply_matrices of struct driver. `state` is the current device's. */
fpa_status_t fpi_cublas_find(void);
fpa_status_t fpi_cublas_multiply(struct cublas_state *state, const struct matrix_product *product, void *stream);

#endif
