/* Shares the elements of an op list out among the threads. */
#include <stdlib.h>
#include <string.h>

#include "core/parallel.h"
#include "core/thread.h"
#include "cpu/cost.h"
#include "cpu/element.h"
#include "cpu/footprint.h"
#include "ir/secret.h"

/* Elements may break early, so workers take them in this many batches each. */
enum { BATCHES_PER_WORKER = 64, CACHE_LINE = 128 };

struct team {
    struct job job;
    size_t batch;
    atomic_size_t next, first_wrong;
    char *memory; /* each worker's */
    size_t worker_bytes;
};

/* The elements of a plain call all cost the same, so each thread has a fixed share, which stays in its cache. */
static unsigned run_share(void *context, size_t first, size_t end)
{
    const struct job *job = context;
    struct value values[MAX_OPERANDS];
    struct worker w;
    fpi_begin_worker(&w, job, values);
    if (job->twins->unary || job->twins->binary)
        fpi_run_rows(&w, first, end);
    else
        for (size_t i = first; i < end && !fpi_is_stopped(job->stop); i++) fpi_run_element(&w, i);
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
        for (size_t i = first; i < count && i < first + team->batch && !fpi_is_stopped(team->job.stop); i++)
            fpi_run_element(&w, i);
    fpi_lower_to(&team->first_wrong, w.scratch.first_wrong);
    return fpi_end_worker(&w);
}

/* A plain call's twin walks the arrays by their strides, and a loop's works on the values that the loop keeps. */
static struct twin twin_of(const struct op_list *list, const struct op *op)
{
    bool direct = op->mode != FPA_RNDNA;
    for (int k = 0; k < fpi_operand_count(op->code); k++) {
        const struct operand *operand = &list->operands[op->operands[k]];
        const bool walks = operand->role == ROLE_CONSTANT || (operand->format == FORMAT_REAL && !operand->positions);
        direct &= list->plain ? walks : !operand->in_memory;
    }
    return direct ? fpi_twin(op->code) : (struct twin){0};
}

static void prepare(const struct job *job)
{
    const struct op_list *list = job->list;
    for (int k = 0; k < list->operand_count; k++) job->places[k] = fpi_operand_place(&list->operands[k]);
    for (int i = 0; i < list->op_count; i++) job->twins[i] = twin_of(list, &list->ops[i]);
}

/* Each worker has memory of its own, and with huge integers there are only as many as the host has memory for. */
static fpa_status_t run_team(const struct op_list *list, const struct selection *selection, double nanoseconds,
                             bool huge)
{
    struct team team = {{list, *selection, NULL, NULL, fpi_stop_flag()},
                        .first_wrong = SIZE_MAX,
                        .worker_bytes = (fpi_worker_bytes(list) / CACHE_LINE + 1) * CACHE_LINE};
    size_t workers = fpi_most_workers(selection->count);
    if (huge) FPI_TRY(fpi_afford_workers(list, team.worker_bytes, &workers));
    team.batch = selection->count / (workers * BATCHES_PER_WORKER) + 1;

    team.memory = aligned_alloc(CACHE_LINE, workers * team.worker_bytes);
    team.job.places = calloc((size_t)list->operand_count, sizeof *team.job.places);
    team.job.twins = calloc((size_t)list->op_count, sizeof *team.job.twins);
    const bool ready = team.memory && team.job.places && team.job.twins;
    if (ready) {
        prepare(&team.job);
        const double each = nanoseconds * (double)selection->count / (double)workers;
        fpi_thread.flags |= fpi_parallel(workers, each, run_batches, &team);
    }
    if (ready && fpi_has_secrets(list)) explicit_bzero(team.memory, workers * team.worker_bytes);
    free(team.memory);
    free(team.job.places);
    free(team.job.twins);
    return ready ? fpi_coefficient_status(team.first_wrong) : FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
}

fpa_status_t fpi_cpu_run_selection(const struct op_list *list, const struct selection *selection)
{
    if (selection->count == 0) return FPA_OK;
    fpa_prec_t widest = 1;
    for (int k = 0; k < list->operand_count; k++)
        if (list->operands[k].prec > widest) widest = list->operands[k].prec;
    const double nanoseconds = fpi_pass_cost(list).total * (double)(selection->end_pass - selection->first_pass);
    const bool huge = widest > GROUP_BITS_MAX;
    if (!list->plain || huge) return run_team(list, selection, nanoseconds, huge);

    struct place places[MAX_OPERANDS];
    struct job job = {list, *selection, places, &(struct twin){0}, fpi_stop_flag()};
    prepare(&job);
    fpi_thread.flags |= fpi_parallel(selection->count, nanoseconds, run_share, &job);
    return FPA_OK;
}

fpa_status_t fpi_cpu_run(const struct op_list *list, uint64_t passes)
{
    return fpi_cpu_run_selection(list, &(struct selection){.count = fpi_size(&list->shape), .end_pass = passes});
}
