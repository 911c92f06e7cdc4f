/* OpenMP does not say which thread started a team, but its members inherit that thread's run-time schedule. So an open
 * recording keeps its own number there, as the chunk size, which changes no result of any loop. */
#include "ir/team.h"

#include <stdlib.h>

#include "core/thread.h"

enum { FIRST_NUMBER = 0x66700000, NUMBERS = 1 << 20 };

/* The lock on refusals guards this list, and each open recording's `team` and `refused`. */
static struct fpa_loop *_Atomic open_recordings;

static int inherited_number(void)
{
    omp_sched_t kind = omp_sched_static;
    int chunk = 0;
    omp_get_schedule(&kind, &chunk);
    return chunk;
}

void fpi_watch_team(struct fpa_loop *loop)
{
    static unsigned opened;
    omp_get_schedule(&loop->team.callers_schedule, &loop->team.callers_chunk);
    fpi_lock_refusals();
    loop->team.number = FIRST_NUMBER + (int)(opened++ % NUMBERS);
    loop->team.next = open_recordings;
    open_recordings = loop;
    fpi_unlock_refusals();
    omp_set_schedule(omp_sched_dynamic, loop->team.number);
}

void fpi_unwatch_team(struct fpa_loop *loop)
{
    if (inherited_number() == loop->team.number)
        omp_set_schedule(loop->team.callers_schedule, loop->team.callers_chunk);
    fpi_lock_refusals();
    struct fpa_loop *before = open_recordings;
    if (before == loop) open_recordings = loop->team.next;
    while (before && before->team.next != loop) before = before->team.next;
    if (before) before->team.next = loop->team.next;
    fpi_unlock_refusals();
}

/* The lock is held. */
static struct fpa_loop *recording_of_team(void)
{
    const int number = inherited_number();
    struct fpa_loop *loop = open_recordings;
    while (loop && loop->team.number != number) loop = loop->team.next;
    return loop;
}

fpa_status_t fpi_check_team(void)
{
    if (!atomic_load_explicit(&open_recordings, memory_order_relaxed) || inherited_number() < FIRST_NUMBER)
        return FPA_OK;
    fpi_lock_refusals();
    struct fpa_loop *loop = recording_of_team();
    if (loop) loop->team.has_called = true;
    fpi_unlock_refusals();
    return loop ? FPI_FAIL(FPA_EINVAL, FPI_TEAM_CAUSE) : FPA_OK;
}

static void hold(struct fpa_loop *loop, const struct fpa_array *x)
{
    for (size_t i = 0; i < loop->refused_count; i++)
        if (loop->refused[i].storage == x->storage) return;
    struct fpa_array *longer = reallocarray(loop->refused, loop->refused_count + 1, sizeof *longer);
    if (!longer) return; /* x is marked all the same, though not again by each run */
    loop->refused = longer;
    longer[loop->refused_count++] = *x;
    fpi_array_hold(x);
}

void fpi_remember_refused(const struct fpa_array *x)
{
    fpi_lock_refusals();
    struct fpa_loop *loop = fpi_thread.recording ? fpi_thread.recording : recording_of_team();
    if (loop) hold(loop, x);
    fpi_unlock_refusals();
}
