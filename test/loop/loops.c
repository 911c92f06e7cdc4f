/* The rules of recorded loops: slides, breaks, passes, what is frozen and what is kept alive. */
#include <math.h>
#include <pthread.h>
#include <stdlib.h>

#include "gpu/runtime/hooks.h"
#include "harness/device_memory.h"
#include "harness/refusal.h"
#include "harness/small_arrays.h"
#include "harness/values.h"
#include "ir/recording.h"

static fpa_loop_t loop;

static void end_and_run(uint64_t iterations)
{
    CALL(fpa_loop_end(loop));
    CALL(fpa_loop_run(loop, iterations));
}

/* With 0, a run is split only as the library sees fit. */
static void limit_passes(int variant)
{
    static const uint64_t limits[] = {0, 1, 3};
    fpi_gpu_limit_passes(limits[variant]);
}

static void finish(void)
{
    fpa_loop_clear(loop);
    fpi_gpu_limit_passes(0);
}

/* Records a break for the elements whose limit the innermost loop's pass has reached. */
static void break_at(fpa_srcptr limits)
{
    fpa_t t;
    CALL(fpa_init_temp(t, SMALL_PREC));
    CALL(fpa_pass(t));
    CALL(fpa_greaterequal(t, t, limits));
    CALL(fpa_break_if(t));
    fpa_clear(t);
}

static void record_doubling(fpa_ptr x)
{
    CALL(fpa_loop_begin(loop));
    CALL(fpa_add(x, x, x, FPA_RNDN));
    CALL(fpa_loop_end(loop));
}

START_TEST(a_loop_runs_when_asked_and_as_often)
{
    fpa_t x;
    INIT_ARRAY(x, 1, 2, 3);
    record_doubling(x);
    EXPECT_ARRAY(x, 1, 2, 3);
    CALL(fpa_loop_run(loop, 0));
    EXPECT_ARRAY(x, 1, 2, 3);
    CALL(fpa_loop_run(loop, 3));
    EXPECT_ARRAY(x, 8, 16, 24);
    CALL(fpa_set_d(x, (const double[]){5, 6, 7}, FPA_RNDN));
    CALL(fpa_loop_run(loop, 1));
    CALL(fpa_loop_run(loop, 1));
    fpa_loop_clear(loop);
    EXPECT(!loop->loop, "the handle is not empty");
    EXPECT_ARRAY(x, 20, 24, 28);
    fpa_clear(x);

    CALL(fpa_init(x, 0, SMALL_PREC));
    record_doubling(x);
    CALL(fpa_loop_run(loop, 5));
    EXPECT(take_flags() == 0, "exact sums raised a flag");
    finish();
    fpa_clear(x);
}
END_TEST

static void *run_twice(void *flags)
{
    return !fpa_loop_run(loop, 2) && !fpa_get_flags(flags) ? flags : NULL;
}

static void *double_at_once(void *x)
{
    double reals[2] = {0};
    return !fpa_add(x, x, x, FPA_RNDN) && !fpa_get_d(reals, x, FPA_RNDN) && reals[0] == 10 ? x : NULL;
}

static void in_another_thread(void *(*work)(void *), void *argument)
{
    pthread_t thread;
    void *result = NULL;
    EXPECT(pthread_create(&thread, NULL, work, argument) == 0, "no thread");
    pthread_join(thread, &result);
    EXPECT(result, "the other thread's calls went wrong");
}

START_TEST(one_thread_records_and_any_thread_runs)
{
    fpa_t x, other;
    INIT_ARRAY(x, 1, NAN);
    INIT_ARRAY(other, 5, 6);
    CALL(fpa_loop_begin(loop));
    in_another_thread(double_at_once, other);
    CALL(fpa_add(x, x, x, FPA_RNDN));
    CALL(fpa_loop_end(loop));
    CALL(fpa_clear_flags());
    unsigned flags = 0;
    in_another_thread(run_twice, &flags);
    EXPECT(flags == FPA_FLAG_NAN && take_flags() == 0, "the flags did not go to the thread that ran the loop");
    EXPECT_ARRAY(x, 4, NAN);
    EXPECT_ARRAY(other, 10, 12);
    finish();
    CLEAR(x, other);
}
END_TEST

START_TEST(a_loop_holds_its_arrays)
{
    fpa_t x, addend, t, other, wide;
    INIT_ARRAY(x, 1, 2, 3);
    INIT_ARRAY(addend, 10, 20, 30);
    CALL(fpa_init_temp(t, SMALL_PREC));
    CALL(fpa_loop_begin(loop));
    CALL(fpa_set(t, addend, FPA_RNDN));
    fpa_clear(addend);
    CALL(fpa_add(x, x, t, FPA_RNDN));
    CALL(fpa_loop_end(loop));
    fpa_clear(t);
    INIT_ARRAY(other, 7, 8, 9); /* it would take the memory, if that were free */
    CALL(fpa_loop_run(loop, 2));
    EXPECT_ARRAY(x, 21, 42, 63);

    CALL(fpa_init(wide, 3, 700));
    REFUSED(fpa_set_prec(x, 700), FPA_EINVAL, "loop");
    REFUSED(fpa_prec_round(x, 2, FPA_RNDN), FPA_EINVAL, "loop");
    EXPECT(fpa_swap(x, wide) != FPA_OK, "a held array changed its precision");
    CALL(fpa_swap(x, other));
    CALL(fpa_loop_run(loop, 1));
    EXPECT_ARRAY(x, 17, 28, 39);
    EXPECT_ARRAY(other, 21, 42, 63);
    finish();
    CALL(fpa_set_prec(x, 700));
    CLEAR(x, other, wide);
}
END_TEST

START_TEST(options_are_frozen_and_flags_wait_for_the_run)
{
    fpa_t zero, as_nan, as_inf, tenth;
    INIT_ARRAY(zero, 0);
    INIT_ARRAY(as_nan, 1);
    INIT_ARRAY(as_inf, 1);
    INIT_ARRAY(tenth, 1);
    CALL(fpa_set_options(FPA_OPT_DIV0_NAN));
    CALL(fpa_loop_begin(loop));
    CALL(fpa_div(as_nan, as_nan, zero, FPA_RNDN));
    CALL(fpa_set_options(0));
    CALL(fpa_div(as_inf, as_inf, zero, FPA_RNDN));
    CALL(fpa_fill_str(tenth, "0.1", 10, FPA_RNDN));
    CALL(fpa_loop_end(loop));
    CALL(fpa_loop_run(loop, 0));
    EXPECT(take_flags() == 0, "a call that never ran raised a flag");
    for (unsigned options = 0; options < OPTION_SETS; options++) {
        CALL(fpa_set_d(as_nan, (const double[]){1}, FPA_RNDN));
        CALL(fpa_set_d(as_inf, (const double[]){1}, FPA_RNDN));
        CALL(fpa_set_options(option_sets[options]));
        CALL(fpa_loop_run(loop, 1));
        const unsigned flags = take_flags();
        EXPECT(flags == (FPA_FLAG_DIVBY0 | FPA_FLAG_NAN | FPA_FLAG_INEXACT), "the flags are %#x", flags);
        EXPECT_ARRAY(as_nan, NAN);
        EXPECT_ARRAY(as_inf, INFINITY);
    }
    finish();
    CLEAR(zero, as_nan, as_inf, tenth);
}
END_TEST

START_TEST(host_values_are_frozen_and_device_values_are_not)
{
    double reals[] = {5, 7};
    int64_t integers[] = {-5, 6};
    char text[] = "3";
    mpfr_t *numbers = new_values(2, 20);
    for (int i = 0; i < 2; i++) mpfr_set_si(numbers[i], 10 + 4 * i, MPFR_RNDN);
    double *device = new_device_doubles(2);
    fpa_t r[5], source;
    for (size_t i = 0; i < LENGTH(r); i++) {
        CALL(fpa_init(r[i], 2, 2));
        CALL(fpa_keep_ternary(r[i]));
    }
    CALL(fpa_loop_begin(loop));
    CALL(fpa_set_d(r[0], reals, FPA_RNDN));
    CALL(fpa_set_si(r[1], integers));
    CALL(fpa_set_mpfr(r[2], numbers, FPA_RNDU));
    CALL(fpa_set_str(r[3], (const char *const[]){text, "5"}, 10, FPA_RNDZ));
    CALL(fpa_set_d_device(r[4], device, FPA_RNDN));
    CALL(fpa_loop_end(loop));
    EXPECT(take_flags() == 0, "a call that never ran raised a flag");
    for (size_t i = 0; i < LENGTH(r); i++) EXPECT_ARRAY(r[i], NAN, NAN);
    reals[0] = 1;
    integers[0] = 1;
    text[0] = '1';
    free_values(numbers, 2);

    for (int run = 1; run <= 2; run++) {
        INIT_ARRAY(source, run, -run);
        CALL(fpa_get_d_device(device, source, FPA_RNDN));
        CALL(fpa_loop_run(loop, 2));
        const unsigned flags = take_flags();
        EXPECT(flags == FPA_FLAG_INEXACT, "the flags are %#x", flags);
        EXPECT_ARRAY(r[0], 4, 8);
        EXPECT_TERNARIES(r[0], -1, 1);
        EXPECT_ARRAY(r[1], -4, 6);
        EXPECT_TERNARIES(r[1], 1, 0);
        EXPECT_ARRAY(r[2], 12, 16);
        EXPECT_TERNARIES(r[2], 1, 1);
        EXPECT_ARRAY(r[3], 3, 4);
        EXPECT_TERNARIES(r[3], 0, -1);
        EXPECT_ARRAY(r[4], run, -run);
        for (size_t i = 0; i < LENGTH(r); i++) CALL(fpa_set_d(r[i], (const double[]){0, 0}, FPA_RNDN));
        fpa_clear(source);
    }
    finish();
    free_on_device(device);
    CLEAR(r[0], r[1], r[2], r[3], r[4]);
}
END_TEST

START_TEST(an_orbit_is_stored_row_by_row)
{
    fpa_t orbit, from, to;
    limit_passes(_i);
    init_counting(orbit, 6, 2, 1);
    CALL(fpa_init_view(from, orbit, 0, 2, 1));
    CALL(fpa_init_view(to, orbit, 2, 2, 1));
    CALL(fpa_loop_begin(loop));
    CALL(fpa_add(to, from, from, FPA_RNDN));
    CALL(fpa_advance(from, 2));
    CALL(fpa_advance(to, 2));
    end_and_run(4);
    EXPECT_ARRAY(orbit, 1, 2, 2, 4, 4, 8, 8, 16, 16, 32, 11, 12);

    /* The handles have stayed, and the next run starts from them. */
    CALL(fpa_set_d(from, (const double[]){3, 5}, FPA_RNDN));
    CALL(fpa_loop_run(loop, 2));
    EXPECT_ARRAY(orbit, 3, 5, 6, 10, 12, 20, 8, 16, 16, 32, 11, 12);
    finish();
    CLEAR(orbit, from, to);
}
END_TEST

/* The fixed row must not stay in registers, neither when the slide writes it nor when the slide reads it. */
START_TEST(a_slide_passes_over_a_fixed_view)
{
    fpa_t orbit, from, to, fixed;
    limit_passes(_i);
    init_counting(orbit, 5, 2, 1);
    CALL(fpa_init_view(from, orbit, 0, 2, 1));
    CALL(fpa_init_view(to, orbit, 2, 2, 1));
    CALL(fpa_init_view(fixed, orbit, 4, 2, 1));
    CALL(fpa_loop_begin(loop));
    CALL(fpa_add(to, from, fixed, FPA_RNDN));
    CALL(fpa_add(fixed, fixed, fixed, FPA_RNDN));
    CALL(fpa_advance(from, 2));
    CALL(fpa_advance(to, 2));
    end_and_run(4);
    EXPECT_ARRAY(orbit, 1, 2, 6, 8, 128, 160, 64, 80, 128, 160);
    finish();
    CLEAR(orbit, from, to, fixed);
}
END_TEST

START_TEST(real_and_imaginary_parts_interleave)
{
    fpa_t z, re, im, t;
    INIT_ARRAY(z, 1, 0, 2, 3, -1, 5);
    CALL(fpa_init_view(re, z, 0, 3, 2));
    CALL(fpa_init_view(im, z, 1, 3, 2));
    CALL(fpa_init_temp(t, SMALL_PREC));
    CALL(fpa_loop_begin(loop)); /* z *= 1 + i */
    CALL(fpa_sub(t, re, im, FPA_RNDN));
    CALL(fpa_add(im, re, im, FPA_RNDN));
    CALL(fpa_swap(re, t));
    end_and_run(2);
    EXPECT_ARRAY(z, 0, 2, -6, 4, -10, -2);
    finish();
    CLEAR(z, re, im, t);
}
END_TEST

START_TEST(a_nested_loop_does_not_rewind_and_a_break_does_not_hold_back)
{
    fpa_t table, entry, limits, sum, after;
    limit_passes(_i);
    INIT_ARRAY(table, 1, 2, 4, 8, 16, 32, 64);
    INIT_ARRAY(limits, 0, 1, 2, 3);
    INIT_ARRAY(sum, 0, 0, 0, 0);
    INIT_ARRAY(after, 0, 0, 0, 0);
    CALL(fpa_init_view(entry, table, 0, 1, 1));
    CALL(fpa_loop_begin(loop));
    CALL(fpa_repeat_begin(3));
    break_at(limits);
    CALL(fpa_add(sum, sum, entry, FPA_RNDN));
    CALL(fpa_advance(entry, 1));
    CALL(fpa_repeat_end());
    CALL(fpa_add(after, after, entry, FPA_RNDN));
    end_and_run(2);
    EXPECT_ARRAY(sum, 0, 1 + 8, 3 + 24, 7 + 56);
    EXPECT_ARRAY(after, 8 + 64, 8 + 64, 8 + 64, 8 + 64);
    EXPECT_ARRAY(entry, 1);
    finish();
    CLEAR(table, entry, limits, sum, after);
}
END_TEST

START_TEST(stopped_elements_stay_stopped_until_the_next_run)
{
    fpa_t stops, count, last, t;
    limit_passes(_i);
    INIT_ARRAY(stops, 0, 2, 3, 7, 50);
    INIT_ARRAY(count, 0, 0, 0, 0, 0);
    INIT_ARRAY(last, -1, -1, -1, -1, -1);
    CALL(fpa_init_temp(t, SMALL_PREC));
    CALL(fpa_loop_begin(loop));
    CALL(fpa_pass(last));
    CALL(fpa_equal(t, last, stops)); /* it holds in one pass only */
    CALL(fpa_break_if(t));
    CALL(fpa_add_ui(count, count, 1, FPA_RNDN));
    end_and_run(10);
    EXPECT_ARRAY(last, 0, 2, 3, 7, 9);
    EXPECT_ARRAY(count, 0, 2, 3, 7, 10);
    CALL(fpa_loop_run(loop, 5));
    EXPECT_ARRAY(last, 0, 2, 3, 4, 4);
    EXPECT_ARRAY(count, 0, 4, 6, 12, 15);
    CALL(fpa_loop_run(loop, UINT64_MAX));
    EXPECT_ARRAY(last, 0, 2, 3, 7, 50);
    EXPECT_ARRAY(count, 0, 6, 9, 19, 65);
    finish();
    CLEAR(stops, count, last, t);
}
END_TEST

START_TEST(an_endless_nested_loop_ends_with_its_last_element)
{
    fpa_t limits, count;
    INIT_ARRAY(limits, 0, 5, 40);
    INIT_ARRAY(count, 0, 0, 0);
    CALL(fpa_loop_begin(loop));
    CALL(fpa_repeat_begin(UINT64_MAX));
    break_at(limits);
    CALL(fpa_add_ui(count, count, 1, FPA_RNDN));
    CALL(fpa_repeat_end());
    end_and_run(2);
    EXPECT_ARRAY(count, 0, 10, 80);
    finish();
    CLEAR(limits, count);
}
END_TEST

/* The elements that stop would divide by zero and take a negative root, beside others that go on. */
START_TEST(nothing_happens_after_a_break)
{
    static const int group_sizes[] = {1, 4};
    fpa_t stop, x, divisor;
    force_lanes(group_sizes[_i]);
    INIT_ARRAY(stop, 0, 1, NAN, -0.0, 0);
    INIT_ARRAY(divisor, 1, 0, 1, 4, 9);
    CALL(fpa_init(x, 5, _i ? 512 : 2));
    CALL(fpa_keep_ternary(x));
    CALL(fpa_set_d(x, (const double[]){16, 5, -1, 16, 0}, FPA_RNDZ));
    CALL(fpa_clear_flags());
    CALL(fpa_loop_begin(loop));
    CALL(fpa_break_if(stop));
    CALL(fpa_div(x, x, divisor, FPA_RNDN));
    CALL(fpa_sqrt(x, x, FPA_RNDN));
    end_and_run(1);
    const unsigned flags = take_flags();
    EXPECT(flags == 0, "the flags are %#x", flags);
    EXPECT_ARRAY(x, 4, _i ? 5 : 4, -1, 2, 0);
    EXPECT_TERNARIES(x, 0, _i ? 0 : -1, 0, 0, 0);
    finish();
    CLEAR(stop, x, divisor);
}
END_TEST

START_TEST(a_temporary_whose_write_was_skipped_is_nan)
{
    fpa_t skip, broken, never, t, u;
    INIT_ARRAY(skip, 0, 1);
    INIT_ARRAY(broken, 0, 0);
    INIT_ARRAY(never, 0, 0);
    CALL(fpa_init_temp(t, SMALL_PREC));
    CALL(fpa_init_temp(u, SMALL_PREC));
    CALL(fpa_loop_begin(loop));
    CALL(fpa_repeat_begin(1));
    CALL(fpa_break_if(skip));
    CALL(fpa_fill_ui(t, 5, FPA_RNDN));
    CALL(fpa_repeat_end());
    CALL(fpa_repeat_begin(0));
    CALL(fpa_fill_ui(u, 6, FPA_RNDN));
    CALL(fpa_repeat_end());
    CALL(fpa_set(broken, t, FPA_RNDN));
    CALL(fpa_set(never, u, FPA_RNDN));
    CALL(fpa_ui_sub(skip, 1, skip, FPA_RNDN));
    end_and_run(1);
    EXPECT_ARRAY(broken, 5, NAN);
    EXPECT_ARRAY(never, NAN, NAN);

    /* What an earlier pass wrote does not show either, or the way that a run is split would. */
    CALL(fpa_loop_run(loop, 2));
    EXPECT_ARRAY(broken, 5, NAN);
    finish();
    CLEAR(skip, broken, never, t, u);
}
END_TEST

START_TEST(loops_nest_to_the_stated_depth)
{
    fpa_t x;
    INIT_ARRAY(x, 0, 1);
    CALL(fpa_loop_begin(loop));
    for (int i = 0; i < FPA_LOOP_DEPTH_MAX; i++) CALL(fpa_repeat_begin(2));
    CALL(fpa_add_ui(x, x, 1, FPA_RNDN));
    for (int i = 0; i < FPA_LOOP_DEPTH_MAX; i++) CALL(fpa_repeat_end());
    end_and_run(3);
    EXPECT_COUNTING(x, 3 << FPA_LOOP_DEPTH_MAX);
    finish();
    fpa_clear(x);
}
END_TEST

/* The sum is the table's last row, which only the fourth pass reads. Shorter runs may keep it in registers. */
START_TEST(a_longer_run_notices_that_views_meet)
{
    fpa_t table, row, sum;
    INIT_ARRAY(table, 1, 2, 3, 4, 5, 6, 0, 0);
    CALL(fpa_init_view(row, table, 0, 2, 1));
    CALL(fpa_init_view(sum, table, 6, 2, 1));
    CALL(fpa_loop_begin(loop));
    CALL(fpa_add(sum, sum, row, FPA_RNDN));
    CALL(fpa_advance(row, 2));
    end_and_run(3);
    EXPECT_ARRAY(sum, 9, 12);
    EXPECT(!loop->loop->analysis->operands[0].in_memory, "the sum went to memory at each pass");
    CALL(fpa_loop_run(loop, 4));
    EXPECT_ARRAY(sum, 36, 48);
    finish();
    CLEAR(table, row, sum);
}
END_TEST

START_TEST(a_later_run_notices_that_ternary_values_are_kept)
{
    fpa_t x, r;
    INIT_ARRAY(x, 1, 3);
    INIT_ARRAY(r, 0, 0);
    CALL(fpa_loop_begin(loop));
    CALL(fpa_div_ui(r, x, 3, FPA_RNDD));
    end_and_run(1);
    CALL(fpa_keep_ternary(r));
    CALL(fpa_loop_run(loop, 1));
    EXPECT_TERNARIES(r, -1, 0);
    finish();
    CLEAR(x, r);
}
END_TEST

/* A second outer pass would run into the next row, but none is asked for. */
START_TEST(a_nested_loop_sweeps_each_row_once)
{
    fpa_t rows, at, sum;
    INIT_ARRAY(rows, 1, 2, 3, 4, 5, 6, 7, 8, 9);
    INIT_ARRAY(sum, 0, 0);
    CALL(fpa_init_view(at, rows, 0, 2, 3));
    CALL(fpa_loop_begin(loop));
    CALL(fpa_repeat_begin(3));
    CALL(fpa_add(sum, sum, at, FPA_RNDN));
    CALL(fpa_set(at, sum, FPA_RNDN));
    CALL(fpa_advance(at, 1));
    CALL(fpa_repeat_end());
    end_and_run(1);
    EXPECT_ARRAY(rows, 1, 3, 6, 4, 9, 15, 7, 8, 9);
    fpa_set_error_handler(NULL, NULL);
    EXPECT(fpa_loop_run(loop, 2) == FPA_EINVAL, "two passes, which overlap, were not refused");
    EXPECT_ARRAY(rows, 1, 3, 6, 4, 9, 15, 7, 8, 9);
    finish();
    fpa_clear(rows);
    fpa_clear(at);
    fpa_clear(sum);
}
END_TEST

void add_tests(TCase *tests)
{
    const int splits = on_gpu() ? 3 : 1;
    if (in_shard(0)) {
        tcase_add_test(tests, a_loop_runs_when_asked_and_as_often);
        tcase_add_test(tests, one_thread_records_and_any_thread_runs);
        tcase_add_test(tests, a_loop_holds_its_arrays);
        tcase_add_test(tests, options_are_frozen_and_flags_wait_for_the_run);
        tcase_add_test(tests, host_values_are_frozen_and_device_values_are_not);
        tcase_add_test(tests, real_and_imaginary_parts_interleave);
        tcase_add_test(tests, a_temporary_whose_write_was_skipped_is_nan);
        tcase_add_test(tests, loops_nest_to_the_stated_depth);
    }
    if (in_shard(1)) {
        tcase_add_loop_test(tests, an_orbit_is_stored_row_by_row, 0, splits);
        tcase_add_loop_test(tests, a_slide_passes_over_a_fixed_view, 0, splits);
        tcase_add_loop_test(tests, a_nested_loop_does_not_rewind_and_a_break_does_not_hold_back, 0, splits);
        tcase_add_loop_test(tests, stopped_elements_stay_stopped_until_the_next_run, 0, splits);
        tcase_add_test(tests, a_nested_loop_sweeps_each_row_once);
        tcase_add_test(tests, a_longer_run_notices_that_views_meet);
        tcase_add_test(tests, a_later_run_notices_that_ternary_values_are_kept);
        tcase_add_test(tests, an_endless_nested_loop_ends_with_its_last_element);
        tcase_add_loop_test(tests, nothing_happens_after_a_break, 0, 2);
    }
}
