/* NVIDIA's driver library, opened at run time. */
#ifndef FPA_GPU_DRIVER_LIBCUDA_H
#define FPA_GPU_DRIVER_LIBCUDA_H

#include "core/status.h"
#include "gpu/driver/cuda_abi.h"
#include "gpu/driver/symbols.h"

#define LIBCUDA_FUNCTIONS(X)                                                                                           \
    X(init, cuInit)                                                                                                    \
    X(error_name, cuGetErrorName)                                                                                      \
    X(error_string, cuGetErrorString)                                                                                  \
    X(device_count, cuDeviceGetCount)                                                                                  \
    X(device_get, cuDeviceGet)                                                                                         \
    X(device_name, cuDeviceGetName)                                                                                    \
    X(device_memory, cuDeviceTotalMem_v2)                                                                              \
    X(device_attribute, cuDeviceGetAttribute)                                                                          \
    X(context_retain, cuDevicePrimaryCtxRetain)                                                                        \
    X(context_get, cuCtxGetCurrent)                                                                                    \
    X(context_set, cuCtxSetCurrent)                                                                                    \
    X(context_wait, cuCtxSynchronize)                                                                                  \
    X(limit_get, cuCtxGetLimit)                                                                                        \
    X(limit_set, cuCtxSetLimit)                                                                                        \
    X(pool_create, cuMemPoolCreate)                                                                                    \
    X(pool_get, cuMemPoolGetAttribute)                                                                                 \
    X(pool_set, cuMemPoolSetAttribute)                                                                                 \
    X(pool_trim, cuMemPoolTrimTo)                                                                                      \
    X(pool_allocate, cuMemAllocFromPoolAsync)                                                                          \
    X(pool_free, cuMemFreeAsync)                                                                                       \
    X(plain_allocate, cuMemAlloc_v2)                                                                                   \
    X(plain_free, cuMemFree_v2)                                                                                        \
    X(pinned_allocate, cuMemHostAlloc)                                                                                 \
    X(pinned_free, cuMemFreeHost)                                                                                      \
    X(fill, cuMemsetD32Async)                                                                                          \
    X(copy_to_device, cuMemcpyHtoDAsync_v2)                                                                            \
    X(copy_to_host, cuMemcpyDtoHAsync_v2)                                                                              \
    X(copy_on_device, cuMemcpyDtoDAsync_v2)                                                                            \
    X(module_load, cuModuleLoadData)                                                                                   \
    X(module_unload, cuModuleUnload)                                                                                   \
    X(module_function, cuModuleGetFunction)                                                                            \
    X(function_get, cuFuncGetAttribute)                                                                                \
    X(function_set, cuFuncSetAttribute)                                                                                \
    X(resident_blocks, cuOccupancyMaxActiveBlocksPerMultiprocessor)                                                    \
    X(launch, cuLaunchKernel)                                                                                          \
    X(stream_wait, cuStreamSynchronize)                                                                                \
    X(stream_order_after, cuStreamWaitEvent)                                                                           \
    X(event_create, cuEventCreate)                                                                                     \
    X(event_destroy, cuEventDestroy_v2)                                                                                \
    X(event_record, cuEventRecord)                                                                                     \
    X(event_wait, cuEventSynchronize)

extern struct libcuda {
    LIBCUDA_FUNCTIONS(FPI_SYMBOL_MEMBER)
} fpi_libcuda;

/* Fills fpi_libcuda, or says why not and what to do. It does not initialise CUDA, so the process may still fork. */
fpa_status_t fpi_libcuda_load(void);

/* The newest CUDA that the installed driver supports, as 1000 major + 10 minor. It is 0 if there is no driver. */
int fpi_libcuda_version(void);

/* Returns FPA_OK for CUDA_SUCCESS. Otherwise it sets the cause for an error in `action`, and returns FPA_ENOMEM for
 * lack of memory, or FPA_EDEVICE. */
fpa_status_t fpi_libcuda_check(CUresult result, const char *action);

#endif
