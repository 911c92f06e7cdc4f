#include "harness/timing.h"

#include <math.h>
#include <stdlib.h>
#include <time.h>

#include "harness/fail.h"

enum { LEAST_BATCHES = 3, MOST_BATCHES = 31 };

/* Long enough that the wait at its end, some 10 microseconds, does not show. */
static const double batch_seconds = 5e-3;

/* A run this long is timed once: what a first one costs more does not show in it. */
static const double long_seconds = 0.2;

double now(void)
{
    struct timespec time;
    clock_gettime(CLOCK_MONOTONIC, &time);
    return (double)time.tv_sec + 1e-9 * (double)time.tv_nsec;
}

static int compare(const void *a, const void *b)
{
    const double x = *(const double *)a;
    const double y = *(const double *)b;
    return (x > y) - (x < y);
}

double median(double *samples, int count)
{
    qsort(samples, (size_t)count, sizeof *samples, compare);
    return (samples[(count - 1) / 2] + samples[count / 2]) / 2;
}

double median_of_runs(double (*timed)(void *context), void *context)
{
    enum { MOST_RUNS = 3 };
    double samples[MOST_RUNS];
    int runs = 0;
    const double end = now() + 0.5;
    do samples[runs++] = timed(context);
    while (runs < MOST_RUNS && now() < end);
    return median(samples, runs);
}

double time_batch(const struct job *job, int runs)
{
    require(fpa_sync());
    const double start = now();
    for (int i = 0; i < runs; i++) job->run(job->context);
    require(fpa_sync());
    return (now() - start) / runs;
}

void time_jobs(struct job *jobs, int count, double budget)
{
    int runs[MAX_JOBS];
    for (int j = 0; j < count; j++) {
        /* The first run may compile a kernel or touch new pages, so a second one sizes the batch. */
        time_batch(&jobs[j], 1);
        runs[j] = (int)ceil(batch_seconds / fmax(time_batch(&jobs[j], 1), 1e-7));
    }

    double samples[MAX_JOBS][MOST_BATCHES];
    const double end = now() + budget * count;
    int batches = 0;
    for (; batches < MOST_BATCHES && (batches < LEAST_BATCHES || now() < end); batches++)
        for (int j = 0; j < count; j++) samples[j][batches] = time_batch(&jobs[j], runs[j]);
    for (int j = 0; j < count; j++) jobs[j].seconds = median(samples[j], batches);
}

double time_job(struct job job, double budget)
{
    const double first = time_batch(&job, 1);
    if (first > long_seconds) return first;
    if (first > budget) return fmin(first, time_batch(&job, 1));
    time_jobs(&job, 1, budget);
    return job.seconds;
}

double warm_and_time(struct job job, double budget)
{
    time_batch(&job, 1);
    return time_job(job, budget);
}
