/* One function on ordinary arguments: timed in the library and in MPFR, and checked. */
#ifndef BENCH_FUNCTION_TRIAL_H
#define BENCH_FUNCTION_TRIAL_H

#include "functions/function_operations.h"
#include "harness/data.h"

enum { DISTINCT_ARGUMENTS = 1 << 16 };

/* The arrays of one precision and length, which functions share. Arguments are made at their first use. */
struct function_data {
    fpa_prec_t bits;
    size_t count;
    struct values arguments[DOMAINS];
    fpa_t results[MOST_RESULTS];
};

void function_data_init(struct function_data *data, fpa_prec_t bits, size_t count);
void function_data_clear(struct function_data *data);

/* The values of argument k. A unary function has its one twice. */
const struct values *function_argument(const struct timed_function *f, struct function_data *data, int k);

struct function_outcome {
    double seconds;        /* of a call */
    uint64_t left_to_host; /* by a call */
    bool right;            /* a sample is; the first difference is described on stderr */
};

/* Each of these takes about `budget` seconds. The second gives elements a second, on all cores. */
struct function_outcome time_function(const struct timed_function *f, struct function_data *data, double budget);
double mpfr_function_rate(const struct timed_function *f, struct function_data *data, double budget);

/* This thread's calls a second, with successive indices from a start of its own. All threads of a parallel region must
 * call it. */
double thread_rate(void (*call)(void *context, size_t i), void *context, double budget);

#endif
