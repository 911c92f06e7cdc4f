/* A program that checks no status: each kind of refusal reaches its read-back, and loses no value. */
#include <math.h>
#include <mpa.h>
#include <pthread.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/unchecked.h"
#include "harness/values.h"

#define N FPA_RNDN
#define NO_MODE ((fpa_rm_t)9)

static fpa_t x, y, longer, empty;

static void set_up(void)
{
    INIT_ARRAY(x, 1, 4, 9, 16);
    INIT_ARRAY(y, 5, 6, 7, 8);
    INIT_ARRAY(longer, 1, 2, 3, 4, 5);
}

static void tear_down(void)
{
    CLEAR(x, y, longer);
}

/* The call is refused, and its name reaches the read-back of x, which has kept its values. */
#define MARKS_X(name, status, ...) (RETURNS(name(__VA_ARGS__), status), EXPECT_KEPT(x, #name ":", 1, 4, 9, 16))

START_TEST(each_refusal_marks_its_destination)
{
    const size_t outside[] = {0, 1, 2, 7};
    MPFR_DECL_INIT(number, 53);
    mpfr_set_ui(number, 3, MPFR_RNDN);
    MARKS_X(fpa_add, FPA_ESHAPE, x, y, longer, N);
    MARKS_X(fpa_mul, FPA_EINVAL, x, y, empty, N);
    MARKS_X(fpa_sqrt, FPA_EINVAL, x, y, NO_MODE);
    MARKS_X(fpa_set, FPA_EINVAL, x, NULL, N);
    MARKS_X(fpa_exp, FPA_ESHAPE, x, longer, N);
    MARKS_X(fpa_sin_cos, FPA_ESHAPE, x, longer, y, N);
    EXPECT_KEPT(longer, "fpa_sin_cos", 1, 2, 3, 4, 5);
    MARKS_X(fpa_set_d, FPA_EINVAL, x, NULL, N);
    MARKS_X(fpa_set_ui, FPA_EINVAL, x, NULL);
    MARKS_X(fpa_set_d_device, FPA_EINVAL, x, NULL, N);
    MARKS_X(fpa_set_mpfr, FPA_EINVAL, x, NULL, N);
    MARKS_X(fpa_set_mpfr_strided, FPA_EINVAL, x, NULL, 0, N);
    MARKS_X(fpa_set_at, FPA_ESHAPE, x, 4, number, N);
    MARKS_X(fpa_fill_mpfr, FPA_EINVAL, x, number, NO_MODE);
    MARKS_X(fpa_fill_str, FPA_EPARSE, x, "1,5", 10, N);
    FILE *text = fmemopen("1 2 3", 5, "r");
    MARKS_X(fpa_read_text, FPA_ESHAPE, x, text, N);
    (void)fclose(text);
    MARKS_X(fpa_const_pi, FPA_EINVAL, x, NO_MODE);
    MARKS_X(fpa_pass, FPA_EINVAL, x);
    MARKS_X(fpa_gather, FPA_ESHAPE, x, y, outside, N);
    MARKS_X(fpa_scatter, FPA_ESHAPE, x, y, outside, N);
    MARKS_X(fpa_swap, FPA_EINVAL, x, empty);
    MARKS_X(fpa_swap, FPA_EINVAL, empty, x);
    MARKS_X(fpa_sum, FPA_ESHAPE, x, longer, N);
    MARKS_X(fpa_dot, FPA_ESHAPE, x, y, longer, N);
    MARKS_X(fpa_reduce_max, FPA_ESHAPE, x, longer, N);
    MARKS_X(fpa_matmul, FPA_ESHAPE, x, y, longer, N);
    MARKS_X(fpa_submatmul, FPA_ESHAPE, x, y, longer, N);
    MARKS_X(fpa_cholesky, FPA_ESHAPE, x);
    MARKS_X(fpa_ldl, FPA_ESHAPE, x, NULL);
    MARKS_X(fpa_lu, FPA_ESHAPE, x, (size_t[4]){0});
    MARKS_X(fpa_solve_triangular, FPA_ESHAPE, x, y, 0);
    MARKS_X(fpa_ldl_solve, FPA_ESHAPE, x, y);
    MARKS_X(fpa_lu_solve, FPA_ESHAPE, x, y, outside);
    MARKS_X(fpa_set_prec, FPA_ELIMIT, x, FPA_PREC_MAX + 1);
    MARKS_X(fpa_prec_round, FPA_EINVAL, x, 0, N);
    RETURNS(fpa_init_transpose(x, x), FPA_EINVAL);
    EXPECT_KEPT(x, "one handle", 1, 4, 9, 16);
    RETURNS(fpa_advance(x, 1), FPA_EINVAL);
    EXPECT_KEPT(x, "only a view can slide", 1, 4, 9, 16);
    EXPECT_FRESH(y, 5, 6, 7, 8);
}
END_TEST

START_TEST(a_refused_batch_does_not_pass_for_the_one_before)
{
    RETURNS(fpa_set_str(x, (const char *const[]){"25", "36", "forty-nine", "64"}, 10, N), FPA_EPARSE);
    RETURNS(fpa_sqrt(y, x, N), FPA_ESTALE);
    EXPECT_STALE(y, "fpa_set_str: v[2]");
    CALL(fpa_set_str(x, (const char *const[]){"25", "36", "49", "64"}, 10, N));
    CALL(fpa_sqrt(y, x, N));
    EXPECT_FRESH(y, 5, 6, 7, 8);
}
END_TEST

START_TEST(stale_values_reach_no_text_and_no_file)
{
    char path[] = "/tmp/fpa-stale-XXXXXX", *texts[4] = {0};
    FILE *f = fdopen(mkstemp(path), "w");
    EXPECT(f, "there is no temporary file");
    RETURNS(fpa_add(y, y, longer, N), FPA_ESHAPE);
    RETURNS(fpa_get_str(texts, 10, 0, y, N), FPA_ESTALE);
    EXPECT(strcmp(texts[0], "nan") == 0 && strcmp(texts[3], "nan") == 0, "the strings are not NaN");
    fpa_free_str(texts, 4);
    mpfr_t *values = new_values(8, 53);
    for (int i = 0; i < 8; i++) mpfr_set_ui(values[i], 1, MPFR_RNDN);
    RETURNS(fpa_get_mpfr_strided(values[0], 8, y, N), FPA_ESTALE);
    RETURNS(fpa_get_mpfr_strided(values[1], 2 * sizeof *values, y, N), FPA_ESTALE);
    for (int i = 0; i < 8; i++)
        EXPECT(i % 2 ? mpfr_nan_p(values[i]) : mpfr_regular_p(values[i]), "value %d is wrong", i);
    free_values(values, 8);
    RETURNS(fpa_write_text(f, y, 0, N), FPA_ESTALE);
    EXPECT(fseek(f, 0, SEEK_END) == 0 && ftell(f) == 0 && fclose(f) == 0, "text was written");

    fpa_t loaded;
    CALL(fpa_save(path, x));
    RETURNS(fpa_save(path, y), FPA_ESTALE);
    CALL(fpa_init_load(loaded, path));
    EXPECT_FRESH(loaded, 1, 4, 9, 16);
    fpa_clear(loaded);
    unlink(path);
}
END_TEST

START_TEST(no_other_array_is_loaded_for_one_that_was_not_saved)
{
    fpa_t loaded;
    FILE *f = tmpfile();
    RETURNS(fpa_add(y, y, longer, N), FPA_ESHAPE);
    RETURNS(fpa_save_stream(f, y), FPA_ESTALE);
    RETURNS(fpa_save_stream(f, NULL), FPA_EINVAL);
    CALL(fpa_save_stream(f, x));
    rewind(f);
    for (int i = 0; i < 2; i++) RETURNS(fpa_init_load_stream(loaded, f), FPA_EPARSE);
    EXPECT(strstr(fpa_last_error(), "refused"), "%s", fpa_last_error());
    CALL(fpa_init_load_stream(loaded, f));
    EXPECT_FRESH(loaded, 1, 4, 9, 16);
    fpa_clear(loaded);
    (void)fclose(f);

    char buffer[1024];
    CALL(fpa_save_memory(buffer, sizeof buffer, x));
    RETURNS(fpa_save_memory(buffer, sizeof buffer, y), FPA_ESTALE);
    RETURNS(fpa_init_load_memory(loaded, buffer, sizeof buffer), FPA_EPARSE);
    CALL(fpa_save_memory(buffer, sizeof buffer, x));
    RETURNS(fpa_save_memory(buffer, fpa_saved_size(x), longer), FPA_EINVAL);
    RETURNS(fpa_init_load_memory(loaded, buffer, sizeof buffer), FPA_EPARSE);
}
END_TEST

START_TEST(a_bad_pivot_reaches_the_solution)
{
    fpa_t a;
    size_t pivots[4] = {9, 9, 9, 9};
    CALL(fpa_init_matrix(a, 4, 4, SMALL_PREC));
    CALL(fpa_fill_ui(a, 1, N));
    RETURNS(fpa_lu(a, pivots), FPA_EDOMAIN);
    EXPECT(pivots[0] == 0 && pivots[3] == 0, "the pivots were left");
    RETURNS(fpa_lu_solve(x, a, pivots), FPA_ESTALE);
    EXPECT_KEPT(x, "fpa_lu: pivot 1", 1, 4, 9, 16);
    fpa_clear(a);
}
END_TEST

START_TEST(readers_pass_the_mark_on)
{
    const size_t order[] = {3, 2, 1, 0};
    RETURNS(fpa_add(y, y, longer, N), FPA_ESHAPE);
    RETURNS(fpa_mul(x, x, y, N), FPA_ESTALE);
    RETURNS(fpa_sum(longer, x, N), FPA_ESTALE);
    EXPECT_KEPT(longer, "fpa_add: b has 5 elements", 1, 2, 3, 4, 5);
    EXPECT(!strstr(fpa_last_error(), "fpa_mul"), "\"%s\" names more than the first refusal", fpa_last_error());

    /* These read their destinations. */
    RETURNS(fpa_nextabove(x), FPA_ESTALE);
    RETURNS(fpa_addmatmul(x, longer, longer, N), FPA_ESTALE);
    RETURNS(fpa_prec_round(x, 200, N), FPA_ESTALE);
    EXPECT_KEPT(x, "fpa_add", 1, 4, 9, 16);
    RETURNS(fpa_gather(x, y, order, N), FPA_ESTALE);
    EXPECT_KEPT(x, "fpa_add", 1, 4, 9, 16);
    RETURNS(fpa_swap(x, y), FPA_ESTALE);
    EXPECT_KEPT(x, "fpa_add", 1, 4, 9, 16);
    EXPECT_KEPT(y, "fpa_add", 5, 6, 7, 8);
}
END_TEST

/* A read-back of y fails, and leaves only zero bytes in the first `count` entries of a buffer of that type. */
#define GIVES_ZEROS(type, count, call)                                                                                 \
    do {                                                                                                               \
        type out[5];                                                                                                   \
        memset(out, 1, sizeof out);                                                                                    \
        RETURNS(call, FPA_ESTALE);                                                                                     \
        for (int i = 0; i < 5; i++) EXPECT((out[i] == 0) == (i < (count)), "%s: entry %d", #call, i);                  \
    } while (0)

START_TEST(read_backs_give_nan_or_zero)
{
    CALL(fpa_keep_ternary(y));
    RETURNS(fpa_add(y, y, longer, N), FPA_ESHAPE);
    float singles[4] = {0};
    double doubles[4] = {0};
    RETURNS(fpa_get_flt(singles, y, N), FPA_ESTALE);
    GIVES_ZEROS(long, 4, fpa_get_d_2exp(doubles, out, y, N));
    EXPECT(isnan(singles[0]) && isnan(singles[3]) && isnan(doubles[0]) && isnan(doubles[3]), "a float is no NaN");
    GIVES_ZEROS(int64_t, 4, fpa_get_si(out, y, N));
    GIVES_ZEROS(uint64_t, 4, fpa_get_ui(out, y, N));
    GIVES_ZEROS(long, 4, fpa_get_exp(out, y));
    GIVES_ZEROS(int32_t, 4, fpa_cmp(out, x, y));
    GIVES_ZEROS(int32_t, 4, fpa_cmp_d(out, y, 1));
    GIVES_ZEROS(int32_t, 4, fpa_classify(out, y));
    GIVES_ZEROS(int8_t, 4, fpa_get_ternary(out, y));
    GIVES_ZEROS(size_t, 1, fpa_count_nonzero(out, y));
    GIVES_ZEROS(size_t, 1, fpa_find(NULL, 0, out, y));
    GIVES_ZEROS(size_t, 1, fpa_argmax_abs(out, y));

    mpfr_t *numbers = new_values(4, 53);
    for (int i = 0; i < 4; i++) mpfr_set_ui(numbers[i], 1, MPFR_RNDN);
    mpfr_clear_flags();
    RETURNS(fpa_get_at(numbers[0], y, 2, N), FPA_ESTALE);
    EXPECT(mpfr_nan_p(numbers[0]) && !mpfr_nan_p(numbers[1]), "fpa_get_at fills one number");
    RETURNS(fpa_get_mpfr(numbers, y, N), FPA_ESTALE);
    EXPECT(mpfr_nan_p(numbers[3]) && mpfr_flags_save() == 0, "fpa_get_mpfr gives NaN, and raises no flag of MPFR's");
    free_values(numbers, 4);

    /* A read-back that is itself refused gives NaN too, unless its handle is empty. */
    doubles[3] = 1;
    RETURNS(fpa_get_d(doubles, empty, N), FPA_EINVAL);
    EXPECT(doubles[3] == 1, "an empty handle has no count");
    RETURNS(fpa_get_d(doubles, x, NO_MODE), FPA_EINVAL);
    EXPECT(isnan(doubles[3]), "the buffer keeps an old value");
    EXPECT_FRESH(x, 1, 4, 9, 16);
    if (settings.backend == ON_CUDA) return; /* elsewhere the host's memory is the device's */
    memset(doubles, 0, sizeof doubles);
    RETURNS(fpa_get_d_device(doubles, y, N), FPA_ESTALE);
    EXPECT(isnan(doubles[0]) && isnan(doubles[3]), "the device's buffer keeps an old value");
}
END_TEST

START_TEST(only_a_write_to_all_the_memory_lifts_the_mark)
{
    fpa_t half, backwards;
    MPFR_DECL_INIT(number, 53);
    mpfr_set_ui(number, 3, MPFR_RNDN);
    CALL(fpa_init_view(half, x, 0, 2, 1));
    CALL(fpa_init_view(backwards, x, 3, 4, -1));
    RETURNS(fpa_set(half, y, N), FPA_ESHAPE);
    EXPECT_STALE(backwards, "fpa_set");
    CALL(fpa_fill_ui(half, 0, N));
    CALL(fpa_set_at(x, 3, number, N));
    EXPECT_KEPT(x, "fpa_set", 0, 0, 9, 3);

    RETURNS(fpa_set(half, y, N), FPA_ESHAPE);
    CALL(fpa_scatter(x, y, (size_t[]){0, 1, 1, 3}, N));
    EXPECT_STALE(x, "fpa_set");
    CALL(fpa_scatter(x, y, (size_t[]){0, 2, 1, 3}, N));
    EXPECT_FRESH(x, 5, 7, 6, 8);

    RETURNS(fpa_set(half, y, N), FPA_ESHAPE);
    CALL(fpa_set(backwards, y, N));
    EXPECT_FRESH(x, 8, 7, 6, 5);
    CLEAR(half, backwards);
}
END_TEST

START_TEST(a_refused_precision_outlasts_writes)
{
    fpa_t view;
    CALL(fpa_init_view(view, x, 0, 2, 1));
    RETURNS(fpa_set_prec(x, 1000), FPA_EINVAL);
    CALL(fpa_set(x, y, N));
    EXPECT_STALE(x, "fpa_set_prec");
    RETURNS(fpa_set(y, x, N), FPA_ESTALE);
    CALL(fpa_fill_ui(y, 2, N));
    EXPECT_FRESH(y, 2, 2, 2, 2);
    fpa_clear(view);
    CALL(fpa_prec_round(x, 128, N));
    EXPECT_FRESH(x, 5, 6, 7, 8);

    RETURNS(fpa_prec_round(x, -1, N), FPA_EINVAL);
    RETURNS(fpa_add(x, y, longer, N), FPA_ESHAPE);
    CALL(fpa_set_prec(x, SMALL_PREC));
    EXPECT_FRESH(x, NAN, NAN, NAN, NAN);
}
END_TEST

START_TEST(a_write_through_a_refused_view_marks_its_array)
{
    fpa_t view, gone;
    INIT_ARRAY(gone, 1);
    RETURNS(fpa_init_block(view, gone, 0, 0, 2, 2), FPA_ESHAPE);
    fpa_clear(gone);
    RETURNS(fpa_init_view(view, x, 2, 3, 1), FPA_ESHAPE);
    EXPECT_FRESH(x, 1, 4, 9, 16);
    RETURNS(fpa_fill_ui(view, 0, N), FPA_EINVAL);
    EXPECT_KEPT(x, "fpa_fill_ui: r is empty", 1, 4, 9, 16);
    RETURNS(fpa_fill_ui(empty, 0, N), FPA_EINVAL);
    EXPECT_FRESH(x, 1, 4, 9, 16);
    EXPECT_FRESH(y, 5, 6, 7, 8);
}
END_TEST

static FILE *errors;

static void capture_stderr(void)
{
    errors = tmpfile();
    EXPECT(errors && dup2(fileno(errors), STDERR_FILENO) >= 0, "stderr cannot be captured");
}

static int lines_printed(void)
{
    int lines = 0;
    rewind(errors);
    for (int c = 0; (c = fgetc(errors)) != EOF;) lines += c == '\n';
    return lines;
}

START_TEST(nothing_floods_stderr)
{
    MPFR_DECL_INIT(number, 53);
    capture_stderr();
    for (int i = 0; i < 20000; i++) {
        fpa_mul(empty, x, x, N);
        fpa_mul(x, empty, y, N);
        fpa_add(y, y, x, N);
        fpa_get_at(number, y, 0, N);
    }
    EXPECT(lines_printed() == 3, "there are %d lines for two refusals and a read-back", lines_printed());
    for (size_t i = 0; i < 20000; i++) fpa_get_at(number, longer, 5 + i, N);
    EXPECT(lines_printed() == 3 + 5 + 3, "there are %d lines in all", lines_printed());
}
END_TEST

static void *refuse_calls(void *stop)
{
    while (!*(atomic_bool *)stop) fpa_add(y, y, longer, N);
    return NULL;
}

START_TEST(a_fork_finds_no_lock_held)
{
    atomic_bool stop = false;
    pthread_t other;
    capture_stderr();
    EXPECT(pthread_create(&other, NULL, refuse_calls, &stop) == 0, "there is no thread");
    for (int round = 0; round < 100; round++) {
        int status = -1;
        const pid_t child = fork();
        if (child == 0) {
            (void)signal(SIGALRM, SIG_DFL);
            alarm(10);
            _exit(fpa_add(x, x, longer, N) != FPA_ESHAPE);
        }
        EXPECT(waitpid(child, &status, 0) == child && status == 0, "child %d ended with status %#x", round, status);
    }
    stop = true;
    pthread_join(other, NULL);
}
END_TEST

static void count_call(fpa_status_t status, const char *message, void *calls)
{
    (void)status, (void)message;
    ++*(int *)calls;
}

START_TEST(a_program_that_checks_gets_no_marks)
{
    double values[4] = {0};
    int calls = 0;
    capture_stderr();
    CALL(fpa_set_options(FPA_OPT_CHECKED | FPA_OPT_DIV0_NAN));
    EXPECT(fpa_get_options() == (FPA_OPT_CHECKED | FPA_OPT_DIV0_NAN), "the options are %#x", fpa_get_options());
    RETURNS(fpa_add(x, y, longer, N), FPA_ESHAPE);
    EXPECT(strstr(fpa_last_error(), "fpa_add") && lines_printed() == 0, "a checked refusal is silent, but on record");
    EXPECT_FRESH(x, 1, 4, 9, 16);
    CALL(fpa_set_options(0));
    RETURNS(fpa_add(y, y, longer, N), FPA_ESHAPE);

    fpa_set_error_handler(_i ? count_call : NULL, &calls);
    RETURNS(fpa_add(x, x, longer, N), FPA_ESHAPE);
    RETURNS(fpa_get_d(values, x, NO_MODE), FPA_EINVAL);
    EXPECT(values[0] == 0, "a checked read-back changed its buffer");
    RETURNS(fpa_add(x, x, y, N), FPA_ESTALE);
    EXPECT_FRESH(x, 1, 4, 9, 16);
    CALL(fpa_set_options(FPA_OPT_CHECKED));
    EXPECT_KEPT(y, "fpa_add", 5, 6, 7, 8);
    EXPECT(calls == 3 * _i && lines_printed() == 1, "%d calls of the handler, and %d lines", calls, lines_printed());
}
END_TEST

void add_tests(TCase *tests)
{
    settings.keeps_default_handler = true;
    tcase_add_checked_fixture(tests, set_up, tear_down);
    tcase_add_test(tests, each_refusal_marks_its_destination);
    tcase_add_test(tests, a_refused_batch_does_not_pass_for_the_one_before);
    tcase_add_test(tests, stale_values_reach_no_text_and_no_file);
    tcase_add_test(tests, no_other_array_is_loaded_for_one_that_was_not_saved);
    tcase_add_test(tests, a_bad_pivot_reaches_the_solution);
    tcase_add_test(tests, readers_pass_the_mark_on);
    tcase_add_test(tests, read_backs_give_nan_or_zero);
    tcase_add_test(tests, only_a_write_to_all_the_memory_lifts_the_mark);
    tcase_add_test(tests, a_refused_precision_outlasts_writes);
    tcase_add_test(tests, a_write_through_a_refused_view_marks_its_array);
    tcase_add_test(tests, nothing_floods_stderr);
    if (settings.backend == ON_CPU) tcase_add_test(tests, a_fork_finds_no_lock_held);
    tcase_add_loop_test(tests, a_program_that_checks_gets_no_marks, 0, 2);
}
