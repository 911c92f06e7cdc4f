/* Random recordings against the same plain calls: bits, ternary values and flags.
 *
 * The plain calls run beforehand, in a process on the CPU back end. On a GPU each would be a kernel to compile. */
#include <stdlib.h>

#include "harness/cpu_child.h"
#include "harness/loop/script.h"
#include "harness/random.h"

/* With more than one shard, the first is this one's alone. */
static const struct script_plan longest = {STRAIGHT, 200, 128, 0, ANY_METHOD};

enum { THIRD = 0 }; /* stands for a third of all the calls, rounded up */

// clang-format off
static const struct script_plan plans[] = {
    /* Three straight scripts in a row hold every call. */
    {STRAIGHT, THIRD, 160, 1, BY_EXACT}, {STRAIGHT, THIRD, 192, 1, BY_TRUNCATED}, {STRAIGHT, THIRD, 64, 0, ANY_METHOD},
    {STRAIGHT, THIRD, 512, 4, BY_EXACT}, {STRAIGHT, THIRD, 500, 4, BY_EXACT}, {STRAIGHT, THIRD, 1024, 4, BY_EXACT},
    {NESTED, 14, 128, 1, BY_EXACT}, {NESTED, 14, 192, 0, ANY_METHOD}, {NESTED, 12, 512, 4, BY_EXACT},
    {NESTED, 8, 4096, 32, BY_EXACT},
    {PRODUCTS, 6, 384, 1, BY_TRUNCATED}, {PRODUCTS, 6, 2048, 4, BY_TENSOR}, {PRODUCTS, 6, 8192, 32, BY_TENSOR},
    {MANY_ARRAYS, 110, 96, 0, ANY_METHOD},
    {STRAIGHT, THIRD, 4096, 32, BY_EXACT}, {STRAIGHT, THIRD, 4000, 32, BY_TENSOR}, {STRAIGHT, THIRD, 3000, 32, BY_EXACT},
    {NESTED, 20, 160, 1, BY_TRUNCATED}, {NESTED, 20, 256, 0, ANY_METHOD}, {NESTED, 20, 53, 0, ANY_METHOD},
    {NESTED, 12, 2048, 4, BY_TENSOR}, {NESTED, 12, 4096, 32, BY_TENSOR}, {NESTED, 16, 256, 2, BY_EXACT},
    {PRODUCTS, 6, 1100, 0, ANY_METHOD}, {PRODUCTS, 6, 20000, 0, ANY_METHOD}, {PRODUCTS, 6, FPA_PREC_MAX, 0, ANY_METHOD},
    /* Every call in two limbs. */
    {STRAIGHT, THIRD, 64, 1, BY_TRUNCATED}, {STRAIGHT, THIRD, 64, 1, BY_TRUNCATED}, {STRAIGHT, THIRD, 53, 1, BY_TRUNCATED},
    {PRODUCTS, 6, 64, 1, BY_EXACT},
};
// clang-format on
enum { LEAST_PLANS = 7, CPU_TURNS = 6, MOST_JOBS = 1000 };

static FILE *expected[MOST_JOBS];

static size_t job_count(void)
{
    if (settings.effort == 0) return 1 + LEAST_PLANS;
    const size_t count = 1 + LENGTH(plans) * (on_gpu() ? (settings.effort + 1) / 2 : CPU_TURNS * settings.effort);
    return count < MOST_JOBS ? count : MOST_JOBS;
}

static struct script_plan plan_of(size_t job)
{
    struct script_plan plan = job == 0 ? longest : plans[(job - 1) % LENGTH(plans)];
    if (plan.calls == THIRD) plan.calls = (script_call_count + 2) / 3;
    return plan;
}

static bool is_ours(size_t job)
{
    if (job == 0) return settings.shard == 0 && settings.effort > 0;
    if (plan_of(job).width == FPA_PREC_MAX && settings.backend == ON_EMULATOR && settings.effort < 2) return false;
    return settings.shards == 1 || 1 + job % (settings.shards - 1) == settings.shard;
}

static void run_job(size_t job, enum script_way way, FILE *results)
{
    size_t dealt = 0;
    for (size_t i = 0; i < job; i++) dealt += plan_of(i).calls;
    random_restart(job);
    struct script *script = draw_script(plan_of(job), dealt);
    run_script(script, way, results);
    free(script);
    REQUIRE(fflush(results) == 0, "the results could not be written");
}

static void predict(size_t job, FILE *results)
{
    run_job(job, plan_of(job).style == NESTED ? BY_ELEMENT : PLAIN, results);
}

static void print_steps(FILE *results)
{
    char line[512];
    rewind(results);
    while (fgets(line, sizeof line, results) && line[0] == '#') (void)fputs(line, stderr);
}

START_TEST(a_recording_matches_the_plain_calls)
{
    const size_t job = _i;
    FILE *results = tmpfile();
    REQUIRE(results, "there is no temporary file");
    force_lanes(plan_of(job).lanes);
    force_method(plan_of(job).method);
    run_job(job, RECORDED, results);

    const char *difference = first_difference(expected[job], results);
    if (difference) print_steps(results);
    EXPECT(!difference, "job %zu\n%s", job, difference);
    (void)fclose(results);
}
END_TEST

void add_tests(TCase *tests)
{
    predict_on_cpu(expected, job_count(), is_ours, predict);
    for (size_t job = 0; job < job_count(); job++)
        if (is_ours(job)) tcase_add_loop_test(tests, a_recording_matches_the_plain_calls, (int)job, (int)job + 1);
}
