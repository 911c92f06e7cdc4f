#include "core/thread.h"

#include <stdatomic.h>

_Thread_local struct thread_state fpi_thread;

/* A key that is equal in two threads only if they use the same stream. cudaStreamPerThread is one handle for a
 * different stream in each thread, so it gets a unique odd key. No real handle is odd and over 1. */
static uintptr_t key_of(const void *stream)
{
    enum { PER_THREAD = 2 };
    static atomic_uintptr_t threads;
    static _Thread_local uintptr_t own;
    if ((uintptr_t)stream != PER_THREAD) return (uintptr_t)stream;
    if (!own) own = 2 * ++threads + 1;
    return own;
}

void fpi_place_thread(int device, void *stream)
{
    fpi_thread.device = device;
    fpi_thread.stream = stream;
    fpi_thread.stream_key = key_of(stream);
}
