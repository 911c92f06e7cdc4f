/* The library's thread-local state. */
#ifndef FPA_CORE_THREAD_H
#define FPA_CORE_THREAD_H

#include <stdatomic.h>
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
    const char *outer_call;     /* null, or the public call that the present ones are steps of */

    /* If this is not null, the CPU back end's op lists, reductions and matrix products return soon after it turns true,
     * with any status and flags, and with their results unfinished. It must then stay true until they have returned. */
    const atomic_bool *stop;
    int spared_threads; /* a job leaves this many of the pool's threads asleep, but at most half */
};

extern _Thread_local struct thread_state fpi_thread;

/* This thread's `stop`, or a flag that stays false. Work takes it along to the pool's threads. */
static inline const atomic_bool *fpi_stop_flag(void)
{
    static const atomic_bool never;
    return fpi_thread.stop ? fpi_thread.stop : &never;
}

static inline bool fpi_is_stopped(const atomic_bool *stop)
{
    return __builtin_expect(atomic_load_explicit(stop, memory_order_relaxed), false);
}

/* Sets this thread's device and stream, without moving its flags or ordering its work, as switch_to does. */
void fpi_place_thread(int device, void *stream);

#endif
