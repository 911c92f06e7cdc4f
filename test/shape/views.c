/* Making arrays and views of any rank, and what is refused. */
#include "harness/random.h"
#include "harness/refusal.h"
#include "harness/strided.h"

START_TEST(ranks_and_extents)
{
    fpa_t x, v, w;
    CALL(fpa_init_shape(x, 4, (size_t[]){1, 2, 3, 4}, SMALL_PREC));
    ck_assert(fpa_rank(x) == 4 && fpa_count(x) == 24 && fpa_rows(x) == 6 && fpa_cols(x) == 4);
    for (int axis = 0; axis < 4; axis++)
        ck_assert(fpa_extent(x, axis) == (size_t)axis + 1 && fpa_extent(x, axis - 4) == (size_t)axis + 1);
    CALL(fpa_index(x));
    CALL(fpa_prec_round(x, 64, FPA_RNDN));
    ck_assert_int_eq(fpa_rank(x), 4);

    CALL(fpa_init_block(v, x, 1, 2, 2, 1));
    CALL(fpa_init_transpose(w, v));
    ck_assert(fpa_rank(w) == 4 && fpa_extent(w, 1) == 2 && fpa_extent(w, 2) == 1 && fpa_extent(w, 3) == 2);
    EXPECT_ARRAY(w, 6, 10, 18, 22);
    CLEAR(v, w);

    CALL(fpa_init_view(v, x, 0, 5, 1));
    CALL(fpa_init_transpose(w, v));
    ck_assert(fpa_rank(v) == 1 && fpa_rows(v) == 1 && fpa_rank(w) == 2 && fpa_rows(w) == 5);
    CLEAR(x, v, w);
}
END_TEST

START_TEST(leading_ones_are_ignored)
{
    fpa_t deep, plain, other;
    CALL(fpa_init_shape(deep, FPA_RANK_MAX, (size_t[]){1, 1, 1, 1, 1, 1, 1, 3}, SMALL_PREC));
    INIT_ARRAY(plain, 1, 2, 3);
    INIT_ARRAY(other, 0, 0, 0);
    fpa_loop_t loop;
    CALL(fpa_loop_begin(loop));
    CALL(fpa_add(deep, plain, plain, FPA_RNDN));
    CALL(fpa_swap(other, deep));
    CALL(fpa_loop_end(loop));
    CALL(fpa_loop_run(loop, 1));
    CALL(fpa_add(plain, deep, other, FPA_RNDN));
    EXPECT_ARRAY(plain, 2, 4, 6);
    fpa_loop_clear(loop);
    CLEAR(deep, plain, other);
}
END_TEST

/* Any steps over `count` elements, which may repeat some or leave the array. */
static struct strided random_steps(int rank, size_t count)
{
    struct strided v = {.extents = random_extents(rank, 40), .first = random_below(count)};
    for (int axis = 0; axis < rank; axis++)
        v.steps[axis] = random_between(-1, 1) * (1 + (long)random_below(count) / rank);
    return v;
}

static bool stays_inside(const struct strided *v, size_t count)
{
    for (size_t i = 0; i < count_in(&v->extents); i++)
        if (position_in(v, i) >= count) return false;
    return true;
}

/* Whether strides over x's owner give the elements of v, a view of x. */
static bool has_strides(const struct strided *v, const struct strided *x)
{
    struct strided flat = {.extents = v->extents, .first = position_in(x, v->first)};
    for (int axis = 0; axis < v->extents.rank; axis++)
        if (v->extents.of[axis] > 1)
            flat.steps[axis] = (ptrdiff_t)(position_in(x, v->first + (size_t)v->steps[axis]) - flat.first);
    for (size_t i = 0; i < count_in(&v->extents); i++)
        if (position_in(&flat, i) != position_in(x, position_in(v, i))) return false;
    return true;
}

START_TEST(a_view_of_a_view_is_right_or_refused)
{
    fpa_set_error_handler(NULL, NULL);
    int made = 0, inexpressible = 0;
    for (int round = 0; round < 400; round++) {
        struct strided *x = random_strided(random_extents(1 + round % FPA_RANK_MAX, 100), 999);
        const size_t count = count_in(&x->extents);
        for (int rank = 1; rank <= 4; rank++) {
            struct strided v = random_steps(rank, count);
            const fpa_status_t status = fpa_init_strided(v.view, x->view, v.first, rank, v.extents.of, v.steps);
            const bool possible = stays_inside(&v, count) && has_strides(&v, x);
            EXPECT(status == FPA_ESHAPE || (status == FPA_OK && possible), "round %d: status %d", round, (int)status);
            made += status == FPA_OK && x->extents.rank > 2;
            inexpressible += stays_inside(&v, count) && !possible;
            if (status != FPA_OK) continue;
            double expected[40];
            for (size_t i = 0; i < count_in(&v.extents); i++)
                expected[i] = x->stored[position_in(x, position_in(&v, i))];
            expect_doubles(v.view, expected, count_in(&v.extents), __FILE__, __LINE__);
            fpa_clear(v.view);
        }
        free_strided(x);
    }
    ck_assert(made > 50 && inexpressible > 50);
}
END_TEST

/* Permuting, reversing and slicing x's own axes always has strides. */
START_TEST(axes_of_any_view_can_be_permuted)
{
    for (int round = 0; round < 100; round++) {
        const int rank = 1 + round % FPA_RANK_MAX;
        struct strided *x = random_strided(random_extents(rank, 300), 999);
        struct strided v = {.extents.rank = rank};
        size_t step = 1;
        for (int axis = 0; axis < rank; step *= x->extents.of[rank - 1 - axis++]) {
            const size_t extent = x->extents.of[rank - 1 - axis];
            v.extents.of[axis] = 1 + random_below(extent);
            v.steps[axis] = random_coin() ? (ptrdiff_t)step : -(ptrdiff_t)step;
            if (v.steps[axis] < 0) v.first += (extent - 1) * step;
        }
        CALL(fpa_init_strided(v.view, x->view, v.first, rank, v.extents.of, v.steps));
        double expected[300];
        for (size_t i = 0; i < count_in(&v.extents); i++) expected[i] = x->stored[position_in(x, position_in(&v, i))];
        expect_doubles(v.view, expected, count_in(&v.extents), __FILE__, __LINE__);
        fpa_clear(v.view);
        free_strided(x);
    }
}
END_TEST

START_TEST(a_view_is_writable_unless_it_repeats_an_element)
{
    enum { COUNT = 200 };
    fpa_set_error_handler(NULL, NULL);
    fpa_t x;
    init_counting(x, 1, COUNT, 0);
    int outcomes[2] = {0};
    for (int round = 0; round < 3000; round++) {
        struct strided v = random_steps(2 + round % 4, COUNT);
        if (fpa_init_strided(v.view, x, v.first, v.extents.rank, v.extents.of, v.steps) != FPA_OK) continue;
        bool seen[COUNT] = {0}, repeats = false;
        for (size_t i = 0; i < count_in(&v.extents); i++) {
            repeats |= seen[position_in(&v, i)];
            seen[position_in(&v, i)] = true;
        }
        EXPECT(fpa_set(v.view, v.view, FPA_RNDN) == (repeats ? FPA_ESHAPE : FPA_OK), "round %d", round);
        outcomes[repeats]++;
        fpa_clear(v.view);
    }
    ck_assert(outcomes[0] > 50 && outcomes[1] > 50);
    fpa_clear(x);
}
END_TEST

static fpa_status_t extent_status(fpa_srcptr x, int axis)
{
    return fpa_extent(x, axis) == 0 ? FPA_ESHAPE : FPA_OK;
}

START_TEST(refusals_name_the_axis)
{
    const size_t ones[FPA_RANK_MAX + 1] = {1, 1, 1, 1, 1, 1, 1, 1, 1}, huge = (size_t)1 << 31;
    const ptrdiff_t still[FPA_RANK_MAX + 1] = {0};
    fpa_t x, y, r;
    CALL(fpa_init_shape(x, 3, (size_t[]){2, 3, 4}, SMALL_PREC));
    CALL(fpa_init_shape(y, 3, (size_t[]){2, 2, 4}, SMALL_PREC));
    REFUSED(fpa_init_shape(r, 9, ones, 53), FPA_ELIMIT, "rank 9 8 axis");
    REFUSED(fpa_init_shape(r, 0, ones, 53), FPA_EINVAL, "rank 0");
    REFUSED(fpa_init_shape(r, 2, NULL, 53), FPA_EINVAL, "extents");
    REFUSED(fpa_init_shape(NULL, 2, ones, 53), FPA_EINVAL, "r");
    REFUSED(fpa_init_shape(r, 4, (size_t[]){2, huge, huge, 3}, 53), FPA_ELIMIT, "overflows axis 2");
    REFUSED(fpa_init_shape(r, 4, (size_t[]){0, huge, 1, huge}, 53), FPA_ELIMIT, "overflows axis 3");
    REFUSED(fpa_init_strided(r, x, 0, 9, ones, still), FPA_ELIMIT, "rank 9");
    REFUSED(fpa_init_strided(r, x, 0, 3, ones, NULL), FPA_EINVAL, "steps");
    REFUSED(fpa_init_strided(r, x, 0, 3, (size_t[]){huge, huge, huge}, still), FPA_ELIMIT, "overflows axis 2");
    REFUSED(fpa_init_strided(r, x, 0, 3, (size_t[]){3, 3, 4}, (ptrdiff_t[]){12, 4, 1}), FPA_ESHAPE, "v 35 24 axis 0");
    REFUSED(fpa_init_strided(r, x, 0, 3, (size_t[]){2, 3, 4}, (ptrdiff_t[]){12, -4, 1}), FPA_ESHAPE, "v -8 axis 1");
    REFUSED(fpa_init_strided(r, x, 0, 3, (size_t[]){2, 3, 4}, (ptrdiff_t[]){0, 0, PTRDIFF_MIN}), FPA_ESHAPE, "axis 2");
    REFUSED(fpa_init_block(r, x, 1, 0, 3, 4), FPA_ESHAPE, "block axis -2");
    ck_assert_ptr_null(r->array);
    REFUSED(fpa_add(x, x, y, FPA_RNDN), FPA_ESHAPE, "b r axis -2");
    REFUSED(fpa_cmp((int32_t[24]){0}, x, y), FPA_ESHAPE, "b a axis -2");
    REFUSED(fpa_sin_cos(x, y, x, FPA_RNDN), FPA_ESHAPE, "s c axis -2");
    CALL(fpa_init_block(r, x, 0, 0, 3, 4));
    REFUSED(fpa_swap(r, y), FPA_ESHAPE, "a b axis -2");
    CALL(fpa_advance(r, 1));
    REFUSED(fpa_set(x, r, FPA_RNDN), FPA_ESHAPE, "x 24 axis 0");
    CALL(fpa_advance(r, -2));
    REFUSED(fpa_set(x, r, FPA_RNDN), FPA_ESHAPE, "x -1 starts");
    fpa_clear(r);
    REFUSED_AS("fpa_extent", extent_status(x, 3), FPA_ESHAPE, "axis 3");
    REFUSED_AS("fpa_extent", extent_status(x, -4), FPA_ESHAPE, "axis -4");
    CLEAR(x, y);
}
END_TEST

START_TEST(a_loop_whose_sources_broadcast_too_far_is_refused)
{
    fpa_t x, row, column, t;
    fpa_loop_t loop;
    INIT_ARRAY(x, 1);
    CALL(fpa_init_view(row, x, 0, (size_t)1 << 32, 0));
    CALL(fpa_init_transpose(column, row));
    CALL(fpa_init_temp(t, SMALL_PREC));
    CALL(fpa_loop_begin(loop));
    CALL(fpa_add(t, row, column, FPA_RNDN));
    REFUSED(fpa_loop_end(loop), FPA_ELIMIT, "overflows axis 1");
    fpa_loop_clear(loop);
    CLEAR(x, row, column, t);
}
END_TEST

/* Element (i, j, k) writes what (i - 1, j + 1, k) reads. */
START_TEST(a_loop_whose_elements_cross_is_refused)
{
    fpa_t x, read, written;
    fpa_loop_t loop;
    init_counting(x, 1, 1000, 0);
    const size_t extents[] = {3, 3, 3};
    const ptrdiff_t steps[] = {100, 10, 1};
    CALL(fpa_init_strided(written, x, 0, 3, extents, steps));
    for (size_t first = 90; first <= 93; first += 3) {
        CALL(fpa_init_strided(read, x, first, 3, extents, steps));
        CALL(fpa_loop_begin(loop));
        CALL(fpa_set(written, read, FPA_RNDN));
        if (first == 90)
            REFUSED(fpa_loop_end(loop), FPA_EINVAL, "overlaps");
        else
            CALL(fpa_loop_end(loop));
        fpa_loop_clear(loop);
        fpa_clear(read);
    }
    CLEAR(x, written);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, ranks_and_extents);
    tcase_add_test(tests, leading_ones_are_ignored);
    tcase_add_test(tests, a_view_of_a_view_is_right_or_refused);
    tcase_add_test(tests, axes_of_any_view_can_be_permuted);
    tcase_add_test(tests, a_view_is_writable_unless_it_repeats_an_element);
    tcase_add_test(tests, refusals_name_the_axis);
    tcase_add_test(tests, a_loop_whose_sources_broadcast_too_far_is_refused);
    tcase_add_test(tests, a_loop_whose_elements_cross_is_refused);
}
