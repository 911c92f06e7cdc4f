/* What belongs to a thread, what belongs to the caller, and what does not survive a fork. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/real/plan.h"

enum { THREADS = 4, COUNT = 100, PREC = 128 };

START_TEST(flags_are_sticky_until_cleared)
{
    fpa_t x, zero;
    CALL(fpa_init(x, COUNT, PREC));
    CALL(fpa_init(zero, 1, PREC));
    CALL(fpa_fill_ui(zero, 0, FPA_RNDN));
    unsigned flags = 1;
    CALL(fpa_get_flags(&flags));
    EXPECT(flags == 0, "exact calls raised the flags %#x", flags);

    CALL(fpa_fill_str(x, "0.1", 10, FPA_RNDN));
    CALL(fpa_div(x, x, zero, FPA_RNDN));
    CALL(fpa_add(x, zero, zero, FPA_RNDN));
    CALL(fpa_sync());
    for (int i = 0; i < 2; i++) {
        CALL(fpa_get_flags(&flags));
        EXPECT(flags == (FPA_FLAG_INEXACT | FPA_FLAG_DIVBY0), "the flags are %#x", flags);
    }

    /* Clearing comes after work that is still pending, and so may clearing its arrays. */
    CALL(fpa_div(x, x, zero, FPA_RNDN));
    fpa_clear(x);
    fpa_clear(zero);
    CALL(fpa_clear_flags());
    flags = take_flags();
    EXPECT(flags == 0, "the flags %#x were left", flags);
}
END_TEST

/* Check's assertions are for the main thread, so a worker only keeps what it saw. */
static const struct task {
    const char *dividend, *divisor;
    unsigned options;
    unsigned flags;
    int32_t class;
} tasks[THREADS] = {
    {"1", "0", 0, FPA_FLAG_DIVBY0, FPA_CLASS_POS_INF},
    {"1", "0", FPA_OPT_DIV0_NAN, FPA_FLAG_DIVBY0 | FPA_FLAG_NAN, FPA_CLASS_NAN},
    {"-0x1p-1000000000", "0x1p1000000000", FPA_OPT_MPFR_UNDERFLOW, FPA_FLAG_UNDERFLOW | FPA_FLAG_INEXACT,
     FPA_CLASS_NEG_ZERO},
    {"-6", "3", 0, 0, FPA_CLASS_NEG},
};

struct worker {
    pthread_t thread;
    pthread_barrier_t *barrier;
    int number;
    const char *fault; /* the first */
};

static void note(struct worker *worker, bool holds, const char *fault)
{
    if (!holds && !worker->fault) worker->fault = fault;
}

static void divide(struct worker *worker)
{
    const struct task *task = &tasks[worker->number];
    fpa_t a, b;
    int32_t classes[COUNT] = {0};
    unsigned flags = 0;
    note(worker, fpa_init(a, COUNT, PREC) == FPA_OK, "fpa_init failed");
    note(worker, fpa_init(b, 1, PREC) == FPA_OK, "fpa_init failed");
    note(worker,
         !fpa_clear_flags() && !fpa_fill_str(a, task->dividend, 0, FPA_RNDN) &&
             !fpa_fill_str(b, task->divisor, 0, FPA_RNDN) && !fpa_div(a, a, b, FPA_RNDN),
         "a good call failed");
    char expected_error[16];
    (void)snprintf(expected_error, sizeof expected_error, "%d", 1000 + worker->number);
    note(worker, fpa_set_device(1000 + worker->number) == FPA_EINVAL, "a bad call did not fail");

    pthread_barrier_wait(worker->barrier);
    note(worker, !fpa_get_flags(&flags) && flags == task->flags, "the flags are not its own");
    note(worker, fpa_get_options() == task->options, "the options are not its own");
    note(worker, strstr(fpa_last_error(), expected_error), "the last error is not its own");
    note(worker, fpa_classify(classes, a) == FPA_OK, "fpa_classify failed");
    for (int i = 0; i < COUNT; i++) note(worker, classes[i] == task->class, "a quotient is wrong");
    fpa_clear(a);
    fpa_clear(b);
}

static void *work(void *argument)
{
    struct worker *worker = argument;
    unsigned flags = 1;
    note(worker, !fpa_get_flags(&flags) && !flags && !fpa_get_options() && !*fpa_last_error() && !fpa_get_stream(),
         "it did not start afresh");
    note(worker, fpa_set_options(tasks[worker->number].options) == FPA_OK, "fpa_set_options failed");
    for (size_t round = 0; round < by_effort(2, 20); round++) divide(worker);
    return NULL;
}

/* The threads also race to load the same kernels. The second generation must inherit nothing from the first. */
START_TEST(threads_keep_their_own_state)
{
    CALL(fpa_set_options(FPA_OPT_MPFR_UNDERFLOW | FPA_OPT_DIV0_NAN));
    EXPECT(fpa_set_device(-7) == FPA_EINVAL, "a bad call did not fail");
    pthread_barrier_t barrier;
    pthread_barrier_init(&barrier, NULL, THREADS);
    for (int generation = 0; generation < 2; generation++) {
        struct worker workers[THREADS];
        for (int i = 0; i < THREADS; i++) {
            workers[i] = (struct worker){.barrier = &barrier, .number = i};
            EXPECT(pthread_create(&workers[i].thread, NULL, work, &workers[i]) == 0, "no thread");
        }
        for (int i = 0; i < THREADS; i++) pthread_join(workers[i].thread, NULL);
        for (int i = 0; i < THREADS; i++) EXPECT(!workers[i].fault, "thread %d: %s", i, workers[i].fault);
    }
    pthread_barrier_destroy(&barrier);
    EXPECT(take_flags() == 0 && fpa_get_options() == (FPA_OPT_MPFR_UNDERFLOW | FPA_OPT_DIV0_NAN) &&
               strstr(fpa_last_error(), "-7"),
           "other threads changed the main thread's state");
}
END_TEST

static void *double_array(void *x)
{
    return fpa_add(x, x, x, FPA_RNDN) == FPA_OK ? x : NULL;
}

START_TEST(calls_of_different_threads_keep_their_order)
{
    fpa_t x;
    CALL(fpa_init(x, COUNT, PREC));
    CALL(fpa_fill_ui(x, 1, FPA_RNDN));
    for (int i = 0; i < 5; i++) {
        pthread_t thread;
        void *result = NULL;
        EXPECT(pthread_create(&thread, NULL, double_array, x) == 0, "no thread");
        pthread_join(thread, &result);
        EXPECT(result, "another thread could not use the array");
        CALL(fpa_add(x, x, x, FPA_RNDN));
    }
    double reals[COUNT];
    CALL(fpa_get_d(reals, x, FPA_RNDN));
    for (int i = 0; i < COUNT; i++) EXPECT(reals[i] == 1024, "ten doublings of 1 gave %g", reals[i]);
    fpa_clear(x);
}
END_TEST

static struct caller {
    mpfr_exp_t emin, emax;
    mpfr_flags_t flags;
} caller;

#define AS_CALLER(call) (enter_caller(), CALL_IN_RANGE(call), leave_caller(#call))

static void enter_caller(void)
{
    mpfr_set_emin(caller.emin);
    mpfr_set_emax(caller.emax);
    mpfr_flags_restore(caller.flags, MPFR_FLAGS_ALL);
}

static void leave_caller(const char *call)
{
    EXPECT(mpfr_get_emin() == caller.emin && mpfr_get_emax() == caller.emax && mpfr_flags_save() == caller.flags,
           "%s changed MPFR's range [%ld, %ld] or its flags %#x", call, caller.emin, caller.emax, caller.flags);
    use_widest_range();
}

/* The values leave a narrow range, and reach the ends of the default one inside a wide range. */
static void try_as_caller(size_t count)
{
    fpa_t x, y;
    mpfr_t *values = new_values(count, 20);
    double *reals = allocate(count, sizeof *reals);
    int32_t *classes = allocate(count, sizeof *classes);
    AS_CALLER(fpa_init(x, count, PREC));
    AS_CALLER(fpa_init(y, count, 10));
    AS_CALLER(fpa_fill_str(x, "1e300", 10, FPA_RNDNA));
    AS_CALLER(fpa_fill_d(y, 0x1p-1000, FPA_RNDN));
    AS_CALLER(fpa_mul(y, x, y, FPA_RNDNA));
    AS_CALLER(fpa_get_d(reals, y, FPA_RNDN));
    for (size_t i = 0; i < count; i++) EXPECT(reals[i] == 0x1.7e8p-4, "10^300 / 2^1000 is %a in 10 bits", reals[i]);
    AS_CALLER(fpa_set_d(y, reals, FPA_RNDNA));
    AS_CALLER(fpa_get_mpfr(values, x, FPA_RNDNA));
    AS_CALLER(fpa_set_mpfr(y, values, FPA_RNDNA));
    AS_CALLER(fpa_get_at(values[0], x, 0, FPA_RNDZ));
    AS_CALLER(fpa_set_at(y, 0, values[0], FPA_RNDN));
    AS_CALLER(fpa_fill_mpfr(y, values[0], FPA_RNDN));

    AS_CALLER(fpa_fill_str(x, "0x1p1000000000", 0, FPA_RNDN));
    AS_CALLER(fpa_fill_str(y, "0x1p-1000000000", 0, FPA_RNDN));
    AS_CALLER(fpa_div(y, y, x, FPA_RNDN));
    AS_CALLER(fpa_mul(x, x, x, FPA_RNDN));
    AS_CALLER(fpa_classify(classes, x));
    for (size_t i = 0; i < count; i++) EXPECT(classes[i] == FPA_CLASS_POS_INF, "an overflow has class %d", classes[i]);
    AS_CALLER(fpa_classify(classes, y));
    for (size_t i = 0; i < count; i++)
        EXPECT(classes[i] == FPA_CLASS_POS_TINY, "an underflow has class %d", classes[i]);
    AS_CALLER(fpa_mul(x, x, y, FPA_RNDN));
    AS_CALLER(fpa_cmp(classes, x, y));
    AS_CALLER(fpa_sgn(classes, x));

    fpa_clear(x);
    fpa_clear(y);
    free(classes);
    free(reals);
    free_values(values, count);
}

/* The longer array is shared among the library's own threads. */
START_TEST(the_callers_mpfr_state_is_left_alone)
{
    const struct caller callers[] = {{DEFAULT_EMIN, DEFAULT_EMAX, 0},
                                     {DEFAULT_EMIN, DEFAULT_EMAX, MPFR_FLAGS_ALL},
                                     {-10, 10, 0},
                                     {mpfr_get_emin_min(), mpfr_get_emax_max(), MPFR_FLAGS_ERANGE}};
    for (size_t i = 0; i < LENGTH(callers); i++) {
        caller = callers[i];
        try_as_caller(2);
        try_as_caller(settings.effort ? 20000 : COUNT);
    }
}
END_TEST

static bool refused_after_fork(fpa_status_t status)
{
    return status == FPA_EDEVICE && strstr(fpa_last_error(), "fork");
}

static bool child_behaves(fpa_ptr x, double *reals)
{
    fpa_t fresh;
    bool right = false;
    if (on_gpu())
        right = refused_after_fork(fpa_add(x, x, x, FPA_RNDN)) && refused_after_fork(fpa_get_d(reals, x, FPA_RNDN)) &&
                refused_after_fork(fpa_init(fresh, 1, PREC)) && refused_after_fork(fpa_sync());
    else
        right = !fpa_add(x, x, x, FPA_RNDN) && !fpa_get_d(reals, x, FPA_RNDN) && reals[fpa_count(x) - 1] == 12;
    fpa_clear(x);
    return right;
}

/* The CPU back end works on in the child, though the threads that the parent used are gone. */
START_TEST(a_forked_child_cannot_use_the_gpu)
{
    const size_t count = settings.effort ? 100000 : COUNT;
    double *reals = allocate(count, sizeof *reals);
    fpa_t x;
    CALL(fpa_init(x, count, PREC));
    CALL(fpa_fill_ui(x, 3, FPA_RNDN));
    CALL(fpa_add(x, x, x, FPA_RNDN));
    const pid_t child = fork();
    if (child == 0) _exit(child_behaves(x, reals) ? EXIT_SUCCESS : EXIT_FAILURE);
    int status = 0;
    EXPECT(child > 0 && waitpid(child, &status, 0) == child && status == 0, "the child's status is %#x", status);
    CALL(fpa_get_d(reals, x, FPA_RNDN));
    for (size_t i = 0; i < count; i++) EXPECT(reals[i] == 6, "the child changed element %zu to %g", i, reals[i]);
    fpa_clear(x);
    free(reals);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, flags_are_sticky_until_cleared);
    tcase_add_test(tests, threads_keep_their_own_state);
    tcase_add_test(tests, calls_of_different_threads_keep_their_order);
    tcase_add_test(tests, the_callers_mpfr_state_is_left_alone);
    tcase_add_test(tests, a_forked_child_cannot_use_the_gpu);
}
