/* Every elementary function against MPFR, on ordinary and hard arguments, and which of them reach the host. */
#include <string.h>

#include "harness/functions/functions.h"
#include "harness/real/plan.h"

enum takers { EVERY_FUNCTION, CORES, EXP_ALONE, LOG_ALONE };

/* Forced layouts have the least guard. Between them they have tables on 2, 4 and 6 digits. */
static const struct stage {
    struct layout layout;
    enum takers takers;
    unsigned emulator_cases, cases; /* in a batch; the emulator runs a stage with 0 from effort 2 */
    bool long_arrays;               /* so that a card takes the tuning table's kernel */
} stages[] = {
    {{1, LEAST_GUARD_PREC, BY_TRUNCATED}, EVERY_FUNCTION, 200, 300, false},
    {{4, 416, BY_EXACT}, CORES, 60, 200, false},
    {{4, 2464, BY_TENSOR}, CORES, 6, 40, false},
    {{1, 32, BY_EXACT}, EVERY_FUNCTION, 0, 300, false},
    {{0, 1024, ANY_METHOD}, EVERY_FUNCTION, 0, 60, false},
    {{1, 672, BY_TRUNCATED}, CORES, 0, 100, false},
    {{0, 256, ANY_METHOD}, CORES, 0, 200, true},
    {{0, 1024, ANY_METHOD}, CORES, 0, 60, true},
    {{0, 4096, ANY_METHOD}, CORES, 0, 20, true},
    {{0, 20000, ANY_METHOD}, LOG_ALONE, 0, 6, false},
    {{0, FPA_PREC_MAX, ANY_METHOD}, EXP_ALONE, 0, 3, false},
};

struct job {
    const struct function *function;
    struct layout layout;
    size_t cases, length;
};

static bool takes(const struct stage *stage, const struct function *function)
{
    if (!stage->emulator_cases && !runs_every_layout()) return false;
    if (settings.backend != ON_CUDA && stage->long_arrays) return false;
    if (settings.backend == ON_EMULATOR && stage->layout.width == FPA_PREC_MAX) return false; /* it takes minutes */
    if (stage->takers == EVERY_FUNCTION) return true;
    if (stage->takers == CORES) return function->core;
    return strcmp(function->operation.name, stage->takers == EXP_ALONE ? "exp" : "log") == 0;
}

static struct job start(size_t number)
{
    const struct stage *stage = &stages[number / function_count];
    struct job job = {&functions[number % function_count], stage->layout, stage->cases, 0};
    if (settings.backend == ON_EMULATOR) job.cases = stage->emulator_cases ? stage->emulator_cases : 1 + job.cases / 20;
    if (settings.backend == ON_CPU) job.cases = 1 + job.cases / 3;
    if (job.function->special) job.cases = 1 + job.cases / 3;
    if (job.function->guard && job.layout.lanes)
        job.layout.width += (job.layout.width > 32 ? 0 : 256) + FUNCTION_GUARD - job.function->guard;
    start_job(&job.function->operation, job.layout, stage->long_arrays);
    if (stage->long_arrays) job.length = length_for(job.layout, LANES_OF_LONG_ARRAY);
    return job;
}

/* One operand has the layout's width, so that all shapes share a kernel. */
static struct precisions draw_shape(const struct job *job, enum shape_kind kind)
{
    const struct operation *operation = &job->function->operation;
    struct precisions shape = random_shape(operation, job->layout, kind == EQUAL ? FULL_WIDTH : kind);
    if (kind == WIDE_RESULT)
        shape.result = job->layout.width;
    else
        shape.sources[operation->binary.call && random_coin()] = job->layout.width;
    return shape;
}

/* Each mode in turn. FPA_OPT_DIV0_NAN is left to function_calls.c, since the oracle would apply it to poles. */
static struct trial next_trial(const struct job *job, size_t turn)
{
    return (struct trial){.mode = modes[turn % MODES],
                          .options =
                              random_options() & ~FPA_OPT_DIV0_NAN & ~(job->function->tame ? FPA_OPT_INFINITESIMAL : 0),
                          .split = job->length || random_coin() ? WHOLE_BATCH : BY_FLAGS,
                          .length = job->length};
}

/* A random machine number is mostly so large that every power overflows or underflows. */
static void maybe_shrink_exponent(struct batch *batch)
{
    if (number_source(batch->operation) < 0 || random_below(3) == 0) return;
    const long n = random_between(batch->operation->then_si.call ? -6 : 0, 9);
    for (size_t i = 0; i < batch->count; i++) mpfr_set_si(batch->sources[1][i], n, MPFR_RNDN);
}

static void name_first_left(const struct batch *batch, struct trial trial)
{
    const int last = source_count(batch->operation) - 1;
    for (size_t i = 0; i < batch->count; i++) {
        struct batch one = *batch;
        one.count = 1;
        one.families += i;
        for (int j = 0; j <= last; j++) one.sources[j] += i;
        EXPECT(left_by_trial(&one, trial) == 0,
               "%s to %ld bits, %s, left to the host: %s\n  first source, %ld bits: %Ra\n  last source, %ld bits: %Ra",
               one.operation->name, one.shape.result, mode_name(trial.mode), one.families[0], one.shape.sources[0],
               one.sources[0][0], one.shape.sources[last], one.sources[last][0]);
    }
    fail_at(__FILE__, __LINE__, "%s leaves ordinary arguments to the host, but none alone", batch->operation->name);
}

START_TEST(ordinary_arguments_stay_on_the_device)
{
    const struct job job = start((size_t)_i);
    const struct function row = with_families(job.function, ordinary_arguments, NULL);
    for (size_t turn = 0; turn < by_effort(2, MODES); turn++) {
        struct precisions shape = draw_shape(&job, (enum shape_kind)random_below(SHAPE_KINDS));
        /* Fewer bits make powers of two of all families, and some of those are hard, such as hypot(2^70, 1). */
        for (int i = 0; i < MAX_SOURCES; i++) shape.sources[i] = larger(shape.sources[i], 24);
        struct batch batch = mixed_batch(&row.operation, job.layout, shape, job.cases);
        maybe_shrink_exponent(&batch);
        const struct trial trial = next_trial(&job, turn);
        if (left_by_trial(&batch, trial)) name_first_left(&batch, trial);
        free_batch(&batch);
    }
}
END_TEST

static void run_hard_arguments(const struct job *job)
{
    const struct function row = with_families(job->function, hard_arguments, NULL);
    const bool binary = row.operation.binary.call;
    /* In a long array, the host computes each undecided case hundreds of times. */
    for (size_t turn = 0; turn < by_effort(2, job->length ? 2 : 2 * MODES); turn++) {
        const enum shape_kind kind = (enum shape_kind)(turn % SHAPE_KINDS);
        struct batch batch = mixed_batch(&row.operation, job->layout, draw_shape(job, kind), job->cases);
        if (turn % 2) maybe_shrink_exponent(&batch);
        struct trial trial = next_trial(job, turn);
        if (kind == EQUAL) trial.in_place = binary && random_coin() ? 2 : 1;
        trial.without_ternary = turn % 7 == 6;
        run_trial(&batch, trial);
        if (binary && kind == EQUAL) {
            trial.shared = 3;
            run_trial(&batch, trial);
        } else if (turn % 4 == 3) {
            trial.scalars = binary && random_coin() ? 2 : 1;
            trial.in_place = 0;
            run_trial(&batch, trial);
        }
        free_batch(&batch);
    }
}

/* A bound on the error that is too small shows only where a run ends near the last bit that the kernel trusts. */
static void run_each_run_length(const struct job *job)
{
    const struct function row = with_families(job->function, long_run_arguments, NULL);
    const size_t limit = job->cases >= 30 ? SIZE_MAX : 2 * job->cases;
    uint64_t left = 0;
    for (size_t turn = 0; turn < by_effort(1, job->cases >= 100 ? MODES : 2); turn++) {
        const struct precisions shape = equal_shape(job->layout.width);
        struct batch batch = family_batch(&row.operation, long_run_arguments, job->layout, shape, limit);
        maybe_shrink_exponent(&batch);
        left += left_by_trial(&batch, next_trial(job, turn));
        free_batch(&batch);
    }
    /* Only these runs are sure to pass the working width. */
    if (on_gpu() && row.defers && job->layout.lanes && job->layout.width >= LEAST_GUARD_PREC && limit == SIZE_MAX)
        EXPECT(left > 0, "%s decided runs that are longer than its working width", row.operation.name);
}

static void run_landmarks(const struct job *job)
{
    struct batch batch = landmark_batch(&job->function->operation, job->layout.width);
    for (int k = 0; k < source_count(batch.operation); k++)
        for (size_t i = 0; i < batch.count; i++) keep_affordable(job->function, batch.sources[k][i]);
    /* The oracle would take NaN^(1/inf) for NaN^0, so function_calls.c has that. */
    for (size_t i = 0; batch.operation->binary.call == fpa_pow && i < batch.count; i++)
        if (mpfr_nan_p(batch.sources[0][i]) && is_tiny(batch.sources[1][i])) mpfr_set_zero(batch.sources[1][i], 1);
    const bool with_number = number_source(batch.operation) >= 0;
    for (size_t turn = 0; turn < (with_number ? 13U : MODES); turn++) {
        for (size_t i = 0; with_number && i < batch.count; i++)
            set_notable_number(batch.sources[1][i], number_type_of(batch.operation), turn);
        struct trial trial = next_trial(job, turn);
        trial.split = BY_FLAGS;
        run_trial(&batch, trial);
    }
    free_batch(&batch);
}

START_TEST(hard_arguments_round_as_in_mpfr)
{
    const struct job job = start((size_t)_i);
    run_hard_arguments(&job);
    if (!job.length) run_each_run_length(&job);
    if (job.layout.lanes == 1) run_landmarks(&job);
}
END_TEST

/* Rows that share a kernel share a shard. */
static bool shares_kernel_with_previous(const struct function *function)
{
    const char *name = function->operation.name;
    return strstr(name, ", c") || strcmp(name, "pow_si") == 0 || strcmp(name, "sub_q") == 0 ||
           strcmp(name, "div_q") == 0;
}

void add_tests(TCase *tests)
{
    size_t kernel = 0;
    for (int job = 0; job < (int)(LENGTH(stages) * function_count); job++) {
        const struct function *function = &functions[(size_t)job % function_count];
        if (!takes(&stages[(size_t)job / function_count], function)) continue;
        kernel += !shares_kernel_with_previous(function);
        if (!in_shard(kernel)) continue;
        tcase_add_loop_test(tests, ordinary_arguments_stay_on_the_device, job, job + 1);
        tcase_add_loop_test(tests, hard_arguments_round_as_in_mpfr, job, job + 1);
    }
}
