/* Shares out a reduction among the threads: its entries, or if they are few and long, the terms of each. */
#include "core/parallel.h"
#include "core/thread.h"
#include "cpu/cpu.h"
#include "cpu/multimodular.h"

/* Entries differ in cost, and those over the diagonal may have none, so each thread comes back for more this often. */
enum { TURNS = 16 };

/* An entry that takes less is not worth the two teams that share its terms. */
static const double LONG_ENTRY_NANOSECONDS = 100e3;

struct job {
    struct entry model;    /* all but the positions */
    const uint8_t *states; /* if not null, entries that are DONE are left alone */
    size_t entries, run;
    atomic_size_t next;
};

static void reduce_entry(struct evaluation *e, struct entry entry, size_t index)
{
    const struct reduction *reduction = entry.reduction;
    if (reduction->lower && index % fpi_cols(&reduction->result) > index / fpi_cols(&reduction->result)) return;
    fpi_place_entry(&entry, index);
    if (reduction->kind == REDUCE_SUM || reduction->kind == REDUCE_DOT)
        fpi_sum_entry(e, &entry);
    else
        fpi_find_entry(&entry);
}

/* Takes runs of entries until none is left, if this thread stands for any workers. */
static unsigned work(void *context, size_t first_worker, size_t end_worker)
{
    struct job *job = context;
    struct evaluation e = {.options = job->model.reduction->options};
    if (first_worker == end_worker) return 0;
    for (size_t first = 0; (first = atomic_fetch_add(&job->next, job->run)) < job->entries;)
        for (size_t index = first; index < first + job->run && index < job->entries && !fpi_is_stopped(job->model.stop);
             index++)
            if (!job->states || job->states[index] != DONE) reduce_entry(&e, job->model, index);
    return e.flags;
}

void fpi_reduce_rest(const struct reduction *reduction, const uint8_t *states, size_t count)
{
    struct job job = {.model = fpi_model_entry(reduction), .states = states, .entries = fpi_count(&reduction->result)};
    const double each = fpi_entry_nanoseconds(reduction);
    job.model.shared = each > LONG_ENTRY_NANOSECONDS && count < 4 * (size_t)omp_get_max_threads();
    const size_t workers = job.model.shared ? 1 : fpi_most_workers(count);
    job.run = job.entries / (TURNS * workers) + 1;
    fpi_thread.flags |= fpi_parallel(workers, each * (double)count / (double)workers, work, &job);
}

fpa_status_t fpi_cpu_reduce(const struct reduction *reduction)
{
    fpi_reduce_rest(reduction, NULL, fpi_count(&reduction->result));
    return FPA_OK;
}
