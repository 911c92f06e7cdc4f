/* Wall-clock timing of work that may be queued on a device. */
#ifndef BENCH_TIMING_H
#define BENCH_TIMING_H

#include <stdbool.h>

double now(void);

/* Sorts the samples. */
double median(double *samples, int count);

/* The median of what `timed` returns in up to three calls. It is for long runs that make their own inputs, so no
 * further one starts after half a second. */
double median_of_runs(double (*timed)(void *context), void *context);

struct job {
    void (*run)(const void *context); /* starts the work once; fpa_sync waits for it */
    const void *context;
    double seconds; /* set by time_jobs: the time of one run */
};

/* The seconds that a run takes, in a batch of `runs` that is queued between two waits. */
double time_batch(const struct job *job, int runs);

/* Warms each job up, and takes the median of its batches until it has used about `budget` seconds, in at least three
 * batches. The jobs take turns, so that a drift in the machine's speed touches all alike. */
enum { MAX_JOBS = 2 };
void time_jobs(struct job *jobs, int count, double budget);

/* The seconds of a job that is warm, or needs no warming. One that outlasts the budget is run only once or twice. */
double time_job(struct job job, double budget);

/* The same after one run that is not counted, since it may compile. */
double warm_and_time(struct job job, double budget);

#endif
