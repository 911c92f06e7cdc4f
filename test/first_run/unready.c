/* Linked into other areas' tests, it runs them on the hybrid back end, where at random a kernel seems not to be ready.
 * Their calls then alternate between the CPU and the GPU, or seem long and are put off. They must give the same
 * results. */
#include <stdlib.h>

#include "cpu/cpu.h"
#include "gpu/backend.h"
#include "gpu/jit/kernel.h"
#include "hybrid/hybrid.h"

// NOLINTBEGIN(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp): the linker's names
__typeof__(fpa_backend_name) __real_fpa_backend_name, __wrap_fpa_backend_name;
__typeof__(fpi_launch_kernel) __real_fpi_launch_kernel, __wrap_fpi_launch_kernel;
__typeof__(fpi_cpu_run_time) __real_fpi_cpu_run_time, __wrap_fpi_cpu_run_time;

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

struct host_time __wrap_fpi_cpu_run_time(const struct op_list *list, uint64_t passes)
{
    static _Thread_local unsigned seed = 2;
    return rand_r(&seed) % 4 ? __real_fpi_cpu_run_time(list, passes) : (struct host_time){1, 0};
}
// NOLINTEND(bugprone-reserved-identifier,cert-dcl37-c,cert-dcl51-cpp)
