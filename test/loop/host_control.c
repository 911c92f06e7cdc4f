/* What the GPU back end asks of the CPU back end while it waits for a kernel: estimates of time, and stopping early. */
#include <mpa.h>
#include <pthread.h>
#include <unistd.h>

#include "core/thread.h"
#include "cpu/cpu.h"
#include "harness/suite.h"

enum { PREC = 256, COUNT = 1000, SIDE = 1 << 20 };

static const uint64_t ENDLESS = (uint64_t)1 << 50;

static void ignore(fpa_status_t status, const char *message, void *context)
{
    (void)status, (void)message, (void)context;
}

/* ---- Stopping ---- */

static atomic_bool stop;
static pthread_t stopper;

static void *stop_soon(void *unused)
{
    usleep(20000);
    stop = true;
    return unused;
}

/* The call between these two would outlast the test's limit on time. */
static void begin_endless_call(void)
{
    fpa_set_error_handler(ignore, NULL);
    stop = false;
    fpi_thread.stop = &stop;
    REQUIRE(pthread_create(&stopper, NULL, stop_soon, NULL) == 0, "no thread");
}

static void end_endless_call(const char *name)
{
    EXPECT(stop, "%s returned before it was stopped: %s", name, fpa_last_error());
    pthread_join(stopper, NULL);
    fpi_thread.stop = NULL;
}

START_TEST(a_loop_stops_within_a_pass_and_between_passes)
{
    fpa_t x;
    fpa_loop_t loop;
    CALL(fpa_init(x, COUNT, PREC));
    CALL(fpa_index(x));
    CALL(fpa_loop_begin(loop));
    CALL(fpa_repeat_begin(_i ? ENDLESS : 1));
    CALL(fpa_add_ui(x, x, 1, FPA_RNDN));
    CALL(fpa_repeat_end());
    CALL(fpa_loop_end(loop));
    begin_endless_call();
    (void)fpa_loop_run(loop, _i ? 1 : ENDLESS);
    end_endless_call("a loop");
    fpa_loop_clear(loop);
    fpa_clear(x);
}
END_TEST

START_TEST(a_reduction_stops_within_an_entry)
{
    fpa_t x, square, r;
    CALL(fpa_init(x, 2 * SIDE, 64));
    CALL(fpa_init(r, 1, 64));
    CALL(fpa_index(x));
    CALL(fpa_init_view2(square, x, 0, SIDE, 1, SIDE, 1));
    begin_endless_call();
    (void)(_i == 0   ? fpa_sum(r, square, FPA_RNDN)
           : _i == 1 ? fpa_dot(r, square, square, FPA_RNDN)
                     : fpa_reduce_max(r, square, FPA_RNDN));
    end_endless_call("a reduction");
    fpa_clear(square);
    fpa_clear(r);
    fpa_clear(x);
}
END_TEST

START_TEST(a_stopped_call_computes_no_element)
{
    fpa_t x;
    CALL(fpa_init(x, COUNT, PREC));
    CALL(fpa_fill_ui(x, 3, FPA_RNDN));
    stop = true;
    fpi_thread.stop = &stop;
    (void)fpa_sqr(x, x, FPA_RNDN);
    (void)fpa_fma(x, x, x, x, FPA_RNDN);
    (void)fpa_exp(x, x, FPA_RNDN);
    fpi_thread.stop = NULL;
    uint64_t values[COUNT];
    CALL(fpa_get_ui(values, x, FPA_RNDN));
    for (size_t i = 0; i < COUNT; i++) EXPECT(values[i] == 3, "element %zu was computed", i);
    fpa_clear(x);
}
END_TEST

/* ---- Estimates ---- */

static struct host_time estimate;

static fpa_status_t only_estimate(const struct op_list *list, uint64_t passes)
{
    estimate = fpi_cpu_run_time(list, passes);
    return FPA_OK;
}

static void estimate_instead_of_running(void)
{
    static struct backend backend;
    backend = fpi_cpu_backend;
    backend.run = only_estimate;
    fpi_backend = &backend;
}

static struct host_time time_of_loops(fpa_ptr x, int siblings, uint64_t passes)
{
    fpa_loop_t loop;
    CALL(fpa_loop_begin(loop));
    for (int i = 0; i < siblings; i++) {
        CALL(fpa_repeat_begin(COUNT));
        CALL(fpa_sqr(x, x, FPA_RNDN));
        CALL(fpa_repeat_end());
    }
    CALL(fpa_loop_end(loop));
    CALL(fpa_loop_run(loop, passes));
    fpa_loop_clear(loop);
    return estimate;
}

static double seconds_of_square(fpa_prec_t width)
{
    mpa_t x;
    CALL(mpa_init(x, 1, width));
    CALL(mpa_sqr(x, x));
    mpa_clear(x);
    EXPECT(estimate.unbroken > 0.9 * estimate.seconds, "one product can be stopped");
    return estimate.seconds;
}

START_TEST(estimates_grow_as_the_work_does)
{
    fpa_t x;
    CALL(fpa_init(x, COUNT, PREC));
    estimate_instead_of_running();
    const struct host_time one = time_of_loops(x, 1, 1), many = time_of_loops(x, 3, 5);
    EXPECT(many.seconds > 14.9 * one.seconds && many.seconds < 15.1 * one.seconds && many.unbroken == one.unbroken,
           "15 loops are to take %g s, and one %g s", many.seconds, one.seconds);
    const double growth = seconds_of_square(1 << 24) / seconds_of_square(1 << 20);
    EXPECT(growth > 16 && growth < 40, "a product of 16 times the bits is to take %g times as long", growth);
    fpa_clear(x);
    fpi_backend = &fpi_cpu_backend;
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_loop_stops_within_a_pass_and_between_passes, 0, 2);
    tcase_add_loop_test(tests, a_reduction_stops_within_an_entry, 0, 3);
    tcase_add_test(tests, a_stopped_call_computes_no_element);
    tcase_add_test(tests, estimates_grow_as_the_work_does);
}
