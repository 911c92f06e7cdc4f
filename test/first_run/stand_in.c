/* When the CPU stands in for a kernel that is compiling, and how the GPU takes over. */
#include <fpa_parallel.h>
#include <malloc.h>
#include <omp.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "gpu/runtime/device.h"
#include "harness/errors.h"
#include "harness/small_arrays.h"
#include "script.h"

enum { COUNT = 40 };

static fpa_t x, one;
static fpa_loop_t loop;

static void begin(enum delivery delivery, size_t count)
{
    begin_script(delivery);
    init_counting(x, 1, count, 0);
    init_counting(one, 1, 1, 1);
}

/* Adds 1 to x, and returns whether the CPU did so. */
static bool add_one(void)
{
    const uint64_t before = fpa_left_to_host();
    CALL(fpa_add(x, x, one, FPA_RNDN));
    return fpa_left_to_host() > before;
}

static void record_increment(void)
{
    CALL(fpa_loop_begin(loop));
    CALL(fpa_add(x, x, one, FPA_RNDN));
    CALL(fpa_loop_end(loop));
}

static void end(double start)
{
    EXPECT_COUNTING(x, start);
    CLEAR(x, one);
}

START_TEST(no_call_waits_and_the_gpu_takes_over)
{
    begin(HOLD_ALL, COUNT);
    record_increment();
    fpa_t sum;
    init_counting(sum, 1, 1, 0);
    EXPECT(add_one(), "the GPU has added without a kernel");
    CALL(fpa_loop_run(loop, 3));
    CALL(fpa_sum(sum, x, FPA_RNDN));
    EXPECT_ARRAY(sum, COUNT * (COUNT + 7) / 2.0);
    EXPECT(fpa_left_to_host() == 2 * COUNT + 1, "%lu elements were left to the host", fpa_left_to_host());

    change_delivery(DELIVER_ALL);
    EXPECT(orders_received == 3, "%d kernels were ordered", orders_received);
    int added = 5;
    for (; add_one(); added++) EXPECT(added < 10000, "the calls stay on the CPU");
    CALL(fpa_loop_run(loop, 2));
    EXPECT_COUNTING(x, added + 2);

    (void)usleep(1100000);
    EXPECT(!add_one(), "a call has gone back to the CPU");
    EXPECT(!x->array->storage->host_copy && !one->array->storage->host_copy,
           "the host keeps copies that it does not use");
    fpa_loop_clear(loop);
    fpa_clear(sum);
    end(added + 3);
}
END_TEST

START_TEST(a_kernel_that_has_cost_the_cpu_enough_becomes_urgent)
{
    begin(DELIVER_URGENT, COUNT);
    int added = 1;
    for (const double end = omp_get_wtime() + 600; add_one(); added++)
        EXPECT(omp_get_wtime() < end, "the calls stay on the CPU");
    EXPECT(added > 1, "the first call has waited");
    end(added);
}
END_TEST

/* The first call leaves values on the host alone, which the undone run must not lose. */
START_TEST(a_long_call_starts_again_on_the_gpu)
{
    begin(HOLD_ALL, COUNT);
    record_increment();
    EXPECT(add_one(), "the GPU has added without a kernel");
    scripted_seconds = 10;
    arrives_midway = true;
    CALL(fpa_loop_run(loop, 8));
    EXPECT(!arrives_midway, "the CPU did not begin");
    EXPECT(fpa_left_to_host() == COUNT, "%lu elements were left to the host", fpa_left_to_host());
    fpa_loop_clear(loop);
    end(9);
}
END_TEST

START_TEST(a_call_that_the_cpu_could_not_stop_waits)
{
    begin(DELIVER_URGENT, COUNT);
    scripted_seconds = scripted_unbroken = 10;
    EXPECT(!add_one(), "the CPU has begun it");
    end(1);
}
END_TEST

START_TEST(a_long_array_borrows_the_layout_of_a_short_one)
{
    enum { PREC = 512, LONG = 1 << 17 };
    fpa_t few, many;
    begin_script(DELIVER_URGENT);
    CALL(fpa_init(few, 1, PREC));
    CALL(fpa_init(many, settings.backend == ON_CUDA ? LONG : LONG / 128, PREC));
    scripted_seconds = scripted_unbroken = 10;
    CALL(fpa_index(few));
    CALL(fpa_sync());
    change_delivery(HOLD_ALL);
    CALL(fpa_index(many));
    EXPECT(fpa_left_to_host() == 0, "the CPU has stood in");
    EXPECT_COUNTING(many, 0);
    change_delivery(DELIVER_ALL);
    EXPECT(orders_received == 2, "%d kernels were ordered", orders_received);
    CLEAR(few, many);
}
END_TEST

/* A result that is written whole gets a host copy in new memory. MPFR leaves out the limb that pads these precisions.
 */
START_TEST(new_copies_hold_nothing_of_the_heap)
{
    const fpa_prec_t prec = _i ? 192 : 53;
    fpa_t r;
    begin(HOLD_ALL, COUNT);
    (void)mallopt(M_PERTURB, 1);
    CALL(fpa_init(r, COUNT, prec));
    CALL(fpa_add(r, x, one, FPA_RNDN));
    EXPECT_COUNTING(r, 1);
    fpa_clear(r);
    end(0);
}
END_TEST

/* ---- Failures ---- */

START_TEST(the_process_compiles_what_the_helper_does_not)
{
    begin(HOLD_ALL, COUNT);
    EXPECT(add_one(), "the GPU has added without a kernel");
    change_delivery(_i ? HANG_UP : FAIL_ALL);
    int added = 2;
    for (; add_one(); added++) EXPECT(added < 10000, "the calls stay on the CPU");
    end(added);
}
END_TEST

static atomic_int refusals;

static fpa_status_t refuse(const char *source, int architecture, struct image *image)
{
    (void)source, (void)architecture, (void)image;
    refusals++;
    return FPI_FAIL(FPA_EDEVICE, "the compiler has crashed");
}

START_TEST(a_kernel_that_does_not_compile_stays_on_the_cpu)
{
    static struct driver broken;
    setenv("FPA_CACHE_SIZE", "0", 1);
    broken = *fpi_driver;
    broken.compile = refuse;
    fpi_driver = &broken;
    begin(HOLD_ALL, COUNT);
    capture_stderr();
    EXPECT(add_one(), "the GPU has added without a kernel");
    change_delivery(DELIVER_ALL);
    for (int i = 0; i < 100; i++) EXPECT(add_one(), "the GPU has added without a kernel");
    expect_one_line("the compiler has crashed");
    EXPECT(refusals == 2, "it was compiled %d times, and not once on each side", refusals);
    end(101);
}
END_TEST

/* ---- Threads ---- */

enum { THREADS = 4, ROUNDS = 150 };

/* Thread t has every THREADS-th element. Even threads add by a loop, whose kernel comes later than that of the others.
 */
static void *add_to_own_elements(void *context)
{
    const size_t t = (size_t)((char *)context - (char *)x);
    fpa_t own;
    fpa_loop_t own_loop;
    CALL_IN_RANGE(fpa_init_view(own, x, t, COUNT / THREADS, THREADS));
    CALL_IN_RANGE(fpa_loop_begin(own_loop));
    CALL_IN_RANGE(fpa_add(own, own, one, FPA_RNDN));
    CALL_IN_RANGE(fpa_loop_end(own_loop));
    for (int round = 0; round < ROUNDS; round++) {
        CALL_IN_RANGE(t % 2 ? fpa_add(own, own, one, FPA_RNDN) : fpa_loop_run(own_loop, 1));
        if (t == 0 && round == ROUNDS / 2) change_delivery(DELIVER_ALL);
    }
    fpa_loop_clear(own_loop);
    fpa_clear(own);
    return NULL;
}

/* The second time, every call on the CPU could be undone. */
START_TEST(threads_share_an_array_between_the_sides)
{
    begin(HOLD_ALL, COUNT);
    fpa_t part;
    CALL(fpa_init_view(part, x, 0, COUNT / THREADS, THREADS));
    CALL(fpa_add(part, part, one, FPA_RNDN));
    CALL(fpa_sub(part, part, one, FPA_RNDN));
    change_delivery(DELIVER_ALL);
    change_delivery(HOLD_ALL);
    scripted_seconds = _i ? 10 : 0;

    pthread_t threads[THREADS];
    for (size_t t = 0; t < THREADS; t++)
        REQUIRE(pthread_create(&threads[t], NULL, add_to_own_elements, (char *)x + t) == 0, "there is no thread");
    for (size_t t = 0; t < THREADS; t++) pthread_join(threads[t], NULL);
    fpa_clear(part);
    end(ROUNDS);
}
END_TEST

/* ---- Loop bodies ---- */

// clang-format off
FPA_SOURCE(text,
    static void bump(size_t i, mpfr_t *a, int *visits)
    {
        mpfr_t step;
        mpfr_init2(step, 100);
        mpfr_set_ui(step, 1, MPFR_RNDN);
        mpfr_add(a[i], a[i], step, MPFR_RNDN);
        mpfr_clear(step);
        visits[i]++;
    }
)
// clang-format on

/* Its survey and then its kernel arrive in the middle of the loop. */
START_TEST(the_gpu_takes_the_rest_of_a_body)
{
    enum { ITERATIONS = 3000 };
    static int visits[ITERATIONS];
#ifdef __SANITIZE_THREAD__
    omp_set_num_threads(1); /* TSan does not see libgomp's barriers */
#endif
    begin(HOLD_ALL, ITERATIONS);
    CALL(FPA_PARALLEL_FOR(text, bump, ITERATIONS, FPA_WRITE(x), FPA_INOUT(visits, ITERATIONS)));
    EXPECT(fpa_left_to_host() == ITERATIONS, "%lu iterations were left to the host", fpa_left_to_host());

    shares_between_arrivals = 20;
    CALL(FPA_PARALLEL_FOR(text, bump, ITERATIONS, FPA_WRITE(x), FPA_INOUT(visits, ITERATIONS)));
    const uint64_t left = fpa_left_to_host() - ITERATIONS;
    EXPECT(left >= 30 && left < ITERATIONS, "%lu iterations were left to the host", left);

    CALL(FPA_PARALLEL_FOR(text, bump, ITERATIONS, FPA_WRITE(x), FPA_INOUT(visits, ITERATIONS)));
    EXPECT(fpa_left_to_host() == ITERATIONS + left, "the warm loop has left iterations to the host");
    for (int i = 0; i < ITERATIONS; i++) EXPECT(visits[i] == 3, "iteration %d ran %d times", i, visits[i]);
    end(3);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, no_call_waits_and_the_gpu_takes_over);
    tcase_add_test(tests, a_kernel_that_has_cost_the_cpu_enough_becomes_urgent);
    tcase_add_test(tests, a_long_call_starts_again_on_the_gpu);
    tcase_add_test(tests, a_call_that_the_cpu_could_not_stop_waits);
    tcase_add_test(tests, a_long_array_borrows_the_layout_of_a_short_one);
    tcase_add_loop_test(tests, new_copies_hold_nothing_of_the_heap, 0, 2);
    tcase_add_loop_test(tests, the_process_compiles_what_the_helper_does_not, 0, 2);
    tcase_add_test(tests, a_kernel_that_does_not_compile_stays_on_the_cpu);
    tcase_add_loop_test(tests, threads_share_an_array_between_the_sides, 0, 2);
    tcase_add_test(tests, the_gpu_takes_the_rest_of_a_body);
}
