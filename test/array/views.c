/* Matrices and views: which elements they show, what they keep alive, and what is refused. */
#include <math.h>
#include <stdlib.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/refusal.h"
#include "harness/small_arrays.h"
#include "harness/values.h"

#define EXPECT_SHAPE(x, rows, cols)                                                                                    \
    EXPECT(fpa_rows(x) == (rows) && fpa_cols(x) == (cols) && fpa_count(x) == (size_t)(rows) * (cols),                  \
           "the shape is %zu x %zu, with %zu elements", fpa_rows(x), fpa_cols(x), fpa_count(x))

/* The handle starts as rubbish, as one on the stack may. */
#define NO_VIEW(v, call, status)                                                                                       \
    ((v)->array = (struct fpa_array *)(v), REFUSED(call, status, ""), EXPECT(!(v)->array, "the handle is not empty"))

START_TEST(matrices_have_a_shape)
{
    fpa_t x;
    CALL(fpa_init_matrix(x, 2, 3, SMALL_PREC));
    EXPECT_SHAPE(x, 2, 3);
    EXPECT_ARRAY(x, NAN, NAN, NAN, NAN, NAN, NAN);
    CALL(fpa_index(x));
    EXPECT_COUNTING(x, 0);
    fpa_clear(x);
    CALL(fpa_init(x, 5, SMALL_PREC));
    EXPECT_SHAPE(x, 1, 5);
    fpa_clear(x);
    CALL(fpa_init_matrix(x, 0, 3, SMALL_PREC));
    EXPECT_SHAPE(x, 0, 3);
    fpa_clear(x);
    NO_VIEW(x, fpa_init_matrix(x, (size_t)1 << 32, (size_t)1 << 32, SMALL_PREC), FPA_ELIMIT);
    NO_VIEW(x, fpa_init_matrix(x, 2, 3, 0), FPA_EINVAL);
}
END_TEST

START_TEST(views_show_their_elements)
{
    fpa_t x, strided, reversed, repeated, skewed, block, transpose;
    init_counting(x, 3, 4, 0);
    CALL(fpa_init_view(strided, x, 1, 4, 3));
    EXPECT_SHAPE(strided, 1, 4);
    EXPECT(fpa_get_prec(strided) == SMALL_PREC, "a view has %ld bits", fpa_get_prec(strided));
    EXPECT_ARRAY(strided, 1, 4, 7, 10);
    CALL(fpa_init_view(reversed, x, 10, 3, -5));
    EXPECT_ARRAY(reversed, 10, 5, 0);
    CALL(fpa_init_view(repeated, x, 11, 3, 0));
    EXPECT_ARRAY(repeated, 11, 11, 11);
    CALL(fpa_init_view2(skewed, x, 2, 3, 1, 3, -1));
    EXPECT_SHAPE(skewed, 3, 3);
    EXPECT_ARRAY(skewed, 2, 1, 0, 3, 2, 1, 4, 3, 2);
    CALL(fpa_init_block(block, x, 1, 1, 2, 3));
    EXPECT_SHAPE(block, 2, 3);
    EXPECT_ARRAY(block, 5, 6, 7, 9, 10, 11);
    CALL(fpa_init_transpose(transpose, x));
    EXPECT_SHAPE(transpose, 4, 3);
    EXPECT_ARRAY(transpose, 0, 4, 8, 1, 5, 9, 2, 6, 10, 3, 7, 11);
    CLEAR(x, strided, reversed, repeated, skewed, block, transpose);
}
END_TEST

START_TEST(views_of_views_count_their_parents_elements)
{
    fpa_t x, odd, back, matrix, block, transpose, corner, row, column, diagonal, again, v;
    init_counting(x, 4, 5, 0);
    CALL(fpa_init_view(odd, x, 1, 10, 2));
    CALL(fpa_init_view(back, odd, 9, 4, -3));
    EXPECT_ARRAY(back, 19, 13, 7, 1);
    CALL(fpa_init_view2(matrix, odd, 0, 2, 5, 3, 2));
    EXPECT_ARRAY(matrix, 1, 5, 9, 11, 15, 19);

    CALL(fpa_init_block(block, x, 1, 1, 3, 3));
    CALL(fpa_init_transpose(transpose, block));
    CALL(fpa_init_block(corner, transpose, 1, 0, 2, 2));
    EXPECT_ARRAY(corner, 7, 12, 8, 13);
    CALL(fpa_init_view(row, block, 3, 3, 1));
    EXPECT_ARRAY(row, 11, 12, 13);
    CALL(fpa_init_view(column, block, 8, 3, -3));
    EXPECT_ARRAY(column, 18, 13, 8);
    CALL(fpa_init_view(diagonal, block, 2, 3, 2));
    EXPECT_ARRAY(diagonal, 8, 12, 16);
    CALL(fpa_init_transpose(again, transpose));
    EXPECT_ARRAY(again, 6, 7, 8, 11, 12, 13, 16, 17, 18);

    /* These run over the end of a row, where the memory jumps. */
    NO_VIEW(v, fpa_init_view(v, block, 0, 9, 1), FPA_ESHAPE);
    NO_VIEW(v, fpa_init_view(v, transpose, 1, 3, 1), FPA_ESHAPE);
    NO_VIEW(v, fpa_init_view2(v, block, 0, 2, 2, 2, 1), FPA_ESHAPE);
    CLEAR(x, odd, back, matrix, block, transpose, corner, row, column, diagonal, again);
}
END_TEST

START_TEST(views_outside_their_parent_are_refused)
{
    fpa_t x, part, v;
    init_counting(x, 3, 4, 0);
    NO_VIEW(v, fpa_init_view(v, x, 12, 1, 1), FPA_ESHAPE);
    NO_VIEW(v, fpa_init_view(v, x, 0, 13, 1), FPA_ESHAPE);
    NO_VIEW(v, fpa_init_view(v, x, 3, 3, -2), FPA_ESHAPE);
    NO_VIEW(v, fpa_init_view2(v, x, 1, 3, 4, 4, 1), FPA_ESHAPE);
    NO_VIEW(v, fpa_init_view2(v, x, 0, 2, 4, 2, -1), FPA_ESHAPE);
    NO_VIEW(v, fpa_init_block(v, x, 0, 2, 1, 3), FPA_ESHAPE);
    NO_VIEW(v, fpa_init_block(v, x, 2, 0, 2, 1), FPA_ESHAPE);
    CALL(fpa_init_view(part, x, 2, 4, 1));
    NO_VIEW(v, fpa_init_view(v, part, 0, 5, 1), FPA_ESHAPE);
    NO_VIEW(v, fpa_init_view(v, part, 0, 2, -1), FPA_ESHAPE);

    /* Modulo 2^64, most of these end inside x. */
    const ptrdiff_t quarter = (ptrdiff_t)1 << 62;
    NO_VIEW(v, fpa_init_view(v, x, 0, 5, quarter), FPA_ESHAPE);
    NO_VIEW(v, fpa_init_view(v, x, 0, 3, PTRDIFF_MIN), FPA_ESHAPE);
    NO_VIEW(v, fpa_init_view(v, x, 5, 3, PTRDIFF_MAX), FPA_ESHAPE);
    NO_VIEW(v, fpa_init_view(v, x, SIZE_MAX, 2, 1), FPA_ESHAPE);
    NO_VIEW(v, fpa_init_view2(v, x, 0, 2, quarter, 2, -quarter), FPA_ESHAPE);
    NO_VIEW(v, fpa_init_block(v, x, SIZE_MAX, 0, 2, 1), FPA_ESHAPE);
    NO_VIEW(v, fpa_init_block(v, x, 0, SIZE_MAX, 1, 2), FPA_ESHAPE);
    NO_VIEW(v, fpa_init_view2(v, x, 0, (size_t)1 << 32, 0, (size_t)1 << 32, 0), FPA_ELIMIT);

    /* A step that is never taken may be anything. */
    CALL(fpa_init_view2(v, part, 1, 1, PTRDIFF_MIN, 1, PTRDIFF_MAX));
    EXPECT_ARRAY(v, 3);
    CLEAR(x, part, v);
    NO_VIEW(v, fpa_init_view(v, x, 0, 0, 1), FPA_EINVAL);
    NO_VIEW(v, fpa_init_transpose(v, x), FPA_EINVAL);
}
END_TEST

START_TEST(empty_views_touch_nothing)
{
    fpa_t x, end, no_rows, no_cols;
    init_counting(x, 3, 4, 0);
    CALL(fpa_init_view(end, x, 12, 0, 1));
    CALL(fpa_init_block(no_rows, x, 3, 0, 0, 4));
    CALL(fpa_init_transpose(no_cols, no_rows));
    EXPECT_SHAPE(end, 1, 0);
    EXPECT_SHAPE(no_rows, 0, 4);
    EXPECT_SHAPE(no_cols, 4, 0);
    const fpa_ptr views[] = {end, no_rows, no_cols};
    for (size_t i = 0; i < LENGTH(views); i++) {
        double untouched = 77;
        size_t nonzero = 1;
        CALL(fpa_fill_str(views[i], "0.1", 10, FPA_RNDN));
        CALL(fpa_add(views[i], views[i], views[i], FPA_RNDN));
        CALL(fpa_get_d(&untouched, views[i], FPA_RNDN));
        CALL(fpa_count_nonzero(&nonzero, views[i]));
        EXPECT(untouched == 77 && nonzero == 0, "view %zu has an element", i);
    }
    EXPECT(take_flags() == 0, "an empty view raised a flag");
    EXPECT_COUNTING(x, 0);
    CLEAR(x, end, no_rows, no_cols);
}
END_TEST

static void expect_unusable(fpa_ptr view, fpa_ptr pair)
{
    double reals[2] = {77, 77};
    const size_t index[2] = {0, 1};
    REFUSED(fpa_set(pair, view, FPA_RNDN), FPA_ESHAPE, "x");
    REFUSED(fpa_set(view, pair, FPA_RNDN), FPA_ESHAPE, "r");
    REFUSED(fpa_fill_ui(view, 1, FPA_RNDN), FPA_ESHAPE, "r");
    REFUSED(fpa_set_d(view, reals, FPA_RNDN), FPA_ESHAPE, "r");
    REFUSED(fpa_get_d(reals, view, FPA_RNDN), FPA_ESHAPE, "x");
    REFUSED(fpa_gather(pair, view, index, FPA_RNDN), FPA_ESHAPE, "x");
    REFUSED(fpa_scatter(view, pair, index, FPA_RNDN), FPA_ESHAPE, "r");
    REFUSED(fpa_swap(pair, view), FPA_ESHAPE, "b");
    EXPECT(reals[0] == 77 && reals[1] == 77, "a refused call wrote to the host");
}

START_TEST(views_slide_along_their_owner)
{
    fpa_t x, even, v, pair;
    init_counting(x, 1, 8, 0);
    init_counting(pair, 1, 2, 50);
    CALL(fpa_init_view(even, x, 0, 2, 2));
    CALL(fpa_init_view(v, even, 0, 2, 1));
    CALL(fpa_advance(v, 5));
    EXPECT_ARRAY(v, 5, 7);
    EXPECT_ARRAY(even, 0, 2);
    CALL(fpa_advance(v, 1));
    expect_unusable(v, pair);
    CALL(fpa_advance(v, -7));
    expect_unusable(v, pair);
    CALL(fpa_advance(v, 2));
    EXPECT_ARRAY(v, 1, 3);

    /* Whether a slide too far to count is refused at once or on use, it never wraps around into x. */
    fpa_status_t status = FPA_OK;
    for (int i = 0; i < 2 && status == FPA_OK; i++) status = fpa_advance(v, PTRDIFF_MIN);
    if (status == FPA_OK) expect_unusable(v, pair);

    REFUSED(fpa_advance(x, 1), FPA_EINVAL, "view");
    EXPECT_COUNTING(x, 0);
    EXPECT_COUNTING(pair, 50);
    CLEAR(x, even, v, pair);
}
END_TEST

/* Every small view: it is a destination exactly if its elements differ. */
START_TEST(a_destination_must_not_repeat_an_element)
{
    enum { COUNT = 49, FIRST = 24, SIDE = 4, STEP = 4 };
    fpa_t x, v;
    init_counting(x, 1, COUNT, 0);
    mpfr_t *values = new_values(SIDE * SIDE, SMALL_PREC);
    for (int shape = 0; shape < SIDE * SIDE; shape++) {
        const int rows = 1 + shape / SIDE, cols = 1 + shape % SIDE;
        for (int steps = 0; steps < (2 * STEP + 1) * (2 * STEP + 1); steps++) {
            const int row_step = steps / (2 * STEP + 1) - STEP, col_step = steps % (2 * STEP + 1) - STEP;
            bool seen[COUNT] = {false};
            bool repeats = false;
            for (int i = 0; i < rows * cols; i++) {
                const int at = FIRST + i / cols * row_step + i % cols * col_step;
                repeats |= seen[at];
                seen[at] = true;
                mpfr_set_si(values[i], at, MPFR_RNDN);
            }
            CALL(fpa_init_view2(v, x, FIRST, rows, row_step, cols, col_step));
            const fpa_status_t status = fpa_set_mpfr(v, values, FPA_RNDN);
            EXPECT(status == (repeats ? FPA_ESHAPE : FPA_OK), "%d x %d with steps %d and %d gave status %d", rows, cols,
                   row_step, col_step, (int)status);
            if (repeats) {
                REFUSED(fpa_add(v, v, v, FPA_RNDN), FPA_ESHAPE, "r");
                REFUSED(fpa_fill_ui(v, 1, FPA_RNDN), FPA_ESHAPE, "r");
                REFUSED(fpa_nextabove(v), FPA_ESHAPE, "");
            }
            fpa_clear(v);
        }
    }
    EXPECT_COUNTING(x, 0);
    fpa_clear(x);
    free_values(values, SIDE * SIDE);
}
END_TEST

START_TEST(rows_and_columns_broadcast)
{
    fpa_t r, row, column, one, tall;
    init_counting(r, 2, 3, 0);
    INIT_ARRAY(row, 10, 20, 30);
    init_counting(column, 2, 1, 1);
    CALL(fpa_add(r, row, column, FPA_RNDN));
    EXPECT_ARRAY(r, 11, 21, 31, 12, 22, 32);
    CALL(fpa_init_block(one, r, 0, 1, 1, 1));
    CALL(fpa_add(r, r, one, FPA_RNDN));
    EXPECT_ARRAY(r, 32, 42, 52, 33, 43, 53);

    CALL(fpa_init_transpose(tall, r));
    REFUSED(fpa_add(r, tall, row, FPA_RNDN), FPA_ESHAPE, "a");
    REFUSED(fpa_add(tall, tall, row, FPA_RNDN), FPA_ESHAPE, "b");
    REFUSED(fpa_set(row, r, FPA_RNDN), FPA_ESHAPE, "x");
    REFUSED(fpa_set(column, row, FPA_RNDN), FPA_ESHAPE, "x");
    EXPECT_ARRAY(r, 32, 42, 52, 33, 43, 53);
    CLEAR(r, row, column, one, tall);
}
END_TEST

START_TEST(a_view_holds_its_array)
{
    fpa_t x, v, inner, other;
    init_counting(x, 1, 6, 0);
    CALL(fpa_init_view(v, x, 0, 6, 1));
    REFUSED(fpa_set_prec(x, 200), FPA_EINVAL, "view");
    REFUSED(fpa_prec_round(x, 2, FPA_RNDN), FPA_EINVAL, "view");
    REFUSED(fpa_set_prec(v, 200), FPA_EINVAL, "view");
    EXPECT_COUNTING(x, 0);
    fpa_clear(v);
    CALL(fpa_prec_round(x, 2, FPA_RNDZ));
    EXPECT_ARRAY(x, 0, 1, 2, 3, 4, 4);

    CALL(fpa_init_view(v, x, 0, 3, 1));
    CALL(fpa_init_view(inner, v, 1, 2, 1));
    CLEAR(x, v);
    init_counting(other, 1, 6, 50); /* it would take the memory, if that were free */
    EXPECT_ARRAY(inner, 1, 2);
    CALL(fpa_advance(inner, 2));
    CALL(fpa_add(inner, inner, inner, FPA_RNDN));
    EXPECT_ARRAY(inner, 6, 8);
    EXPECT_COUNTING(other, 50);
    CLEAR(inner, other);
}
END_TEST

START_TEST(plain_arrays_swap_shapes_and_precisions)
{
    fpa_t a, b;
    init_counting(a, 2, 3, 0);
    CALL(fpa_init(b, 2, 700));
    CALL(fpa_swap(a, b));
    CALL(fpa_swap(b, b));
    EXPECT_SHAPE(a, 1, 2);
    EXPECT_SHAPE(b, 2, 3);
    EXPECT(fpa_get_prec(a) == 700 && fpa_get_prec(b) == SMALL_PREC, "the precisions stayed");
    EXPECT_ARRAY(a, NAN, NAN);
    EXPECT_COUNTING(b, 0);
    EXPECT(take_flags() == 0, "a swap raised a flag");
    CLEAR(a, b);
}
END_TEST

START_TEST(views_and_held_arrays_swap_values)
{
    fpa_t a, b, top, bottom, repeated, wide;
    init_counting(a, 2, 2, 0);
    init_counting(b, 2, 2, 10);
    CALL(fpa_init_view(top, a, 0, 2, 1));
    CALL(fpa_swap(a, b));
    EXPECT_ARRAY(top, 10, 11);
    EXPECT_COUNTING(b, 0);
    CALL(fpa_init_view(bottom, a, 3, 2, -1));
    CALL(fpa_set_nan(top));
    CALL(fpa_clear_flags());
    CALL(fpa_swap(top, bottom));
    CALL(fpa_swap(top, top));
    EXPECT(take_flags() == 0, "a swap raised a flag");
    EXPECT_ARRAY(a, 13, 12, NAN, NAN);

    CALL(fpa_init_matrix(wide, 2, 2, 700));
    CALL(fpa_init_view(repeated, b, 0, 2, 0));
    REFUSED(fpa_swap(top, b), FPA_ESHAPE, "");
    REFUSED(fpa_swap(top, repeated), FPA_ESHAPE, "b");
    EXPECT(fpa_swap(wide, a) != FPA_OK && fpa_swap(a, wide) != FPA_OK, "a held array changed its precision");
    EXPECT_ARRAY(a, 13, 12, NAN, NAN);
    EXPECT_COUNTING(b, 0);
    CLEAR(a, b, top, bottom, repeated, wide);
}
END_TEST

/* Each element is written twice, with the same value if both sides were read first. */
START_TEST(a_swap_with_its_own_mirror_reverses_an_array)
{
    enum { COUNT = 501 };
    fpa_t x, mirror;
    init_counting(x, 1, COUNT, 0);
    CALL(fpa_init_view(mirror, x, COUNT - 1, COUNT, -1));
    CALL(fpa_swap(x, mirror));
    EXPECT_COUNTING(mirror, 0);
    CLEAR(x, mirror);
}
END_TEST

static bool makes_views_without_a_device(fpa_srcptr x)
{
    fpa_t line, grid, block, transpose;
    if (on_gpu() && fpa_sync() != FPA_EDEVICE) return false;
    if (fpa_init_view(line, x, 1, 3, 2) || fpa_init_view2(grid, x, 0, 2, 1, 2, 4) ||
        fpa_init_block(block, x, 1, 1, 2, 3) || fpa_init_transpose(transpose, block) || fpa_advance(line, 1))
        return false;
    const bool right = fpa_count(line) == 3 && fpa_rows(transpose) == 3 && fpa_cols(transpose) == 2;
    CLEAR(line, grid, block, transpose);
    return right;
}

/* In a forked child, every device call fails. */
START_TEST(making_a_view_takes_no_device_call)
{
    fpa_t x;
    init_counting(x, 3, 4, 0);
    const pid_t child = fork();
    if (child == 0) _exit(makes_views_without_a_device(x) ? EXIT_SUCCESS : EXIT_FAILURE);
    int status = 0;
    EXPECT(child > 0 && waitpid(child, &status, 0) == child && status == 0, "the child's status is %#x", status);
    fpa_clear(x);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, matrices_have_a_shape);
    tcase_add_test(tests, views_show_their_elements);
    tcase_add_test(tests, views_of_views_count_their_parents_elements);
    tcase_add_test(tests, views_outside_their_parent_are_refused);
    tcase_add_test(tests, empty_views_touch_nothing);
    tcase_add_test(tests, views_slide_along_their_owner);
    tcase_add_test(tests, a_destination_must_not_repeat_an_element);
    tcase_add_test(tests, rows_and_columns_broadcast);
    tcase_add_test(tests, a_view_holds_its_array);
    tcase_add_test(tests, plain_arrays_swap_shapes_and_precisions);
    tcase_add_test(tests, views_and_held_arrays_swap_values);
    tcase_add_test(tests, a_swap_with_its_own_mirror_reverses_an_array);
    tcase_add_test(tests, making_a_view_takes_no_device_call);
}
