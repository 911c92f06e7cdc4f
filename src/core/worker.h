/* Starting one of a pool's threads: whether there is room for it, and on which cores. */
#ifndef FPA_CORE_WORKER_H
#define FPA_CORE_WORKER_H

#include <pthread.h>
#include <stdbool.h>
#include <stddef.h>

/* How many workers the process may have in all, so that their stacks and malloc arenas take at most half of the address
 * space that is left. */
size_t fpi_affordable_workers(void);

/* Starts thread `number` of `threads`, where the caller is 0, on the cores that OMP_PROC_BIND and OMP_PLACES would give
 * it in a parallel region. Returns false if the system refuses. */
bool fpi_start_worker(pthread_t *thread, size_t number, size_t threads, void *(*routine)(void *), void *context);

#endif
