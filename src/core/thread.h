/* The library's thread-local state. */
#ifndef FPA_CORE_THREAD_H
#define FPA_CORE_THREAD_H

#include <stdbool.h>
#include <stdint.h>

struct thread_state {
    unsigned flags;        /* those raised on the host; a device keeps its own until they are asked for */
    unsigned options;      /* those that affect results */
    bool checked;          /* FPA_OPT_CHECKED */
    uint64_t left_to_host; /* the count of elements that fell back to the CPU */
    int device;
    void *stream;
    uintptr_t stream_key;       /* identifies the stream across threads, which the handle may not */
    bool steers_nothing;        /* it began a nested loop, or made a break, outside any recording */
    struct fpa_loop *recording; /* null unless its calls are being recorded */
};

extern _Thread_local struct thread_state fpi_thread;

/* Sets this thread's device and stream, without moving its flags or ordering its work, as switch_to does. */
void fpi_place_thread(int device, void *stream);

#endif
