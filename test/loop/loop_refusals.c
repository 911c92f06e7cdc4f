/* What a recording refuses. Its end then fails, the handle is empty, and no array has changed. */
#include <string.h>

#include "harness/refusal.h"
#include "harness/small_arrays.h"
#include "harness/values.h"

enum { COUNT = 4, LONG_COUNT = 40 };

static fpa_loop_t loop;
static fpa_t x, y, track, t;

static void make_arrays(void)
{
    init_counting(x, 1, COUNT, 1);
    init_counting(y, 1, COUNT, 11);
    init_counting(track, 1, LONG_COUNT, 21);
    CALL(fpa_keep_ternary(x));
    CALL(fpa_init_temp(t, SMALL_PREC));
}

static void expect_arrays_whole(void)
{
    EXPECT(take_flags() == 0, "a refused loop raised a flag");
    EXPECT_COUNTING(x, 1);
    EXPECT_COUNTING(y, 11);
    EXPECT_COUNTING(track, 21);
}

/* The precision can change only if no failed loop still holds the array. */
static void clear_all(void)
{
    expect_arrays_whole();
    CALL(fpa_set_prec(x, 1));
    CALL(fpa_set_prec(y, 1));
    CALL(fpa_set_prec(track, 1));
    CLEAR(x, y, track, t);
}

static void begin(void)
{
    CALL(fpa_loop_begin(loop));
    CALL(fpa_add(x, x, y, FPA_RNDN));
}

static void expect_end_to_fail(const char *cause)
{
    EXPECT(fpa_loop_end(loop) != FPA_OK, "the recording ended well after %s", cause);
    EXPECT(strncmp(fpa_last_error(), "fpa_loop_end:", 13) == 0, "the error is \"%s\"", fpa_last_error());
    EXPECT(!loop->loop, "the handle is not empty after %s", cause);
    expect_arrays_whole();
}

#define SPOILS(call, status, words) (begin(), REFUSED_AS(#call, call, status, words), expect_end_to_fail(#call))
#define NOT_RECORDED(call) (begin(), REFUSED_AS(#call, call, FPA_EINVAL, ""), expect_end_to_fail(#call))

START_TEST(read_backs_are_refused)
{
    double reals[COUNT];
    float floats[COUNT];
    int64_t integers[COUNT];
    uint64_t naturals[COUNT];
    long exponents[COUNT];
    int32_t answers[COUNT];
    int8_t ternary[COUNT];
    char *texts[COUNT];
    size_t index[COUNT], found = 0;
    unsigned flags = 0;
    mpfr_t *numbers = new_values(COUNT, SMALL_PREC);
    make_arrays();
    NOT_RECORDED(fpa_get_d(reals, x, FPA_RNDN));
    NOT_RECORDED(fpa_get_flt(floats, x, FPA_RNDN));
    NOT_RECORDED(fpa_get_si(integers, x, FPA_RNDN));
    NOT_RECORDED(fpa_get_ui(naturals, x, FPA_RNDN));
    NOT_RECORDED(fpa_get_exp(exponents, x));
    NOT_RECORDED(fpa_get_d_2exp(reals, exponents, x, FPA_RNDN));
    NOT_RECORDED(fpa_get_mpfr(numbers, x, FPA_RNDN));
    NOT_RECORDED(fpa_get_at(numbers[0], x, 0, FPA_RNDN));
    NOT_RECORDED(fpa_get_str(texts, 10, 5, x, FPA_RNDN));
    NOT_RECORDED(fpa_cmp(answers, x, y));
    NOT_RECORDED(fpa_cmpabs(answers, x, y));
    NOT_RECORDED(fpa_cmp_ui(answers, x, 1));
    NOT_RECORDED(fpa_sgn(answers, x));
    NOT_RECORDED(fpa_classify(answers, x));
    NOT_RECORDED(fpa_count_nonzero(&found, x));
    NOT_RECORDED(fpa_find(index, COUNT, &found, x));
    NOT_RECORDED(fpa_get_flags(&flags));
    NOT_RECORDED(fpa_get_ternary(ternary, x));
    free_values(numbers, COUNT);
    clear_all();
}
END_TEST

START_TEST(calls_that_are_not_elementwise_are_refused)
{
    const size_t index[COUNT] = {3, 2, 1, 0};
    mpfr_t *numbers = new_values(1, SMALL_PREC);
    fpa_loop_t other;
    make_arrays();
    NOT_RECORDED(fpa_set_at(x, 0, numbers[0], FPA_RNDN));
    NOT_RECORDED(fpa_gather(x, y, index, FPA_RNDN));
    NOT_RECORDED(fpa_scatter(x, y, index, FPA_RNDN));
    NOT_RECORDED(fpa_set_prec(track, 200));
    NOT_RECORDED(fpa_prec_round(track, 2, FPA_RNDN));
    NOT_RECORDED(fpa_loop_begin(other));
    EXPECT(!other->loop, "a failed begin left a loop");

    CALL(fpa_loop_begin(other));
    CALL(fpa_add(y, y, y, FPA_RNDN));
    CALL(fpa_loop_end(other));
    NOT_RECORDED(fpa_loop_run(other, 1));
    NOT_RECORDED(fpa_loop_run(loop, 1));
    fpa_loop_clear(other);
    free_values(numbers, 1);
    clear_all();
}
END_TEST

START_TEST(any_refused_call_spoils_the_recording)
{
    fpa_t none = {{NULL}}, wide;
    make_arrays();
    CALL(fpa_init(wide, COUNT, 700));
    SPOILS(fpa_add(x, x, none, FPA_RNDN), FPA_EINVAL, "b");
    SPOILS(fpa_add(x, x, y, (fpa_rm_t)9), FPA_EINVAL, "9");
    SPOILS(fpa_add(x, x, track, FPA_RNDN), FPA_ESHAPE, "b");
    SPOILS(fpa_fill_str(x, "1.2.3", 10, FPA_RNDN), FPA_EPARSE, "");
    SPOILS(fpa_init(none, 1, 0), FPA_EINVAL, "");
    SPOILS(fpa_init_view(none, x, COUNT, 1, 1), FPA_ESHAPE, "");
    SPOILS(fpa_advance(x, 1), FPA_EINVAL, "view");
    SPOILS(fpa_break_if(none), FPA_EINVAL, "cond");
    begin();
    EXPECT(fpa_swap(y, wide) != FPA_OK, "a recorded swap changed a precision");
    expect_end_to_fail("a swap of two precisions");
    fpa_clear(wide);
    clear_all();
}
END_TEST

START_TEST(a_loop_has_one_shape)
{
    fpa_t one, column;
    make_arrays();
    CALL(fpa_init_view(one, track, 0, 1, 1));
    CALL(fpa_init_view2(column, track, 0, COUNT, 1, 1, 1));
    SPOILS(fpa_add(track, track, track, FPA_RNDN), FPA_ESHAPE, "");
    SPOILS(fpa_fill_ui(one, 1, FPA_RNDN), FPA_ESHAPE, "");
    SPOILS(fpa_pass(column), FPA_ESHAPE, "");

    /* A temporary has no shape of its own, so what it reads must suit a destination that may come later. */
    CALL(fpa_loop_begin(loop));
    (void)fpa_set(t, track, FPA_RNDN);
    (void)fpa_set(x, t, FPA_RNDN);
    expect_end_to_fail("a source that is longer than the loop");
    begin();
    (void)fpa_break_if(track);
    expect_end_to_fail("a condition that is longer than the loop");
    CLEAR(one, column);
    clear_all();
}
END_TEST

/* Two views of the track, each of which slides once a pass. The first is written. */
static const struct meeting {
    const char *name;
    struct {
        size_t first, count;
        ptrdiff_t step, slide;
    } views[2];
    bool both_written, late; /* late: it takes more than two passes to arise */
} meetings[] = {
    {"a shifted read", {{0, COUNT, 1, 0}, {1, COUNT, 1, 0}}, false, false},
    {"a shifted write", {{0, COUNT, 1, 0}, {3, COUNT, 1, 0}}, true, false},
    {"a reversed read", {{0, COUNT, 1, 0}, {3, COUNT, -1, 0}}, false, false},
    {"a read with another step", {{0, COUNT, 2, 0}, {0, COUNT, 3, 0}}, false, false},
    {"a broadcast of a written element", {{0, COUNT, 1, 0}, {2, 1, 1, 0}}, false, false},
    {"a slide shorter than the view", {{0, COUNT, 1, COUNT - 1}, {30, COUNT, 1, 0}}, false, false},
    {"real parts that slide onto imaginary ones", {{0, COUNT, 2, 0}, {1, COUNT, 2, 1}}, false, false},
    {"a source that slides into the destination", {{0, COUNT, 1, 0}, {9, 1, 1, -1}}, false, true},
    {"a destination that slides onto a source", {{0, COUNT, 1, COUNT}, {21, COUNT, 1, 0}}, false, true},
};

START_TEST(elements_must_not_meet)
{
    make_arrays();
    for (const struct meeting *m = meetings; m < meetings + LENGTH(meetings); m++) {
        fpa_t v[2];
        for (int i = 0; i < 2; i++)
            CALL(fpa_init_view(v[i], track, m->views[i].first, m->views[i].count, m->views[i].step));
        begin();
        (void)fpa_add(v[0], v[0], y, FPA_RNDN);
        (void)fpa_add(m->both_written ? v[1] : x, v[1], y, FPA_RNDN);
        for (int i = 0; i < 2; i++)
            if (m->views[i].slide) (void)fpa_advance(v[i], m->views[i].slide);
        if (m->late) {
            CALL(fpa_loop_end(loop));
            EXPECT(fpa_loop_run(loop, 8) != FPA_OK, "the loop ran with %s", m->name);
            fpa_loop_clear(loop);
            expect_arrays_whole();
        } else {
            expect_end_to_fail(m->name);
        }
        EXPECT(strstr(fpa_last_error(), "element"), "%s is reported as \"%s\"", m->name, fpa_last_error());
        CLEAR(v[0], v[1]);
    }
    clear_all();
}
END_TEST

START_TEST(a_temporary_lives_only_in_a_recording)
{
    fpa_t v;
    double reals[COUNT];
    make_arrays();
    SPOILS(fpa_add(x, x, t, FPA_RNDN), FPA_EINVAL, "temporary");
    SPOILS(fpa_add(t, t, x, FPA_RNDN), FPA_EINVAL, "temporary");
    SPOILS(fpa_break_if(t), FPA_EINVAL, "temporary");
    SPOILS(fpa_nextabove(t), FPA_EINVAL, "temporary");
    REFUSED(fpa_set(t, x, FPA_RNDN), FPA_EINVAL, "temporary");
    REFUSED(fpa_set(x, t, FPA_RNDN), FPA_EINVAL, "temporary");
    REFUSED(fpa_fill_ui(t, 1, FPA_RNDN), FPA_EINVAL, "temporary");
    REFUSED(fpa_get_d(reals, t, FPA_RNDN), FPA_EINVAL, "temporary");
    REFUSED(fpa_swap(x, t), FPA_EINVAL, "temporary");
    REFUSED(fpa_init_view(v, t, 0, 1, 1), FPA_EINVAL, "temporary");
    REFUSED(fpa_init_temp(v, 0), FPA_EINVAL, "");
    REFUSED(fpa_init_temp(v, FPA_PREC_MAX + 1), FPA_ELIMIT, "65536");

    /* A write in one recording does not count in the next. */
    begin();
    CALL(fpa_set(t, x, FPA_RNDN));
    CALL(fpa_loop_end(loop));
    fpa_loop_clear(loop);
    SPOILS(fpa_set(x, t, FPA_RNDN), FPA_EINVAL, "temporary");
    clear_all();
}
END_TEST

START_TEST(beginnings_and_ends_must_pair)
{
    make_arrays();
    REFUSED(fpa_repeat_begin(2), FPA_EINVAL, "");
    REFUSED(fpa_repeat_end(), FPA_EINVAL, "");
    REFUSED(fpa_break_if(x), FPA_EINVAL, "");
    REFUSED(fpa_pass(x), FPA_EINVAL, "");
    REFUSED(fpa_loop_end(loop), FPA_EINVAL, "");
    REFUSED(fpa_loop_run(loop, 1), FPA_EINVAL, "loop");
    REFUSED(fpa_loop_run(NULL, 1), FPA_EINVAL, "loop");
    REFUSED(fpa_loop_begin(NULL), FPA_EINVAL, "loop");
    NOT_RECORDED(fpa_repeat_end());
    begin();
    CALL(fpa_repeat_begin(2));
    expect_end_to_fail("a repeat without an end");

    /* Clearing abandons a recording. */
    begin();
    fpa_loop_clear(loop);
    fpa_loop_clear(loop);
    REFUSED(fpa_pass(x), FPA_EINVAL, "");
    clear_all();
}
END_TEST

START_TEST(a_limit_refuses_the_very_call_that_passes_it)
{
    make_arrays();
    begin();
    for (int i = 0; i < FPA_LOOP_DEPTH_MAX; i++) CALL(fpa_repeat_begin(2));
    REFUSED(fpa_repeat_begin(2), FPA_ELIMIT, "7");
    for (int i = 0; i < FPA_LOOP_DEPTH_MAX; i++) (void)fpa_repeat_end();
    expect_end_to_fail("too deep a nest");

    begin();
    for (int i = 1; i < FPA_LOOP_CALLS_MAX; i++) CALL(fpa_add(x, x, y, FPA_RNDN));
    REFUSED(fpa_add(x, x, y, FPA_RNDN), FPA_ELIMIT, "1024");
    expect_end_to_fail("too many calls");
    clear_all();
}
END_TEST

START_TEST(a_run_that_would_leave_an_array_is_refused)
{
    const bool backward = _i;
    fpa_t entry, sum;
    make_arrays();
    INIT_ARRAY(sum, 0, 0);
    CALL(fpa_init_view(entry, track, backward ? LONG_COUNT - 1 : 0, 1, 1));
    CALL(fpa_loop_begin(loop));
    CALL(fpa_repeat_begin(4));
    CALL(fpa_add(sum, sum, entry, FPA_RNDN));
    CALL(fpa_advance(entry, backward ? -1 : 1));
    CALL(fpa_repeat_end());
    CALL(fpa_loop_end(loop));
    REFUSED(fpa_loop_run(loop, LONG_COUNT / 4 + 1), FPA_ESHAPE, "");
    REFUSED(fpa_loop_run(loop, ((uint64_t)1 << 62) + 1), FPA_ESHAPE, "");
    REFUSED(fpa_loop_run(loop, UINT64_MAX), FPA_ESHAPE, "");
    EXPECT_ARRAY(sum, 0, 0);

    /* The last slide leaves the track, but nothing is read there. */
    CALL(fpa_loop_run(loop, LONG_COUNT / 4));
    EXPECT_ARRAY(sum, 1620, 1620);
    fpa_loop_clear(loop);
    CLEAR(entry, sum);
    clear_all();
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, read_backs_are_refused);
    tcase_add_test(tests, calls_that_are_not_elementwise_are_refused);
    tcase_add_test(tests, any_refused_call_spoils_the_recording);
    tcase_add_test(tests, a_loop_has_one_shape);
    tcase_add_test(tests, elements_must_not_meet);
    tcase_add_test(tests, a_temporary_lives_only_in_a_recording);
    tcase_add_test(tests, beginnings_and_ends_must_pair);
    tcase_add_test(tests, a_limit_refuses_the_very_call_that_passes_it);
    tcase_add_loop_test(tests, a_run_that_would_leave_an_array_is_refused, 0, 2);
}
