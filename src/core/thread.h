/* What each calling thread has for itself. */
#ifndef FPA_CORE_THREAD_H
#define FPA_CORE_THREAD_H

#include <stdbool.h>
#include <stdint.h>

struct thread_state {
    unsigned flags;        /* those raised on the host; a device keeps its own until they are asked for */
    unsigned options;      /* those that bear on results */
    bool checked;          /* FPA_OPT_CHECKED */
    uint64_t left_to_host; /* elements */
    int device;
    void *stream;
    uintptr_t stream_key;       /* equal in two threads only if their streams are, which the handle does not tell */
    bool steers_nothing;        /* it has begun a nested loop, or made a break, outside any recording */
    struct fpa_loop *recording; /* null unless its calls are being recorded */
};

extern _Thread_local struct thread_state fpi_thread;

/* Notes this thread's device and stream. Its flags and its work do not follow. */
void fpi_place_thread(int device, void *stream);

#endif
