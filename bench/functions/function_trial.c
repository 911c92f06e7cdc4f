#include "functions/function_trial.h"

#include <errno.h>
#include <omp.h>
#include <stdlib.h>

#include "harness/fail.h"
#include "harness/timing.h"

enum { SAMPLE_SIZE = 32, LONGEST_BATCH = 64 };

static const struct {
    int least, most; /* exponents */
    bool has_negatives;
} ranges[DOMAINS] = {
    [SIGNED] = {-6, 7, true},     [OTHER_SIGNED] = {-6, 7, true}, [POSITIVE] = {-6, 7, false},
    [WITHIN_ONE] = {-6, 0, true}, [OVER_ONE] = {1, 7, false},     [UP_TO_HALF] = {-6, -1, false},
};

static void draw_pool(struct values *values, enum domain domain, fpa_prec_t bits)
{
    const int exponents = ranges[domain].most - ranges[domain].least + 1;
    gmp_randstate_t state;
    gmp_randinit_default(state);
    gmp_randseed_ui(state, scramble(domain));
    values->pool = make_pool(values->distinct, bits);
    for (size_t i = 0; i < values->distinct; i++) {
        mpfr_ptr x = values->pool[i];
        mpfr_urandom(x, state, MPFR_RNDU);
        mpfr_set_exp(x, ranges[domain].least + (long)gmp_urandomm_ui(state, (unsigned long)exponents));
        if (ranges[domain].has_negatives && gmp_urandomb_ui(state, 1)) mpfr_neg(x, x, MPFR_RNDN);
    }
    gmp_randclear(state);
}

/* Copies the pool into the array once, and repeats it there. */
static void fill_array(struct values *values, size_t count, fpa_prec_t bits)
{
    require(fpa_init(values->array, count, bits));
    for (size_t filled = 0, length = values->distinct; filled < count; filled += length) {
        if (filled > 0) length = filled < count - filled ? filled : count - filled;
        fpa_t from, to;
        require(fpa_init_view(from, values->array, 0, length, 1));
        require(fpa_init_view(to, values->array, filled, length, 1));
        require(filled > 0 ? fpa_set(to, from, FPA_RNDN) : fpa_set_mpfr(to, values->pool, FPA_RNDN));
        fpa_clear(from);
        fpa_clear(to);
    }
}

void function_data_init(struct function_data *data, fpa_prec_t bits, size_t count)
{
    *data = (struct function_data){.bits = bits, .count = count};
    for (int k = 0; k < MOST_RESULTS; k++) require(fpa_init(data->results[k], count, bits));
}

void function_data_clear(struct function_data *data)
{
    for (int k = 0; k < MOST_RESULTS; k++) fpa_clear(data->results[k]);
    for (int domain = 0; domain < DOMAINS; domain++) {
        fpa_clear(data->arguments[domain].array);
        free(data->arguments[domain].pool);
    }
}

const struct values *function_argument(const struct timed_function *f, struct function_data *data, int k)
{
    const enum domain domain = f->domains[f->domains[k] == NO_ARGUMENT ? 0 : k];
    struct values *values = &data->arguments[domain];
    if (values->pool) return values;
    values->distinct = data->count < DISTINCT_ARGUMENTS ? data->count : DISTINCT_ARGUMENTS;
    draw_pool(values, domain, data->bits);
    fill_array(values, data->count, data->bits);
    return values;
}

struct trial {
    const struct timed_function *f;
    struct function_data *data;
    const struct values *arguments[MOST_ARGUMENTS];
};

static struct trial make_trial(const struct timed_function *f, struct function_data *data)
{
    struct trial trial = {.f = f, .data = data};
    for (int k = 0; k < MOST_ARGUMENTS; k++) trial.arguments[k] = function_argument(f, data, k);
    return trial;
}

static void run_library(const void *context)
{
    const struct trial *trial = context;
    call_function(trial->f, trial->data->results,
                  (fpa_srcptr[]){trial->arguments[0]->array, trial->arguments[1]->array});
}

static mpfr_srcptr argument(const struct trial *trial, int k, size_t i)
{
    return trial->arguments[k]->pool[i % trial->arguments[k]->distinct];
}

static void run_mpfr(const struct trial *trial, mpfr_t results[], size_t i)
{
    call_mpfr_function(trial->f, results, (mpfr_srcptr[]){argument(trial, 0, i), argument(trial, 1, i)});
}

/* So that the results of an earlier call cannot pass for the next one's. */
static void spoil_sample(const struct trial *trial)
{
    MPFR_DECL_INIT(nan, 2);
    for (size_t n = 0; n < SAMPLE_SIZE; n++)
        for (int k = 0; k <= trial->f->paired; k++)
            require(fpa_set_at(trial->data->results[k], sample_position(n, trial->data->count), nan, FPA_RNDN));
}

static bool result_is_right(const struct trial *trial, int k, size_t i, mpfr_srcptr expected, mpfr_ptr got)
{
    require(fpa_get_at(got, trial->data->results[k], i, FPA_RNDN));
    if (identical(got, expected)) return true;

    fprintf(stderr, "%s: result %d of %s at %ld bits is wrong at element %zu\n", program_invocation_short_name, k,
            trial->f->name, trial->data->bits, i);
    for (int j = 0; j < MOST_ARGUMENTS && trial->f->domains[j] != NO_ARGUMENT; j++)
        mpfr_fprintf(stderr, "  source %d  %.32Ra\n", j, argument(trial, j, i));
    mpfr_fprintf(stderr, "  expected  %.32Ra\n  got       %.32Ra\n", expected, got);
    mpfr_sub(got, got, expected, MPFR_RNDN);
    mpfr_fprintf(stderr, "  error     %.8Ra\n", got);
    return false;
}

static bool sample_is_right(const struct trial *trial)
{
    mpfr_t *numbers = make_pool(MOST_RESULTS + 1, trial->data->bits);
    bool right = true;
    for (size_t n = 0; right && n < SAMPLE_SIZE; n++) {
        const size_t i = sample_position(n, trial->data->count);
        run_mpfr(trial, numbers, i);
        for (int k = 0; k <= trial->f->paired; k++)
            right &= result_is_right(trial, k, i, numbers[k], numbers[MOST_RESULTS]);
    }
    free(numbers);
    return right;
}

struct function_outcome time_function(const struct timed_function *f, struct function_data *data, double budget)
{
    const struct trial trial = make_trial(f, data);
    spoil_sample(&trial);
    const uint64_t before = fpa_left_to_host();
    run_library(&trial);
    struct function_outcome outcome = {.left_to_host = fpa_left_to_host() - before};
    outcome.seconds = time_job((struct job){.run = run_library, .context = &trial}, budget);
    outcome.right = sample_is_right(&trial);
    return outcome;
}

double thread_rate(void (*call)(void *context, size_t i), void *context, double budget)
{
    const size_t first = scramble((uint64_t)omp_get_thread_num()) % DISTINCT_ARGUMENTS;
    call(context, first); /* which computes this thread's constants */
#pragma omp barrier
    const double start = now();
    size_t done = 0;
    do {
        const size_t end = done + 1 + (done < LONGEST_BATCH ? done : LONGEST_BATCH);
        for (; done < end; done++) call(context, first + done);
    } while (now() < start + budget);
    return (double)done / (now() - start);
}

struct mpfr_calls {
    const struct trial *trial;
    mpfr_t results[MOST_RESULTS];
};

static void run_mpfr_call(void *context, size_t i)
{
    struct mpfr_calls *calls = context;
    run_mpfr(calls->trial, calls->results, i);
}

double mpfr_function_rate(const struct timed_function *f, struct function_data *data, double budget)
{
    const struct trial trial = make_trial(f, data);
    double rate = 0;
#pragma omp parallel reduction(+ : rate)
    {
        struct mpfr_calls calls = {.trial = &trial};
        for (int k = 0; k < MOST_RESULTS; k++) mpfr_init2(calls.results[k], data->bits);
        rate += thread_rate(run_mpfr_call, &calls, budget);
        for (int k = 0; k < MOST_RESULTS; k++) mpfr_clear(calls.results[k]);
    }
    return rate;
}
