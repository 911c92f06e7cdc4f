#include "harness/trial.h"

#include <errno.h>

#include "harness/fail.h"

enum { SAMPLE_SIZE = 64 };

struct trial make_trial(const struct timed_op *op, const struct rounding *mode, struct data *data)
{
    struct trial trial = {.op = op, .mode = mode, .data = data, .mpfr_count = data->distinct};
    for (int k = 0; k < op->sources; k++) trial.sources[k] = data_source(data, op->roles[k]);
    if (op->unfused) trial.product = data_product(data);
    return trial;
}

static void run_library(const void *context)
{
    const struct trial *trial = context;
    fpa_srcptr arrays[MOST_SOURCES] = {NULL};
    for (int k = 0; k < trial->op->sources; k++) arrays[k] = trial->sources[k]->array;
    require(call_library(trial->op, trial->data->result.array, trial->product, arrays, trial->mode->rnd));
}

static void run_mpfr(const void *context)
{
    const struct trial *trial = context;
    mpfr_t *pools[MOST_SOURCES] = {NULL};
    size_t steps[MOST_SOURCES] = {0};
    for (int k = 0; k < trial->op->sources; k++) {
        pools[k] = trial->sources[k]->pool;
        steps[k] = trial->sources[k]->distinct > 1;
    }
    loop_mpfr(trial->op, trial->data->result.pool, pools, steps, trial->mpfr_count, trial->mode->rnd);
}

struct job library_job(const struct trial *trial)
{
    return (struct job){.run = run_library, .context = trial};
}

struct job mpfr_job(const struct trial *trial)
{
    return (struct job){.run = run_mpfr, .context = trial};
}

double bytes_moved(const struct trial *trial)
{
    size_t elements = trial->data->count;
    for (int k = 0; k < trial->op->sources; k++) elements += fpa_count(trial->sources[k]->array);
    const size_t product_bytes = trial->product ? trial->data->count * element_bytes(2 * trial->data->bits) : 0;
    return (double)elements * (double)element_bytes(trial->data->bits) + 2 * (double)product_bytes;
}

void spoil_sample(const struct trial *trial)
{
    mpfr_t nan;
    mpfr_init2(nan, trial->data->bits);
    for (size_t n = 0; n < SAMPLE_SIZE; n++)
        require(fpa_set_at(trial->data->result.array, sample_position(n, trial->data->count), nan, FPA_RNDN));
    mpfr_clear(nan);
}

static bool element_is_right(const struct trial *trial, size_t i, mpfr_ptr got, mpfr_ptr expected)
{
    const int count = trial->op->sources;
    mpfr_srcptr values[MOST_SOURCES] = {NULL};
    for (int k = 0; k < count; k++) values[k] = trial->sources[k]->pool[i % trial->sources[k]->distinct];
    call_mpfr(trial->op, expected, values, trial->mode->rnd);
    require(fpa_get_at(got, trial->data->result.array, i, FPA_RNDN));
    if (identical(got, expected)) return true;

    fprintf(stderr, "%s: %s at %ld bits in mode %s is wrong at element %zu\n", program_invocation_short_name,
            trial->op->name, trial->data->bits, trial->mode->name, i);
    /* The leading digits are enough to tell a wrong rounding from a wrong number, and the data can be made again. */
    for (int k = 0; k < count; k++) mpfr_fprintf(stderr, "  source %d  %.32Ra\n", k, values[k]);
    mpfr_fprintf(stderr, "  expected  %.32Ra\n  got       %.32Ra\n", expected, got);
    mpfr_sub(got, got, expected, MPFR_RNDN);
    mpfr_fprintf(stderr, "  error     %.8Ra\n", got);
    return false;
}

bool sample_is_right(const struct trial *trial)
{
    mpfr_t got, expected;
    mpfr_init2(got, trial->data->bits);
    mpfr_init2(expected, trial->data->bits);
    bool right = true;
    for (size_t n = 0; right && n < SAMPLE_SIZE; n++)
        right = element_is_right(trial, sample_position(n, trial->data->count), got, expected);
    mpfr_clear(got);
    mpfr_clear(expected);
    return right;
}
