#include "gpu/driver/libcuda.h"

#include <dlfcn.h>
#include <pthread.h>

enum { OLDEST_VERSION = 12000 };

struct libcuda fpi_libcuda;

static int version;
static char failure[FPI_MESSAGE_SIZE]; /* empty if the library is loaded */

static fpa_status_t bind_library(void)
{
    void *library = dlopen("libcuda.so.1", RTLD_NOW | RTLD_LOCAL);
    if (!library)
        return FPI_FAIL(FPA_EDEVICE, "no NVIDIA driver (%s); install it, or in a container pass the GPU through",
                        dlerror());

    __typeof__(cuDriverGetVersion) *get_version;
    if (fpi_bind_symbols(library, (const char *[]){"cuDriverGetVersion", NULL}, &get_version) ||
        get_version(&version) != CUDA_SUCCESS || version == 0) {
        version = 0;
        return FPI_FAIL(FPA_EDEVICE, "libcuda.so.1 is not a working driver; install NVIDIA's, and keep the toolkit's "
                                     "stubs directory off the library path");
    }
    if (version < OLDEST_VERSION)
        return FPI_FAIL(FPA_EDEVICE, "the NVIDIA driver supports only CUDA %d.%d; install driver 525 or later",
                        version / 1000, version % 1000 / 10);

    static const char *const names[] = {LIBCUDA_FUNCTIONS(FPI_SYMBOL_NAME) NULL};
    const char *missing = fpi_bind_symbols(library, names, &fpi_libcuda);
    return missing ? FPI_FAIL(FPA_EDEVICE, "libcuda.so.1 lacks %s; reinstall the NVIDIA driver", missing) : FPA_OK;
}

static void load(void)
{
    if (bind_library() != FPA_OK) (void)snprintf(failure, sizeof failure, "%s", fpi_cause());
}

int fpi_libcuda_version(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    return version;
}

fpa_status_t fpi_libcuda_load(void)
{
    (void)fpi_libcuda_version();
    return failure[0] ? FPI_FAIL(FPA_EDEVICE, "%s", failure) : FPA_OK;
}

static const char *remedy(CUresult result)
{
    switch (result) {
    case CUDA_ERROR_NO_DEVICE: return "; check nvidia-smi and CUDA_VISIBLE_DEVICES";
    case CUDA_ERROR_STUB_LIBRARY: return "; keep the toolkit's stubs directory off the library path";
    case CUDA_ERROR_SYSTEM_DRIVER_MISMATCH: return "; reboot, if the driver has just been updated";
    case CUDA_ERROR_NOT_INITIALIZED: return "; a process cannot use CUDA if its parent did before the fork";
    case CUDA_ERROR_DEVICE_UNAVAILABLE: return "; another process may hold the card in exclusive mode";
    case CUDA_ERROR_UNSUPPORTED_PTX_VERSION:
    case CUDA_ERROR_NO_BINARY_FOR_GPU: return "; update the NVIDIA driver to match the CUDA toolkit";
    case CUDA_ERROR_LAUNCH_TIMEOUT: return "; the card drives a display, whose watchdog ended a kernel";
    default: return "";
    }
}

/* After these errors every call in the context fails, for the rest of the process. */
static bool is_sticky(CUresult result)
{
    switch (result) {
    case CUDA_ERROR_CONTAINED:
    case CUDA_ERROR_ILLEGAL_ADDRESS:
    case CUDA_ERROR_LAUNCH_TIMEOUT:
    case CUDA_ERROR_ASSERT:
    case CUDA_ERROR_HARDWARE_STACK_ERROR:
    case CUDA_ERROR_ILLEGAL_INSTRUCTION:
    case CUDA_ERROR_MISALIGNED_ADDRESS:
    case CUDA_ERROR_INVALID_ADDRESS_SPACE:
    case CUDA_ERROR_INVALID_PC:
    case CUDA_ERROR_LAUNCH_FAILED:
    case CUDA_ERROR_TENSOR_MEMORY_LEAK:
    case CUDA_ERROR_MPS_CLIENT_TERMINATED:
    case CUDA_ERROR_EXTERNAL_DEVICE: return true;
    default: return false;
    }
}

fpa_status_t fpi_libcuda_check(CUresult result, const char *action)
{
    if (result == CUDA_SUCCESS) return FPA_OK;
    const char *loss =
        is_sticky(result) ? "; every array on this device is lost, and only a new process can use it again" : "";
    const char *name, *text;
    if (fpi_libcuda.error_name(result, &name) != CUDA_SUCCESS) name = "CUDA error";
    if (fpi_libcuda.error_string(result, &text) != CUDA_SUCCESS) text = "unknown error";
    return FPI_FAIL(result == CUDA_ERROR_OUT_OF_MEMORY ? FPA_ENOMEM : FPA_EDEVICE, "cannot %s: %s (%s %d)%s%s", action,
                    text, name, (int)result, remedy(result), loss);
}
