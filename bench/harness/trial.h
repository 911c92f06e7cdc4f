/* One operation on one set of data: as a job for the library, as a job for MPFR, and checked. */
#ifndef BENCH_TRIAL_H
#define BENCH_TRIAL_H

#include "harness/data.h"
#include "harness/timing.h"

struct trial {
    const struct timed_op *op;
    const struct rounding *mode;
    struct data *data;
    const struct values *sources[MOST_SOURCES];
    fpa_ptr product;   /* null unless the operation is unfused */
    size_t mpfr_count; /* the values that MPFR's job computes: the whole pool, unless the caller lowers it */
};

struct trial make_trial(const struct timed_op *op, const struct rounding *mode, struct data *data);

struct job library_job(const struct trial *trial);
struct job mpfr_job(const struct trial *trial);

/* What one call of the library reads and writes. */
double bytes_moved(const struct trial *trial);

/* Spoils a sample of the results, so that those of an earlier call cannot pass for the next one's. */
void spoil_sample(const struct trial *trial);

/* Compares that sample with MPFR, and describes the first difference on stderr. */
bool sample_is_right(const struct trial *trial);

#endif
