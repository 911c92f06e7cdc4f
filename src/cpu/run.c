/* Shares the elements of an op list out among the threads. */
#include <stdlib.h>
#include <string.h>

#include "core/parallel.h"
#include "core/thread.h"
#include "cpu/cost.h"
#include "cpu/element.h"
#include "cpu/footprint.h"
#include "ir/secret.h"

/* Elements may break early, and the time of a function follows its argument. So workers take elements in this many
 * batches each, unless those of a plain call take under UNEVEN_NANOSECONDS. */
enum { BATCHES_PER_WORKER = 64, UNEVEN_NANOSECONDS = 1000, CACHE_LINE = 128 };

struct team {
    struct job job;
    size_t batch;
    atomic_size_t next, first_wrong;
    char *memory; /* each worker's */
    size_t worker_bytes;
};

/* Each thread has a fixed share, which stays in its cache. */
static unsigned run_share(void *context, size_t first, size_t end)
{
    const struct job *job = context;
    _Alignas(max_align_t) char memory[PLAIN_WORKER_BYTES];
    struct worker w;
    fpi_begin_worker(&w, job, memory);
    (fpi_has_rows(job->list) ? fpi_run_rows : fpi_run_elements)(&w, first, end);
    return fpi_end_worker(&w);
}

static unsigned run_batches(void *context, size_t worker, size_t end)
{
    if (worker == end) return 0; /* a thread beyond the workers, which has no memory */
    struct team *team = context;
    struct worker w;
    fpi_begin_worker(&w, &team->job, team->memory + worker * team->worker_bytes);
    const size_t count = team->job.selection.count;
    for (size_t first = 0; (first = atomic_fetch_add(&team->next, team->batch)) < count;)
        fpi_run_elements(&w, first, first + team->batch < count ? first + team->batch : count);
    fpi_lower_to(&team->first_wrong, w.scratch.first_wrong);
    return fpi_end_worker(&w);
}

/* Each worker has memory of its own, and with huge integers there are only as many as the host has memory for. */
static fpa_status_t run_team(const struct op_list *list, const struct selection *selection, double nanoseconds,
                             bool huge)
{
    struct team team = {{list, *selection, fpi_stop_flag()},
                        .first_wrong = SIZE_MAX,
                        .worker_bytes = (fpi_worker_bytes(list) / CACHE_LINE + 1) * CACHE_LINE};
    size_t workers = fpi_most_workers(selection->count);
    if (huge) FPI_TRY(fpi_afford_workers(list, team.worker_bytes, &workers));
    team.batch = selection->count / (workers * BATCHES_PER_WORKER) + 1;

    team.memory = aligned_alloc(CACHE_LINE, workers * team.worker_bytes);
    const bool ready = team.memory != NULL;
    const double each = nanoseconds * (double)selection->count / (double)workers;
    if (ready) fpi_thread.flags |= fpi_parallel(workers, each, run_batches, &team);
    if (ready && fpi_has_secrets(list)) explicit_bzero(team.memory, workers * team.worker_bytes);
    free(team.memory);
    return ready ? fpi_coefficient_status(team.first_wrong) : FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
}

fpa_status_t fpi_cpu_run_selection(const struct op_list *list, const struct selection *selection)
{
    if (selection->count == 0) return FPA_OK;
    fpa_prec_t widest = 1;
    for (int k = 0; k < list->operand_count; k++)
        if (list->operands[k].prec > widest) widest = list->operands[k].prec;
    const double passes = (double)(selection->end_pass - selection->first_pass);
    const double nanoseconds = selection->count > 1 ? fpi_pass_cost(list).total * passes : 0; /* one is not shared */
    const bool huge = widest > GROUP_BITS_MAX;
    if (!list->plain || huge || nanoseconds > UNEVEN_NANOSECONDS) return run_team(list, selection, nanoseconds, huge);

    struct job job = {list, *selection, fpi_stop_flag()};
    fpi_thread.flags |= fpi_parallel(selection->count, nanoseconds, run_share, &job);
    return FPA_OK;
}

fpa_status_t fpi_cpu_run(const struct op_list *list, uint64_t passes)
{
    return fpi_cpu_run_selection(list, &(struct selection){.count = fpi_size(&list->shape), .end_pass = passes});
}
