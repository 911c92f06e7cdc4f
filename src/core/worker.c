#include "core/worker.h"

#include <omp.h>
#include <sched.h>

#include "core/limits.h"

enum { MOST_CORES = 8192 };

/* The address space that glibc's malloc reserves for a thread. */
static const size_t ARENA_BYTES = (size_t)64 << 20;

size_t fpi_affordable_workers(void)
{
    pthread_attr_t defaults;
    size_t stack = 0;
    if (pthread_getattr_default_np(&defaults) != 0) return 0;
    pthread_attr_getstacksize(&defaults, &stack);
    pthread_attr_destroy(&defaults);
    return fpi_address_space_left() / 2 / (stack + ARENA_BYTES);
}

/* The OpenMP place that thread `number` of `threads` would be bound to, within the caller's partition, or -1 if threads
 * are not bound. */
static int place_of(size_t number, size_t threads)
{
    const omp_proc_bind_t policy = omp_get_proc_bind();
    const int own = policy == omp_proc_bind_false ? -1 : omp_get_place_num();
    const size_t places = own < 0 ? 0 : (size_t)omp_get_partition_num_places();
    if (policy == omp_proc_bind_master || places == 0 || places > MOST_CORES) return own;

    int partition[MOST_CORES];
    omp_get_partition_place_nums(partition);
    const size_t distance = policy == omp_proc_bind_spread || threads > places ? number * places / threads : number;
    return partition[((size_t)(own - partition[0]) + distance) % places];
}

static void bind_to_place(pthread_t thread, int place)
{
    const int count = omp_get_place_num_procs(place);
    if (count > MOST_CORES) return;
    int cores[MOST_CORES];
    cpu_set_t set[MOST_CORES / CPU_SETSIZE];
    omp_get_place_proc_ids(place, cores);
    CPU_ZERO_S(sizeof set, set);
    for (int i = 0; i < count; i++) CPU_SET_S((size_t)cores[i], sizeof set, set);
    pthread_setaffinity_np(thread, sizeof set, set);
}

bool fpi_start_worker(pthread_t *thread, size_t number, size_t threads, void *(*routine)(void *), void *context)
{
    if (pthread_create(thread, NULL, routine, context) != 0) return false;
    const int place = place_of(number, threads);
    if (place >= 0) bind_to_place(*thread, place);
    return true;
}
