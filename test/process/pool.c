/* The host's threads: that they follow OpenMP's settings, and outlast forks and the system's limits. */
#include <dirent.h>
#include <dlfcn.h>
#include <errno.h>
#include <omp.h>
#include <pthread.h>
#include <sched.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/parallel.h"
#include "core/thread.h"
#include "harness/address_space.h"
#include "harness/suite.h"

enum { MOST_THREADS = 1024, MANY_THREADS = 128, LONG = 100000, PREC = 256, PATIENCE_SECONDS = 30, SLOW = 1000000 };

static int count_threads(void)
{
    DIR *tasks = opendir("/proc/self/task");
    EXPECT(tasks, "the threads cannot be listed");
    int count = 0;
    for (const struct dirent *task; (task = readdir(tasks));) count += *task->d_name != '.';
    closedir(tasks);
    return count;
}

/* A thread that has been joined is listed for a moment more. */
static bool threads_fall_to(int most)
{
    for (int i = 0; i < 1000 * PATIENCE_SECONDS && count_threads() > most; i++) usleep(1000);
    return count_threads() <= most;
}

/* A limit on the process's threads, like `ulimit -u`, which does not hold for root. It binds OpenMP too. */
static int thread_limit;

int pthread_create(pthread_t *thread, const pthread_attr_t *attr, void *(*start_routine)(void *), void *arg) // NOLINT
{
    int (*create)(pthread_t *, const pthread_attr_t *, void *(*)(void *), void *) = NULL;
    *(void **)&create = dlsym(RTLD_NEXT, "pthread_create");
    return thread_limit && count_threads() >= thread_limit ? EAGAIN : create(thread, attr, start_routine, arg);
}

/* ---- Which threads do a job ---- */

struct roll {
    int expected;
    atomic_int arrived;
    atomic_bool has_timed_out;
    cpu_set_t cores[MOST_THREADS];
};

/* Each share waits for the others, so that no thread can do two. */
static unsigned answer_roll(void *context, size_t first, size_t end)
{
    struct roll *roll = context;
    sched_getaffinity(0, sizeof *roll->cores, &roll->cores[first / (end - first)]);
    roll->arrived++;
    for (int i = 0; i < 1000 * PATIENCE_SECONDS && roll->arrived < roll->expected; i++) usleep(1000);
    if (roll->arrived < roll->expected) roll->has_timed_out = true;
    return 0;
}

static bool calls_roll(struct roll *roll, int threads)
{
    *roll = (struct roll){.expected = threads};
    fpi_parallel((size_t)threads * MOST_THREADS, SLOW, answer_roll, roll);
    return roll->arrived == threads && !roll->has_timed_out;
}

static bool has_threads(int threads)
{
    return calls_roll(&(struct roll){0}, threads);
}

static unsigned flag_if_shared(void *context, size_t first, size_t end)
{
    (void)context, (void)first, (void)end;
    return !has_threads(1);
}

static bool computes(void)
{
    fpa_t x = {{NULL}}, sum = {{NULL}};
    uint64_t total = 0;
    const bool good = !fpa_init(x, LONG, PREC) && !fpa_init(sum, 1, PREC) && !fpa_index(x) &&
                      !fpa_sqr(x, x, FPA_RNDN) && !fpa_sum(sum, x, FPA_RNDN) && !fpa_get_ui(&total, sum, FPA_RNDN);
    fpa_clear(x);
    fpa_clear(sum);
    return good && total == (uint64_t)(LONG - 1) * LONG * (2 * LONG - 1) / 6;
}

/* ---- OpenMP's settings ---- */

START_TEST(there_are_as_many_as_in_a_parallel_region)
{
    const int counts[] = {5, 1, 3, 8};
    for (size_t i = 0; i < LENGTH(counts); i++) {
        omp_set_num_threads(counts[i]);
        EXPECT(has_threads(counts[i]), "a job does not get %d threads", counts[i]);
    }
    EXPECT(fpi_parallel(LONG, SLOW, flag_if_shared, NULL) == 0, "a job within a job is shared out");

    omp_set_num_threads(3);
    for (int levels = 1; levels <= 2; levels++) {
        omp_set_max_active_levels(levels);
        int good = 0;
#pragma omp parallel reduction(+ : good)
        good += has_threads(levels == 1 ? 1 : 3) && computes();
        EXPECT(good == 3, "with %d active levels, calls within a region have the wrong threads or results", levels);
    }
}
END_TEST

START_TEST(spared_threads_are_left_out_and_come_back)
{
    const int spared[] = {0, 2, 100, 1, 0, 3}, left[] = {7, 5, 4, 6, 7, 4};
    const int before = count_threads();
    omp_set_num_threads(7);
    for (size_t i = 0; i < LENGTH(spared); i++) {
        fpi_thread.spared_threads = spared[i];
        EXPECT(has_threads(left[i]) && computes(), "with %d spared, a job does not get %d threads", spared[i], left[i]);
        EXPECT(count_threads() == before + 6, "sparing %d threads changed the pool", spared[i]);
    }
    fpi_thread.spared_threads = 0;
    omp_set_num_threads(2);
    EXPECT(has_threads(2) && threads_fall_to(before + 1), "spared threads do not end with their pool");
}
END_TEST

/* Where a count does not divide the places or the other way round, OpenMP leaves the choice open. */
START_TEST(they_are_bound_as_in_a_parallel_region)
{
    static struct roll roll;
    const int places = omp_get_num_places() ? omp_get_num_places() : 4;
    for (int threads = 2; threads <= 2 * places && threads <= MOST_THREADS; threads++) {
        if (places % threads && threads % places) continue;
        omp_set_num_threads(threads);
        EXPECT(calls_roll(&roll, threads), "a job does not get %d threads", threads);
        int different = 0;
#pragma omp parallel reduction(+ : different)
        {
            cpu_set_t cores;
            sched_getaffinity(0, sizeof cores, &cores);
            different += !CPU_EQUAL(&cores, &roll.cores[omp_get_thread_num()]);
        }
        EXPECT(different == 0, "%d of %d threads are on other cores than OpenMP's", different, threads);
    }
}
END_TEST

/* ---- Jobs ---- */

static unsigned count_visits(void *context, size_t first, size_t end)
{
    unsigned *visits = context, flags = 0;
    for (size_t i = first; i < end; i++) {
        visits[i]++;
        flags |= 1U << i;
    }
    return flags;
}

/* The caller and the workers race for the shares of jobs this short. */
START_TEST(each_element_is_done_once)
{
    enum { JOBS = 50000, ELEMENTS = 11 };
    for (int threads = 2; threads <= 6; threads += 4) {
        omp_set_num_threads(threads);
        for (size_t job = 0; job < JOBS; job++) {
            unsigned visits[ELEMENTS] = {0};
            const size_t count = job % ELEMENTS;
            EXPECT(fpi_parallel(count, SLOW, count_visits, visits) == (1U << count) - 1, "job %zu lost flags", job);
            for (size_t i = 0; i < ELEMENTS; i++)
                EXPECT(visits[i] == (i < count), "job %zu did element %zu %u times", job, i, visits[i]);
        }
    }
}
END_TEST

static void *compute_on_four(void *good)
{
    omp_set_num_threads(4);
    *(bool *)good = has_threads(4) && computes();
    return NULL;
}

START_TEST(each_caller_has_its_own_and_ends_them)
{
    const int before = count_threads();
    pthread_t callers[3];
    bool good[LENGTH(callers)] = {false};
    for (size_t i = 0; i < LENGTH(callers); i++)
        EXPECT(pthread_create(&callers[i], NULL, compute_on_four, &good[i]) == 0, "no thread");
    for (size_t i = 0; i < LENGTH(callers); i++) {
        pthread_join(callers[i], NULL);
        EXPECT(good[i], "caller %zu has the wrong threads or results", i);
    }
    EXPECT(threads_fall_to(before), "%d threads are left", count_threads() - before);
}
END_TEST

/* ---- Forks ---- */

static void expect_child_to_compute(const char *when)
{
    const pid_t child = fork();
    if (child == 0) {
        signal(SIGALRM, SIG_DFL);
        alarm(PATIENCE_SECONDS);
        _exit(computes() && has_threads(3) ? EXIT_SUCCESS : EXIT_FAILURE);
    }
    int status = 0;
    EXPECT(child > 0 && waitpid(child, &status, 0) == child && status == 0, "%s, a child's status is %#x", when,
           status);
}

START_TEST(a_forked_child_has_threads_of_its_own)
{
    omp_set_num_threads(3);
    int arrived = 0;
#pragma omp parallel reduction(+ : arrived)
    arrived++;
    EXPECT(arrived == 3, "the program's own region has %d threads", arrived);
    expect_child_to_compute("after the program's own region");
    EXPECT(computes(), "the parent's result is wrong");
    expect_child_to_compute("after the parent's calls");
    EXPECT(has_threads(3), "the parent has lost threads");
}
END_TEST

/* ---- Limits ---- */

START_TEST(a_limit_on_threads_gives_fewer)
{
    const int before = count_threads(), allowed = _i ? 7 : 0;
    thread_limit = before + allowed;
    omp_set_num_threads(MANY_THREADS);
    EXPECT(computes(), "the result is wrong");
    EXPECT(has_threads(1 + allowed / 2) && threads_fall_to(before + allowed / 2), "half are not left to the program");
}
END_TEST

static unsigned use_malloc(void *context, size_t first, size_t end)
{
    (void)context, (void)first, (void)end;
    void *volatile memory = malloc(1);
    free(memory);
    usleep(50000); /* so that each thread gets its share */
    return 0;
}

START_TEST(a_limit_on_address_space_leaves_room_for_arrays)
{
    const int before = count_threads();
    omp_set_num_threads(MANY_THREADS);
    leave_memory(512);
    fpi_parallel(MANY_THREADS, SLOW, use_malloc, NULL);
    fpa_t x;
    CALL(fpa_init(x, 200 << 10, 8192));
    fpa_clear(x);
    EXPECT(computes() && count_threads() > before, "the result is wrong, or came from one thread");
    leave_memory(RLIM_INFINITY);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, they_are_bound_as_in_a_parallel_region);
    if (getenv("OMP_PROC_BIND")) return;
    tcase_add_test(tests, there_are_as_many_as_in_a_parallel_region);
    tcase_add_test(tests, spared_threads_are_left_out_and_come_back);
    tcase_add_test(tests, each_element_is_done_once);
    tcase_add_test(tests, each_caller_has_its_own_and_ends_them);
    tcase_add_test(tests, a_forked_child_has_threads_of_its_own);
    tcase_add_loop_test(tests, a_limit_on_threads_gives_fewer, 0, 2);
    tcase_add_test(tests, a_limit_on_address_space_leaves_room_for_arrays);
}
