/* On a GPU that drives a display, long calls are split into launches, and what cannot be split is refused. */
#include <string.h>

#include "gpu/runtime/device.h"
#include "harness/small_arrays.h"
#include <mpa.h>

enum { COUNT = 100000, SIDE = 6 };

static const struct driver *real_driver;
static int launches;

static fpa_status_t count_launch(void *kernel, unsigned blocks, unsigned threads, size_t shared, const void *parameter,
                                 void *stream)
{
    launches++;
    return real_driver->launch(kernel, blocks, threads, shared, parameter, stream);
}

static void add_watchdog(double launch_seconds)
{
    static struct driver counting;
    counting = *(real_driver = fpi_driver);
    counting.launch = count_launch;
    fpi_driver = &counting;
    fpi_cards[0].has_watchdog = true;
    fpi_gpu_limit_seconds(launch_seconds);
    launches = 0;
}

START_TEST(a_long_array_takes_several_launches)
{
    const size_t count = settings.backend == ON_CUDA ? 100 * (size_t)COUNT : COUNT / 10;
    fpa_t x, one;
    fpa_loop_t loop;
    CALL(fpa_init(x, count, SMALL_PREC));
    CALL(fpa_index(x));
    init_counting(one, 1, 1, 1);
    add_watchdog(1e-6);
    CALL(fpa_add(x, x, one, FPA_RNDN));
    EXPECT(launches > 2, "a sum took %d launches", launches);

    launches = 0;
    CALL(fpa_loop_begin(loop));
    CALL(fpa_add(x, x, one, FPA_RNDN));
    CALL(fpa_loop_end(loop));
    CALL(fpa_loop_run(loop, 1));
    EXPECT(launches > 2, "a loop took %d launches", launches);
    EXPECT_COUNTING(x, 2);
    fpa_loop_clear(loop);
    CLEAR(x, one);
}
END_TEST

START_TEST(a_long_iteration_runs_call_by_call)
{
    enum { REPEATS = 100 };
    fpa_t x, one;
    fpa_loop_t loop;
    init_counting(x, 1, SIDE, 0);
    init_counting(one, 1, 1, 1);
    CALL(fpa_loop_begin(loop));
    CALL(fpa_repeat_begin(REPEATS));
    CALL(fpa_add(x, x, one, FPA_RNDN));
    CALL(fpa_repeat_end());
    CALL(fpa_loop_end(loop));
    add_watchdog(1e-6);
    CALL(fpa_loop_run(loop, 1));
    EXPECT(launches == REPEATS, "it took %d launches", launches);
    EXPECT_COUNTING(x, REPEATS);
    fpa_loop_clear(loop);
    CLEAR(x, one);
}
END_TEST

/* A launch has some rows of entries, or one entry. */
START_TEST(a_product_by_dots_takes_several_launches)
{
    fpa_t a;
    double expected[SIDE * SIDE] = {0};
    init_counting(a, SIDE, SIDE, 0);
    for (int n = 0; n < SIDE * SIDE; n++) {
        int sum = n;
        for (int k = 0; k < SIDE; k++) sum += (n / SIDE * SIDE + k) * (k * SIDE + n % SIDE);
        expected[n] = sum;
    }
    fpi_force_matmul(MATMUL_BY_DOTS);
    int most = 0;
    add_watchdog(1);
    for (int halvings = 0; halvings < 40; halvings++) {
        fpa_t r;
        init_counting(r, SIDE, SIDE, 0);
        fpi_gpu_limit_seconds(1.0 / (double)(1L << halvings));
        launches = 0;
        CALL(fpa_addmatmul(r, a, a, FPA_RNDN));
        most = launches > most ? launches : most;
        expect_doubles(r, expected, LENGTH(expected), __FILE__, __LINE__);
        fpa_clear(r);
    }
    EXPECT(most == SIDE * SIDE, "it took %d launches at most", most);
    fpa_clear(a);
}
END_TEST

START_TEST(a_power_that_cannot_be_split_is_refused)
{
    enum { BITS = 256 };
    mpa_t x, moduli;
    mpa_mod_t m;
    CALL(mpa_init(x, 1, BITS));
    CALL(mpa_init(moduli, 1, BITS));
    CALL(mpa_fill_str(moduli, "1001", 10));
    CALL(mpa_mod_init(m, moduli));
    add_watchdog(1e-6);
    EXPECT(mpa_powm(x, x, x, m) == FPA_ELIMIT && strstr(fpa_last_error(), "watchdog") && launches == 0,
           "after %d launches the error is \"%s\"", launches, fpa_last_error());
    mpa_mod_clear(m);
    mpa_clear(x);
    mpa_clear(moduli);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_long_array_takes_several_launches);
    tcase_add_test(tests, a_long_iteration_runs_call_by_call);
    tcase_add_test(tests, a_product_by_dots_takes_several_launches);
    tcase_add_test(tests, a_power_that_cannot_be_split_is_refused);
}
