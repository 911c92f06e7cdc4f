/* Linked into other areas' tests, it runs them on the hybrid back end, where at random a kernel seems not to be ready.
 * Their calls then alternate between the CPU and the GPU, and must give the same results. */
#include <stdlib.h>

#include "gpu/backend.h"
#include "gpu/jit/kernel.h"
#include "hybrid/hybrid.h"

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names
__typeof__(fpa_backend_name) __real_fpa_backend_name, __wrap_fpa_backend_name;
__typeof__(fpi_launch_kernel) __real_fpi_launch_kernel, __wrap_fpi_launch_kernel;

/* Each test starts with this call. Without the helper, real compiles go through the tests' cache at once. */
const char *__wrap_fpa_backend_name(void)
{
    const char *name = __real_fpa_backend_name();
    if (fpi_backend != &fpi_gpu_backend) return name;
    (void)setenv("FPA_COMPILE_HELPER", "/none", 1);
    fpi_backend = &fpi_hybrid_backend;
    return name;
}

fpa_status_t __wrap_fpi_launch_kernel(void *kernel, unsigned blocks, unsigned threads, size_t shared,
                                      const void *parameter)
{
    static struct order late = {"a kernel", .is_done = true};
    static _Thread_local unsigned seed = 1;
    if (!fpi_attempt || fpi_attempt->has_written || rand_r(&seed) % 5 >= 2)
        return __real_fpi_launch_kernel(kernel, blocks, threads, shared, parameter);
    fpi_attempt->missing = (struct awaited){1, .orders = {&late}};
    return FPI_NOT_READY;
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
