/* An operation that is a series of launches: its scratch memory, its kernels and its status.
 *
 * All of it needs this thread's device to be current. After a step has failed, the others do nothing. */
#ifndef FPA_GPU_JIT_WORK_H
#define FPA_GPU_JIT_WORK_H

#include <string.h>

#include "gpu/jit/kernel.h"

/* Newton's iteration holds a number for each doubling, and a root has a division inside each of its own. */
enum { MOST_HELD = 160 };

struct work {
    size_t count; /* of the elements at hand */
    uint32_t *flags;
    fpa_status_t status;

    /* A stack of scratch memory. */
    int held;
    size_t bytes, most_bytes;
    struct {
        void *address;
        size_t bytes;
    } memory[MOST_HELD];
};

/* An empty work, for a path so short that zeroing the stack would show. */
static inline void fpi_begin_work(struct work *work)
{
    memset(work, 0, offsetof(struct work, memory));
}

/* Does a step that returns a status, unless one has failed. */
#define STEP(work, step) ((work)->status == FPA_OK ? (void)((work)->status = (step)) : (void)0)

/* Likewise for the lookup of a kernel, which goes on after another was not ready, so that they compile side by side. */
#define LOOK_UP(work, lookup)                                                                                          \
    do {                                                                                                               \
        const fpa_status_t found = fpi_is_looking(work) ? (lookup) : FPA_OK;                                           \
        if (found != FPA_OK) (work)->status = found;                                                                   \
    } while (0)

static inline bool fpi_is_looking(const struct work *work)
{
    return work->status == FPA_OK || work->status == FPI_NOT_READY;
}

/* The memory lasts until the stack is cut back to a height that `held` had before. */
void *fpi_scratch(struct work *work, size_t bytes);
void fpi_release_to(struct work *work, int held);

/* A kernel whose body is `call` on its parameter. That is a function of `file`, with its namespace, and with a %d for
 * each of its template arguments. The call and those arguments tell kernels apart. */
struct grid {
    const char *file, *parameter;
    int most_threads, resident; /* its launch bounds */
    size_t shared;
    uint64_t blocks;
    unsigned threads;
    int arguments[MOST_ARGUMENTS];
    bool prepares; /* it writes only scratch memory, so the call can still turn back after it */
};
void *fpi_grid_kernel(struct work *work, struct grid grid, const char *call);
void fpi_run_grid(struct work *work, struct grid grid, const char *call, const void *parameter);

/* Copies from host memory, and to it. Those to it wait. */
void fpi_send(struct work *work, void *device, const void *host, size_t words);
void fpi_receive(struct work *work, void *host, const void *device, size_t words);
void fpi_receive_span(struct work *work, const struct span *span, fpi_visit read, void *context);

static inline uint64_t least(uint64_t a, uint64_t b)
{
    return a < b ? a : b;
}

static inline uint64_t most(uint64_t a, uint64_t b)
{
    return a < b ? b : a;
}

static inline uint64_t divide_up(uint64_t a, uint64_t b)
{
    return (a + b - 1) / b;
}

#endif
