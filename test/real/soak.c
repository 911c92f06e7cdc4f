/* Compares as many results of the hard families with MPFR and GMP as FPA_TEST_SOAK says, over all the shards, in the
 * layouts that the library chooses, or with the method that FPA_METHOD forces. A case of floats is run in each mode,
 * and one of integers once. './run soak' runs a long one. */
#include <stdlib.h>

#include "harness/integer/integer_trial.h"
#include "harness/random.h"
#include "harness/real/plan.h"
#include "harness/real/trial.h"
#include "harness/values.h"

/* A width's share of the results is in inverse proportion to it. */
static const long widths[] = {128, 256, 512, 1024, 2048, 4096};
static const char *const integer_calls[] = {"add", "mul", "sqr", "divrem:11", "sqrtrem:11"};

/* A result for integers takes the host several times as long, so their calls get smaller shares. */
static const double integer_share = 0.25;

enum { DEFAULT_RESULTS = 200000, BATCH_BITS = 1 << 23, LEAST_CALLS = 500 };

static void soak_floats(const struct operation *operation, struct layout layout, uint64_t end)
{
    start_job(operation, layout, 0);
    for (int round = 0; results_compared < end; round++) {
        const size_t count = (size_t)smaller((long)(end - results_compared) / MODES + 1, BATCH_BITS / layout.width);
        struct batch batch =
            mixed_batch(operation, layout, random_shape(operation, layout, round % SHAPE_KINDS), count);
        for (int mode = 0; mode < MODES; mode++) run_trial(&batch, (struct trial){.mode = modes[mode]});
        free_batch(&batch);
    }
}

static void soak_integers(const char *call, struct layout layout, uint64_t end)
{
    struct integer_job job;
    nth_integer_job(&job, 0, &(struct integer_kernels){layout, 1, call}, 1, 1);
    /* Processes take turns on a card, so a call costs milliseconds however short it is. */
    job.cases = (size_t)smaller(1 + (long)(end - results_compared) / LEAST_CALLS, BATCH_BITS / layout.width);
    const uint64_t seed = settings.seed;
    for (; results_compared < end; settings.seed += UINT64_C(1) << 32) run_integer_job(&job, 0);
    settings.seed = seed;
}

START_TEST(every_result_agrees)
{
    const char *setting = getenv("FPA_TEST_SOAK");
    const double wanted = setting ? strtod(setting, NULL) : DEFAULT_RESULTS;
    EXPECT(wanted >= 1 && wanted < 1e18, "FPA_TEST_SOAK is no count of results");
    const size_t calls = operation_count + LENGTH(integer_calls);
    const double shares = (double)operation_count + integer_share * (double)(calls - operation_count);
    double weight = 0;
    for (size_t w = 0; w < LENGTH(widths); w++) weight += shares / (double)widths[w];

    for (size_t job = 0; job < calls * LENGTH(widths); job++) {
        if (!in_shard(job)) continue;
        const struct layout layout = {0, widths[job / calls], method_of_environment()};
        const bool floats = job % calls < operation_count;
        const double share = (floats ? 1 : integer_share) / (double)layout.width / weight;
        const uint64_t end = results_compared + 1 + (uint64_t)(wanted * share);
        if (floats)
            soak_floats(&operations[job % calls], layout, end);
        else
            soak_integers(integer_calls[job % calls - operation_count], layout, end);
    }
    (void)printf("compared %llu results\n", (unsigned long long)results_compared);
    (void)fflush(stdout);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, every_result_agrees);
}
