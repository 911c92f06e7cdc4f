/* Decides for each call whether the GPU runs it, the CPU stands in, or it waits for the compiler. */
#ifndef FPA_HYBRID_CHOICE_H
#define FPA_HYBRID_CHOICE_H

#include "cpu/cpu.h"
#include "gpu/jit/kernel.h"
#include "hybrid/copies.h"

/* One kind of call to a back end. */
struct call_kind {
    fpa_status_t (*on_device)(const void *call);
    fpa_status_t (*on_host)(const void *call); /* on the twins of its storages */
    struct host_time (*host_time)(const void *call);
    bool refuses_first; /* if the host lacks memory, on_host has written nothing */

    /* Its first kernels only find which others it needs. The CPU's work is lost if it stops for those, so it does so
     * only in a call that is much longer than a compile. */
    bool surveys;
};

struct task {
    const struct call_kind *kind;
    const void *call;
    struct uses uses;
    size_t elements;             /* for fpa_left_to_host */
    bool may_restart;            /* as in an attempt */
    bool is_for_host;            /* the GPU back end would hand it to the CPU anyway */
    const struct op_list *plain; /* null, or the call, if it is a plain one that might be put off */
};

fpa_status_t fpi_run_task(const struct task *task);

/* Null, or the back end that this thread's task is running on. Calls that it makes go straight there. */
extern _Thread_local const struct backend *fpi_inner_backend;

/* Runs a call on the GPU, under an attempt or, if that is null, waiting for its kernels. */
fpa_status_t fpi_try_on_device(fpa_status_t (*on_device)(const void *call), const void *call, struct attempt *attempt);

/* Before a claim that was FPI_NOT_READY is tried again. */
void fpi_pause_for_claims(void);

#endif
