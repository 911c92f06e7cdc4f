/* The host's threads. They follow OpenMP's settings, but are not OpenMP's: its runtime ends the process when the system
 * refuses a thread, and in a forked child waits for threads that are gone. */
#ifndef FPA_CORE_POOL_H
#define FPA_CORE_POOL_H

#include <stddef.h>

#include "core/status.h"

/* About what it costs to wake the pool. */
enum { WAKE_NANOSECONDS = 10000 };

typedef void (*fpi_share)(void *context, size_t share, size_t shares);

/* Splits a job into one share for each thread, but at most `most` and at least 1, and returns how many once all are
 * done. The caller runs share 0 and any that another thread is slow to begin, so no share may wait for another. A job
 * that starts within a share of a parallel job runs on that thread alone. */
FPI_SHARED size_t fpi_run_shares(size_t most, fpi_share run, void *context);

/* How many cores a job of this thread would keep busy. It starts no thread. */
size_t fpi_working_cores(void);

#endif
