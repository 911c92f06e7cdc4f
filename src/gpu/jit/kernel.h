/* From text to a loaded kernel, by way of the caches. These need this thread's device to be current. */
#ifndef FPA_GPU_JIT_KERNEL_H
#define FPA_GPU_JIT_KERNEL_H

#include "gpu/jit/orders.h"
#include "gpu/jit/source.h"
#include "gpu/runtime/device.h"

/* A call that would rather run on the CPU than wait for the compiler. While a thread has one, a kernel that is in no
 * cache is ordered, and its lookup gives FPI_NOT_READY. Once the call has written a result it cannot turn back, and
 * lookups wait. So an operation should look up all its kernels before it launches one that writes. */
struct attempt {
    bool is_rehearsal; /* it only finds what is missing: launches and downloads give FPI_NOT_READY too */
    bool may_restart;  /* no launch spoils a source */
    bool has_written;
    bool is_beyond_gpu; /* the call's error is that its kernel does not compile, or would run too long */
    struct awaited missing;
};

extern _Thread_local struct attempt *fpi_attempt;

/* The kernel of a plain call. It is built once for each device, and different kernels may be built at the same time. */
fpa_status_t fpi_plain_kernel(const struct recipe *recipe, void **kernel);

/* Whether that one is loaded. */
bool fpi_has_plain_kernel(const struct recipe *recipe);

/* Likewise for one that may take any size of shared memory at each launch. */
fpa_status_t fpi_recipe_kernel(const struct grid_recipe *recipe, void **kernel);

/* Likewise for a loop, by its text and the bytes of shared memory that a block takes. The name is for FPA_LOG and for
 * profilers. */
enum { KERNEL_NAME_SIZE = 160 };
fpa_status_t fpi_text_kernel(const char *name, const char *source, size_t shared, void **kernel);

/* The driver's launch, on this thread's stream. */
fpa_status_t fpi_launch_kernel(void *kernel, unsigned blocks, unsigned threads, size_t shared, const void *parameter);

/* Runs a kernel on a range of elements. `header` starts its parameter, and gets the range, the flag word, and
 * tables of those sizes for the groups in flight. A launch takes about `at_once` elements at most. */
fpa_status_t fpi_launch_grids(void *kernel, const struct plan *plan, struct launch_header *header,
                              struct index_range range, struct table_bytes table, size_t at_once);

#endif
