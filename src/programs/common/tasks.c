#include "tasks.h"

#include <stdatomic.h>

#include "core/pool.h"

struct tasks {
    void (*task)(void *context, size_t index);
    void *context;
    size_t count;
    atomic_size_t next;
};

static void take_tasks(void *context, size_t share, size_t shares)
{
    (void)share, (void)shares;
    struct tasks *tasks = context;
    for (size_t index = 0; (index = tasks->next++) < tasks->count;) tasks->task(tasks->context, index);
    mpfr_free_cache2(MPFR_FREE_LOCAL_CACHE);
}

size_t run_tasks(size_t count, void (*task)(void *context, size_t index), void *context)
{
    return fpi_run_shares(count, take_tasks, &(struct tasks){task, context, count, 0});
}
