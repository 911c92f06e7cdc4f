/* cuBLASLt, loaded with dlopen when first needed. */
#ifndef FPA_GPU_DRIVER_CUBLAS_H
#define FPA_GPU_DRIVER_CUBLAS_H

#include <stdatomic.h>

#include "gpu/driver/cublas_abi.h"
#include "gpu/driver/driver.h"

/* What a device keeps for the process's life. It starts as zeros. */
struct cublas_state {
    cublasLtHandle_t handle;
    atomic_bool works;           /* it has started, and no product has failed since */
    const char *_Atomic failure; /* why it is of no use on this device, or null */
    struct timed_shape *timed;   /* a list of the quickest kernel for each class of large shapes */
};

/* find_matrix_library of struct driver, for GPUs of that architecture and later. Only the first call searches. */
fpa_status_t fpi_cublas_find(int oldest_architecture);

/* multiply_matrices of struct driver, once the library is found. `state` is the current device's. */
fpa_status_t fpi_cublas_multiply(struct cublas_state *state, const struct matrix_product *product, void *stream);

#endif
