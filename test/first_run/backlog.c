/* Long calls that are put off, so that their kernels compile side by side. */
#include <pthread.h>
#include <unistd.h>

#include "gpu/runtime/device.h"
#include "harness/errors.h"
#include "harness/meter.h"
#include "harness/small_arrays.h"
#include "script.h"

enum { COUNT = 40 };

static fpa_t x, one;

/* x counts from 1, once the backlog has run. */
static void begin(void)
{
    begin_script(HOLD_ALL);
    init_counting(x, 1, COUNT, 0);
    init_counting(one, 1, 1, 1);
    scripted_seconds = 10;
    CALL(fpa_add(x, x, one, FPA_RNDN));
    EXPECT(runs_on_cpu == 0, "the CPU has run the call");
}

static void end(double start)
{
    EXPECT_COUNTING(x, start);
    CLEAR(x, one);
}

/* The second time the kernels never come. */
START_TEST(later_calls_order_their_kernels_and_keep_their_order)
{
    fpa_t t;
    begin();
    CALL(fpa_init(t, COUNT, SMALL_PREC));
    CALL(fpa_sqr(t, x, FPA_RNDN));
    CALL(fpa_sub(x, x, x, FPA_RNDN));
    CALL(fpa_swap(t, x));
    CALL(fpa_sqrt(t, x, FPA_RNDN));
    CALL(fpa_set_prec(x, SMALL_PREC + 1));
    CALL(fpa_add(x, t, one, FPA_RNDN));
    fpa_clear(t);
    EXPECT(runs_on_cpu == 0, "the CPU has run %d calls", runs_on_cpu);
    for (int tries = 0; orders_received < 4; tries++) {
        EXPECT(tries < 60000, "%d kernels were ordered", orders_received);
        (void)usleep(1000);
    }
    if (!_i) change_delivery(DELIVER_ALL);
    EXPECT(fpa_left_to_host() == (_i ? 5 * COUNT : 0), "%lu elements were left to the host", fpa_left_to_host());
    end(2);
}
END_TEST

START_TEST(a_full_backlog_runs)
{
    enum { CALLS = 700 };
    begin();
    for (int i = 0; i < CALLS; i++) CALL(fpa_add(x, x, one, FPA_RNDN));
    EXPECT(runs_on_cpu >= CALLS - 256, "only %d calls have run", runs_on_cpu);
    end(CALLS + 1);
}
END_TEST

static unsigned flags_now(void)
{
    unsigned flags = 0;
    CALL_IN_RANGE(fpa_get_flags(&flags));
    return flags;
}

START_TEST(flags_and_ternary_values_start_after_the_backlog)
{
    fpa_t root;
    begin();
    CALL(fpa_init(root, COUNT, SMALL_PREC));
    CALL(fpa_sqrt(root, x, FPA_RNDN));
    CALL(fpa_clear_flags());
    EXPECT(flags_now() == 0, "a flag has outlived its clearing");
    CALL(fpa_sqrt(root, x, FPA_RNDU));
    CALL(fpa_keep_ternary(root));
    int8_t ternary[COUNT];
    CALL(fpa_get_ternary(ternary, root));
    EXPECT(ternary[1] == 0, "an earlier call has left a ternary value");
    EXPECT(flags_now() == FPA_FLAG_INEXACT, "the flags are %u", flags_now());
    fpa_clear(root);
    end(1);
}
END_TEST

static void *read_x(void *unused)
{
    EXPECT_COUNTING(x, 1);
    EXPECT(flags_now() == 0 && fpa_left_to_host() == 0, "the reader has the other thread's flags or count");
    return unused;
}

/* The second time the calls run on the GPU. */
START_TEST(another_thread_runs_the_backlog_for_its_owner)
{
    fpa_t root;
    pthread_t reader;
    begin();
    CALL(fpa_init(root, COUNT, SMALL_PREC));
    CALL(fpa_sqrt(root, x, FPA_RNDN));
    if (_i) change_delivery(DELIVER_ALL);
    REQUIRE(pthread_create(&reader, NULL, read_x, NULL) == 0, "there is no thread");
    pthread_join(reader, NULL);
    EXPECT(flags_now() == FPA_FLAG_INEXACT, "the flags are %u", flags_now());
    EXPECT(fpa_left_to_host() == (_i ? 0 : 2 * COUNT), "%lu elements were left to the host", fpa_left_to_host());
    fpa_clear(root);
    end(1);
}
END_TEST

START_TEST(a_cleared_array_makes_room)
{
    enum { LONG = 1000 };
    fpa_t large;
    begin();
    CALL(fpa_sync());
    begin_metering(30 * LONG);
    for (int round = 0; round < 3; round++) {
        CALL(fpa_init(large, LONG, SMALL_PREC));
        CALL(fpa_add(large, one, one, FPA_RNDN));
        fpa_clear(large);
    }
    CALL(fpa_sync());
    end_metering("the backlog");
    end(1);
}
END_TEST

START_TEST(large_arrays_are_not_held)
{
    fpa_t large;
    begin();
    CALL(fpa_init(large, 1000, SMALL_PREC));
    fpi_cards[0].memory = 200000;
    CALL(fpa_add(large, one, one, FPA_RNDN));
    EXPECT(runs_on_cpu == 2, "%d calls have run", runs_on_cpu);
    fpa_clear(large);
    end(1);
}
END_TEST

/* A function takes scratch memory for each element. */
START_TEST(a_late_call_without_scratch_runs_on_the_cpu)
{
    begin();
    change_delivery(DELIVER_ALL);
    CALL(fpa_sync());
    change_delivery(HOLD_ALL);
    CALL(fpa_pow_ui(x, x, 1, FPA_RNDN));
    change_delivery(DELIVER_ALL);
    begin_metering(COUNT);
    capture_stderr();
    CALL(fpa_sync());
    expect_one_line("some calls run on the CPU");
    end_metering("the backlog");
    end(1);
}
END_TEST

static fpa_status_t refuse_launch(void *kernel, unsigned blocks, unsigned threads, size_t shared, const void *parameter,
                                  void *stream)
{
    (void)kernel, (void)blocks, (void)threads, (void)shared, (void)parameter, (void)stream;
    return FPI_FAIL(FPA_EDEVICE, "the launch has failed");
}

START_TEST(a_failure_reaches_every_result)
{
    static struct driver broken;
    fpa_t y;
    begin();
    CALL(fpa_init(y, COUNT, SMALL_PREC));
    CALL(fpa_add(y, x, one, FPA_RNDN));
    change_delivery(DELIVER_ALL);
    const struct driver *real = fpi_driver;
    broken = *real;
    broken.launch = refuse_launch;
    fpi_driver = &broken;
    fpa_set_error_handler(NULL, NULL);
    EXPECT(fpa_sync() == FPA_EDEVICE, "the wait has succeeded");
    fpi_driver = real;
    MPFR_DECL_INIT(value, SMALL_PREC);
    EXPECT(fpa_get_at(value, x, 0, FPA_RNDN) == FPA_ESTALE, "the failed call's result can be read");
    EXPECT(fpa_get_at(value, y, 0, FPA_RNDN) == FPA_ESTALE, "the next call's result can be read");
    EXPECT_COUNTING(one, 1);
    CLEAR(x, y, one);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, later_calls_order_their_kernels_and_keep_their_order, 0, 2);
    tcase_add_test(tests, a_full_backlog_runs);
    tcase_add_test(tests, flags_and_ternary_values_start_after_the_backlog);
    tcase_add_loop_test(tests, another_thread_runs_the_backlog_for_its_owner, 0, 2);
    tcase_add_test(tests, a_cleared_array_makes_room);
    tcase_add_test(tests, large_arrays_are_not_held);
    tcase_add_test(tests, a_late_call_without_scratch_runs_on_the_cpu);
    tcase_add_test(tests, a_failure_reaches_every_result);
}
