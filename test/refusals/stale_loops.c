/* Recorded loops in a program that checks no status, and OpenMP regions inside recordings. */
#include <omp.h>
#include <pthread.h>

#include "harness/unchecked.h"

#define N FPA_RNDN

enum { THREADS = 4 };

static fpa_t x, y, longer;
static fpa_loop_t loop;

static void set_up(void)
{
    INIT_ARRAY(x, 1, 2);
    INIT_ARRAY(y, 5, 6);
    INIT_ARRAY(longer, 1, 2, 3);
}

static void tear_down(void)
{
    fpa_loop_clear(loop);
    CLEAR(x, y, longer);
}

START_TEST(a_failed_recording_marks_its_destinations_at_each_run)
{
    CALL(fpa_loop_begin(loop));
    CALL(fpa_add_ui(x, x, 1, N));
    RETURNS(fpa_add(y, x, longer, N), FPA_ESHAPE);
    RETURNS(fpa_loop_end(loop), FPA_ESHAPE);
    EXPECT_KEPT(x, "fpa_add was refused", 1, 2);
    EXPECT_KEPT(y, "fpa_add", 5, 6);
    for (int run = 0; run < 2; run++) {
        CALL(fpa_fill_ui(x, 7, N));
        CALL(fpa_fill_ui(y, 8, N));
        RETURNS(fpa_loop_run(loop, 10), FPA_EINVAL);
        EXPECT_KEPT(x, "fpa_add was refused", 7, 7);
        EXPECT_KEPT(y, "fpa_add was refused", 8, 8);
    }
    EXPECT_FRESH(longer, 1, 2, 3);
    fpa_loop_clear(loop);
    RETURNS(fpa_loop_run(loop, 10), FPA_EINVAL);
    EXPECT_FRESH(x, 7, 7);
    CALL(fpa_set_prec(y, 64)); /* so nothing holds it */
}
END_TEST

START_TEST(a_checked_recording_that_fails_holds_nothing)
{
    CALL(fpa_set_options(FPA_OPT_CHECKED));
    CALL(fpa_loop_begin(loop));
    CALL(fpa_add_ui(x, x, 1, N));
    CALL(fpa_repeat_begin(2));
    RETURNS(fpa_loop_end(loop), FPA_EINVAL);
    EXPECT(!loop->loop, "the handle is not empty");
    EXPECT_FRESH(x, 1, 2);
}
END_TEST

START_TEST(each_run_checks_its_sources)
{
    RETURNS(fpa_set(y, longer, N), FPA_ESHAPE);
    CALL(fpa_loop_begin(loop));
    CALL(fpa_add(x, x, y, N));
    CALL(fpa_loop_end(loop));
    RETURNS(fpa_loop_run(loop, 10), FPA_ESTALE);
    EXPECT_KEPT(x, "fpa_set:", 1, 2);
    CALL(fpa_fill_ui(y, 3, N));
    CALL(fpa_loop_run(loop, 10));
    EXPECT_FRESH(x, 31, 32);
}
END_TEST

START_TEST(a_recorded_write_lifts_no_mark)
{
    RETURNS(fpa_set(y, longer, N), FPA_ESHAPE);
    CALL(fpa_loop_begin(loop));
    CALL(fpa_set(y, x, N));
    CALL(fpa_loop_end(loop));
    EXPECT_STALE(y, "fpa_set:");
    CALL(fpa_loop_run(loop, 1));
    EXPECT_KEPT(y, "fpa_set:", 1, 2);
}
END_TEST

START_TEST(a_nested_loop_outside_a_recording_marks_what_it_wrote)
{
    RETURNS(fpa_repeat_begin(100), FPA_EINVAL);
    CALL(fpa_add(x, x, y, N));
    RETURNS(fpa_repeat_end(), FPA_EINVAL);
    EXPECT_STALE(x, "fpa_repeat_end: it belongs in a recording");
    EXPECT_FRESH(y, 5, 6);
}
END_TEST

START_TEST(a_break_outside_a_recording_marks_what_goes_on)
{
    for (int pass = 0; pass < 3; pass++) {
        fpa_add(x, x, y, N);
        RETURNS(fpa_break_if(y), FPA_EINVAL);
    }
    EXPECT_STALE(x, "fpa_break_if: it belongs in a recording");
}
END_TEST

START_TEST(a_run_before_the_end_marks_the_destinations)
{
    CALL(fpa_loop_begin(loop));
    CALL(fpa_add(x, x, y, N));
    RETURNS(fpa_loop_run(loop, 10), FPA_EINVAL);
    fpa_loop_clear(loop);
    EXPECT_KEPT(x, "fpa_loop_run", 1, 2);
}
END_TEST

START_TEST(a_refused_view_is_a_destination_too)
{
    fpa_t view;
    RETURNS(fpa_init_view(view, x, 1, 2, 1), FPA_ESHAPE);
    CALL(fpa_loop_begin(loop));
    RETURNS(fpa_set(view, y, N), FPA_EINVAL);
    RETURNS(fpa_loop_end(loop), FPA_EINVAL);
    CALL(fpa_set(x, y, N));
    RETURNS(fpa_loop_run(loop, 1), FPA_EINVAL);
    EXPECT_KEPT(x, "fpa_set was refused", 5, 6);
}
END_TEST

START_TEST(a_temporary_of_the_wrong_precision_is_not_read)
{
    fpa_t t;
    CALL(fpa_init_temp(t, 2));
    RETURNS(fpa_set_prec(t, SMALL_PREC), FPA_EINVAL);
    CALL(fpa_loop_begin(loop));
    CALL(fpa_set(t, y, N));
    CALL(fpa_set(x, t, N));
    CALL(fpa_loop_end(loop));
    RETURNS(fpa_loop_run(loop, 1), FPA_ESTALE);
    EXPECT_KEPT(x, "fpa_set_prec", 1, 2);
    fpa_clear(t);
}
END_TEST

/* The example of docs/guide/loops.md: a loop keeps the position that a view had when it was recorded. */
START_TEST(a_run_starts_where_the_view_was_recorded)
{
    fpa_t term;
    CALL(fpa_init_view(term, longer, 0, 1, 1));
    CALL(fpa_loop_begin(loop));
    CALL(fpa_add(x, x, term, N));
    CALL(fpa_advance(term, 1));
    CALL(fpa_loop_end(loop));
    CALL(fpa_loop_run(loop, 2));
    CALL(fpa_advance(term, 1));
    CALL(fpa_loop_run(loop, 2));
    EXPECT_FRESH(x, 7, 8);
    RETURNS(fpa_loop_run(loop, 4), FPA_ESHAPE);
    EXPECT_KEPT(x, "fpa_loop_run", 7, 8);
    fpa_clear(term);
}
END_TEST

/* With _i = 1 the recording thread makes none of the calls. */
START_TEST(a_region_inside_a_recording_is_refused)
{
    fpa_t counters[THREADS];
    omp_sched_t schedule = omp_sched_static;
    int chunk = 0;
    omp_set_schedule(omp_sched_guided, 7);
    for (int i = 0; i < THREADS; i++) INIT_ARRAY(counters[i], 0);
    CALL(fpa_loop_begin(loop));
    int threads = 0;
#pragma omp parallel num_threads(THREADS) reduction(+ : threads)
    {
        const int i = omp_get_thread_num();
        if (i >= _i) fpa_add_ui(counters[i], counters[i], 1, N);
        threads++;
    }
    EXPECT(threads == THREADS, "the region has %d threads", threads);
    RETURNS(fpa_loop_end(loop), FPA_EINVAL);
    for (int i = _i; i < THREADS; i++) EXPECT_KEPT(counters[i], "OpenMP region inside a recording", 0);
    RETURNS(fpa_loop_run(loop, 100), FPA_EINVAL);
    for (int i = _i; i < THREADS; i++) EXPECT_KEPT(counters[i], "OpenMP region inside a recording", 0);
    for (int i = 0; i < THREADS; i++) fpa_clear(counters[i]);
    omp_get_schedule(&schedule, &chunk);
    EXPECT(schedule == omp_sched_guided && chunk == 7, "the caller's schedule has changed");
}
END_TEST

static void *count_in_a_team(void *counters)
{
#pragma omp parallel num_threads(2)
    {
        fpa_ptr counter = ((fpa_ptr *)counters)[omp_get_thread_num()];
        fpa_add_ui(counter, counter, 1, N);
    }
    return NULL;
}

START_TEST(other_teams_go_on_beside_a_recording)
{
    pthread_t other;
    CALL(fpa_loop_begin(loop));
    CALL(fpa_add_ui(x, x, 1, N));
    EXPECT(pthread_create(&other, NULL, count_in_a_team, (fpa_ptr[]){y, longer}) == 0 && pthread_join(other, NULL) == 0,
           "there is no thread");
    CALL(fpa_loop_end(loop));
    EXPECT_FRESH(y, 6, 7);

    /* So do the siblings of a thread that records inside a region. */
#pragma omp parallel num_threads(2)
    {
        fpa_loop_t own;
        const bool records = omp_get_thread_num() == 0;
        if (records) fpa_loop_begin(own);
#pragma omp barrier
        fpa_add_ui(records ? x : y, records ? x : y, 1, N);
#pragma omp barrier
        if (records) {
            fpa_loop_end(own);
            fpa_loop_run(own, 100);
            fpa_loop_clear(own);
        }
    }
    EXPECT_FRESH(x, 101, 102);
    EXPECT_FRESH(y, 7, 8);
}
END_TEST

void add_tests(TCase *tests)
{
    settings.keeps_default_handler = true;
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, a_failed_recording_marks_its_destinations_at_each_run);
    tcase_add_test(tests, a_checked_recording_that_fails_holds_nothing);
    tcase_add_test(tests, each_run_checks_its_sources);
    tcase_add_test(tests, a_recorded_write_lifts_no_mark);
    tcase_add_test(tests, a_nested_loop_outside_a_recording_marks_what_it_wrote);
    tcase_add_test(tests, a_break_outside_a_recording_marks_what_goes_on);
    tcase_add_test(tests, a_run_before_the_end_marks_the_destinations);
    tcase_add_test(tests, a_refused_view_is_a_destination_too);
    tcase_add_test(tests, a_temporary_of_the_wrong_precision_is_not_read);
    tcase_add_test(tests, a_run_starts_where_the_view_was_recorded);
    tcase_add_loop_test(tests, a_region_inside_a_recording_is_refused, 0, 2);
    tcase_add_test(tests, other_teams_go_on_beside_a_recording);
}
