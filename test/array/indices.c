/* fpa_take and fpa_put, as plain calls and in recordings. */
#include <math.h>
#include <mpa.h>
#include <stdlib.h>

#include "harness/random.h"
#include "harness/refusal.h"
#include "harness/small_arrays.h"

#define INIT_INDEX(index, ...)                                                                                         \
    init_index(index, (const uint64_t[]){__VA_ARGS__}, sizeof((const uint64_t[]){__VA_ARGS__}) / sizeof(uint64_t))

static void init_index(mpa_ptr index, const uint64_t *values, size_t count)
{
    CALL(mpa_init(index, count, 64));
    CALL(mpa_set_ui(index, values));
}

START_TEST(random_indices_move_what_they_name)
{
    const size_t count = (size_t)by_backend(20000, 3000, 1000000), limit = count / 3;
    uint64_t *numbers = allocate(count, sizeof *numbers);
    double *taken = allocate(count, sizeof *taken), *put = allocate(limit, sizeof *put);
    for (size_t i = 0; i < limit; i++) put[i] = (double)i;
    for (size_t i = 0; i < count; i++) {
        numbers[i] = random_below(random_coin() ? limit : 9);
        taken[i] = (double)numbers[i];
        put[numbers[i]] = 0.5 + (double)i;
    }
    mpa_t index;
    fpa_t x, r, values;
    init_index(index, numbers, count);
    init_counting(x, 1, limit, 0);
    init_counting(r, 1, count, 0);
    init_counting(values, 1, count, 0.5);
    CALL(fpa_take(r, x, index, FPA_RNDN));
    expect_doubles(r, taken, count, __FILE__, __LINE__);
    CALL(fpa_put(x, values, index, FPA_RNDN));
    expect_doubles(x, put, limit, __FILE__, __LINE__);
    CLEAR(x, r, values);
    mpa_clear(index);
    free(numbers);
    free(taken);
    free(put);
}
END_TEST

START_TEST(views_broadcasts_and_overlaps)
{
    mpa_t index;
    fpa_t x, turned, r, scalar;
    init_counting(x, 2, 3, 0);
    init_counting(r, 2, 3, 0);
    INIT_ARRAY(scalar, 9);
    INIT_INDEX(index, 1, 4, 1);
    CALL(fpa_init_transpose(turned, x));
    CALL(fpa_take(r, turned, index, FPA_RNDN));
    EXPECT_ARRAY(r, 3, 2, 3, 3, 2, 3);
    CALL(fpa_put(turned, scalar, index, FPA_RNDN));
    EXPECT_ARRAY(x, 0, 1, 9, 9, 4, 5);
    CALL(fpa_take(x, x, index, FPA_RNDN));
    EXPECT_ARRAY(x, 1, 4, 1, 1, 4, 1);
    CLEAR(x, turned, r, scalar);
    mpa_clear(index);
}
END_TEST

START_TEST(a_bad_index_is_named_and_nothing_is_written)
{
    mpa_t index, wide;
    fpa_t x, r;
    fpa_loop_t loop;
    init_counting(x, 1, 4, 0);
    init_counting(r, 2, 4, 10);
    INIT_INDEX(index, 1, 2, 8, UINT64_MAX);
    CALL(mpa_init(wide, 4, 65));
    REFUSED(fpa_take(r, x, index, FPA_RNDN), FPA_ESHAPE, "index[2] 8 x 4");
    REFUSED(fpa_put(r, x, index, FPA_RNDN), FPA_ESHAPE, "index[2] 8 r");
    REFUSED(fpa_put(x, r, index, FPA_RNDN), FPA_ESHAPE, "x index axis");
    REFUSED(fpa_take(r, x, wide, FPA_RNDN), FPA_ELIMIT, "65 64");
    REFUSED(fpa_take(r, x, NULL, FPA_RNDN), FPA_EINVAL, "index null");
    CALL(fpa_loop_begin(loop));
    CALL(fpa_take(r, x, index, FPA_RNDN));
    CALL(fpa_loop_end(loop));
    REFUSED(fpa_loop_run(loop, 1), FPA_ESHAPE, "index[2] 8 4");
    EXPECT_COUNTING(x, 0);
    EXPECT_COUNTING(r, 10);
    fpa_loop_clear(loop);
    CLEAR(x, r);
    mpa_clear(index);
    mpa_clear(wide);
}
END_TEST

/* What else the loop calls: nothing, a function with a kernel, or one without. */
static void add_company(int company, fpa_ptr t)
{
    if (company == 1) CALL(fpa_pow_ui(t, t, 1, FPA_RNDN));
    if (company == 2) CALL(fpa_map_mpfr(t, t, mpfr_set, FPA_RNDN));
}

/* y = A x for a sparse A of ones with two entries a row, and then z = y in another order. */
START_TEST(a_loop_takes_and_puts_by_sliding_indices)
{
    mpa_t columns, entry, order;
    fpa_t memory, x, y, z, t;
    fpa_loop_t loop;
    force_lanes(_i % 2 ? 4 : 1);
    init_counting(memory, 1, 8, 1);
    CALL(fpa_init_view(x, memory, 7, 4, -2));
    INIT_ARRAY(y, 0, 0, 0);
    INIT_ARRAY(z, -1, -1, -1, -1);
    INIT_INDEX(columns, 0, 1, 3, 3, 2, 0);
    INIT_INDEX(order, 3, 0, 1);
    CALL(mpa_init_view(entry, columns, 0, 3, 2));
    CALL(fpa_init_temp(t, SMALL_PREC));
    CALL(fpa_loop_begin(loop));
    CALL(fpa_repeat_begin(2));
    CALL(fpa_take(t, x, entry, FPA_RNDN));
    add_company(_i / 2, t);
    CALL(fpa_add(y, y, t, FPA_RNDN));
    CALL(mpa_advance(entry, 1));
    CALL(fpa_repeat_end());
    CALL(mpa_advance(entry, -2));
    CALL(fpa_put(z, y, order, FPA_RNDN));
    CALL(fpa_loop_end(loop));
    CALL(fpa_loop_run(loop, 10));
    EXPECT_ARRAY(z, 40, 120, -1, 140);

    CALL(mpa_set_ui(order, (uint64_t[]){2, 0, 2}));
    REFUSED(fpa_loop_run(loop, 1), FPA_EINVAL, "another index[0] 2");
    EXPECT_ARRAY(y, 140, 40, 120);
    fpa_loop_clear(loop);
    CLEAR(memory, x, y, z, t);
    mpa_clear(columns);
    mpa_clear(entry);
    mpa_clear(order);
}
END_TEST

/* The third element's angle takes it to the host, which must have all of the table. */
START_TEST(indices_take_the_shape_of_a_loop_that_comes_later)
{
    mpa_t index;
    fpa_t m, table, t;
    fpa_loop_t loops[2];
    init_counting(m, 2, 3, 0);
    init_counting(table, 1, 6, 10);
    CALL(mpa_init(index, 6, 8));
    CALL(mpa_set_ui(index, (uint64_t[]){1, 2, 3, 4, 5, 0}));
    CALL(fpa_init_temp(t, SMALL_PREC));
    CALL(fpa_loop_begin(loops[0]));
    CALL(fpa_take(t, table, index, FPA_RNDN));
    CALL(fpa_add(m, m, t, FPA_RNDN));
    CALL(fpa_loop_end(loops[0]));
    CALL(fpa_loop_begin(loops[1]));
    CALL(fpa_set(t, m, FPA_RNDN));
    CALL(fpa_put(table, t, index, FPA_RNDN));
    CALL(fpa_loop_end(loops[1]));
    for (int k = 0; k < 2; k++) CALL(fpa_loop_run(loops[k], 1));
    EXPECT_ARRAY(table, 15, 11, 13, 15, 17, 19);
    for (int k = 0; k < 2; k++) fpa_loop_clear(loops[k]);
    CLEAR(m, table, t);
    mpa_clear(index);
}
END_TEST

START_TEST(a_loop_may_compute_its_indices)
{
    mpa_t index;
    fpa_t next, at, angle, t;
    fpa_loop_t loop;
    INIT_ARRAY(next, 1, 2, 3, 7, 0);
    INIT_ARRAY(at, 0, 4, 1, 3);
    INIT_ARRAY(angle, 1, 1, 3, 1);
    CALL(fpa_pow_ui(angle, angle, 20000, FPA_RNDN));
    CALL(mpa_init_temp(index, 8));
    CALL(fpa_init_temp(t, SMALL_PREC));
    CALL(fpa_loop_begin(loop));
    if (_i) CALL(fpa_sin(t, angle, FPA_RNDN));
    CALL(fpa_get_mpa(index, at, FPA_RNDN));
    CALL(fpa_take(at, next, index, FPA_RNDN));
    CALL(fpa_loop_end(loop));
    take_flags();
    CALL(fpa_loop_run(loop, 2));
    EXPECT((take_flags() & ~FPA_FLAG_INEXACT) == (FPA_FLAG_ERANGE | FPA_FLAG_NAN), "an index outside raised no flag");
    EXPECT_ARRAY(at, 2, 1, 3, NAN);
    fpa_loop_clear(loop);
    CLEAR(next, at, angle, t);
    mpa_clear(index);
}
END_TEST

START_TEST(no_element_of_a_loop_meets_what_another_writes)
{
    mpa_t index;
    fpa_t x, y, turned;
    fpa_loop_t loop;
    init_counting(x, 2, 2, 0);
    init_counting(y, 1, 4, 0);
    INIT_INDEX(index, 1, 0, 3, 2);
    CALL(fpa_init_transpose(turned, x));
    CALL(fpa_loop_begin(loop));
    if (_i == 0) CALL(fpa_take(y, y, index, FPA_RNDN));
    if (_i == 1) CALL(fpa_put(y, y, index, FPA_RNDN));
    if (_i == 2) CALL(mpa_add_ui(index, index, 0));
    if (_i >= 2) CALL(fpa_put(x, y, index, FPA_RNDN));
    if (_i == 3) CALL(fpa_put(x, y, index, FPA_RNDN));
    if (_i == 4) REFUSED(fpa_take(y, turned, index, FPA_RNDN), FPA_ESHAPE, "evenly");
    REFUSED(fpa_loop_end(loop), _i == 4 ? FPA_ESHAPE : FPA_EINVAL, _i == 4 ? "evenly" : "another writes");
    fpa_loop_clear(loop);
    CLEAR(x, y, turned);
    mpa_clear(index);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, indices_take_the_shape_of_a_loop_that_comes_later);
    tcase_add_test(tests, random_indices_move_what_they_name);
    tcase_add_test(tests, views_broadcasts_and_overlaps);
    tcase_add_test(tests, a_bad_index_is_named_and_nothing_is_written);
    tcase_add_loop_test(tests, a_loop_takes_and_puts_by_sliding_indices, 0, 6);
    tcase_add_loop_test(tests, a_loop_may_compute_its_indices, 0, 2);
    tcase_add_loop_test(tests, no_element_of_a_loop_meets_what_another_writes, 0, 5);
}
