/* Elementwise calls, recordings and transfers on views of any rank. */
#include <mpa.h>

#include "gpu/runtime/hooks.h"
#include "harness/random.h"
#include "harness/strided.h"
#include "harness/values.h"

enum { MOST = 300, ROUNDS = 12 };

/* A result, and two sources that broadcast to it. */
struct call {
    struct extents whole;
    size_t count;
    struct strided *r, *a, *b;
};

static struct call random_call(int rank)
{
    const struct extents whole = random_extents(rank, MOST);
    return (struct call){whole, count_in(&whole), random_strided(whole, 99), random_strided(random_narrowing(whole), 9),
                         random_strided(random_narrowing(whole), 9)};
}

#define AT(x) (*element_of(c.x, &c.whole, i))

static void finish(struct call c)
{
    EXPECT_MODEL(c.r);
    EXPECT_MODEL(c.a);
    EXPECT_MODEL(c.b);
    free_strided(c.r);
    free_strided(c.a);
    free_strided(c.b);
}

START_TEST(sources_broadcast)
{
    for (int round = 0; round < 4 * ROUNDS; round++) {
        const struct call c = random_call(_i);
        CALL(fpa_fma(c.r->view, c.a->view, c.b->view, c.r->view, FPA_RNDN));
        for (size_t i = 0; i < c.count; i++) AT(r) += AT(a) * AT(b);
        finish(c);
    }
}
END_TEST

/* The source is the result with its axes reversed. */
START_TEST(sources_are_read_first)
{
    const struct call c = random_call(_i);
    ptrdiff_t steps[FPA_RANK_MAX];
    for (int axis = 0; axis < _i; axis++) steps[axis] = -c.r->steps[axis];
    fpa_t backward;
    CALL(fpa_init_strided(backward, c.r->owner, position_in(c.r, c.count - 1), _i, c.whole.of, steps));
    CALL(fpa_fma(c.r->view, c.a->view, c.b->view, backward, FPA_RNDN));
    double old[MOST];
    for (size_t i = 0; i < c.count; i++) old[c.count - 1 - i] = AT(r);
    for (size_t i = 0; i < c.count; i++) AT(r) = AT(a) * AT(b) + old[i];
    fpa_clear(backward);
    finish(c);
}
END_TEST

START_TEST(indices_and_transfers_are_row_major)
{
    for (int round = 0; round < ROUNDS; round++) {
        const struct call c = random_call(_i);
        double got[MOST];
        size_t found = 0, index[MOST];
        CALL(fpa_index(c.r->view));
        for (size_t i = 0; i < c.count; i++) AT(r) = (double)i;
        EXPECT_MODEL(c.r);
        EXPECT_COUNTING(c.r->view, 0);
        CALL(fpa_find(index, MOST, &found, c.r->view));
        EXPECT(found == c.count - 1 && (found == 0 || index[found - 1] == found), "found %zu of %zu", found, c.count);

        int32_t orders[MOST];
        CALL(fpa_cmp(orders, c.a->view, c.r->view));
        CALL(fpa_get_d(got, c.r->view, FPA_RNDN));
        for (size_t i = 0; i < c.count; i++) {
            EXPECT(got[i] == AT(r) && orders[i] == (AT(a) > AT(r)) - (AT(a) < AT(r)), "element %zu", i);
            AT(r) = got[i] = 7 - got[i];
        }
        CALL(fpa_set_d(c.r->view, got, FPA_RNDN));
        EXPECT_MODEL(c.r);

        for (size_t i = 0; i < c.count; i++) index[i] = random_below(fpa_count(c.a->view));
        CALL(fpa_gather(c.r->view, c.a->view, index, FPA_RNDN));
        for (size_t i = 0; i < c.count; i++) AT(r) = c.a->stored[position_in(c.a, index[i])];
        EXPECT_MODEL(c.r);

        mpfr_t *values = new_values(c.count, 53);
        for (size_t i = 0; i < c.count; i++) mpfr_set_d(values[i], AT(r) = 3 * (double)i + 1, MPFR_RNDN);
        CALL(fpa_set_mpfr(c.r->view, values, FPA_RNDN));
        free_values(values, c.count);
        finish(c);
    }
}
END_TEST

/* A GPU leaves fpa_map_mpfr to the CPU, and runs a loop that has it call by call. */
enum { FUSED, CALL_BY_CALL, WAYS };

START_TEST(recordings_broadcast_and_break)
{
    fpi_gpu_limit_passes(2);
    for (int round = 0; round < WAYS * 2; round++) {
        const struct call c = random_call(_i);
        fpa_t t;
        fpa_loop_t loop;
        CALL(fpa_init_temp(t, SMALL_PREC));
        CALL(fpa_loop_begin(loop));
        CALL(fpa_index(t));
        CALL(fpa_add(c.r->view, c.r->view, t, FPA_RNDN));
        CALL(fpa_less(t, c.a->view, c.b->view));
        CALL(fpa_break_if(t));
        CALL(fpa_add_ui(t, t, 4, FPA_RNDN));
        if (round % WAYS == CALL_BY_CALL) CALL(fpa_map_mpfr(t, t, mpfr_gamma, FPA_RNDN));
        CALL(fpa_fma(c.r->view, t, c.a->view, c.r->view, FPA_RNDN));
        CALL(fpa_loop_end(loop));
        CALL(fpa_loop_run(loop, 5));
        for (size_t i = 0; i < c.count; i++)
            AT(r) += AT(a) < AT(b) ? (double)i : 5 * ((double)i + (round % WAYS == FUSED ? 4 : 6) * AT(a));
        fpa_loop_clear(loop);
        fpa_clear(t);
        finish(c);
    }
}
END_TEST

/* Each iteration adds a slice of the first axis. The view slides backward, and two of its axes are exchanged. */
START_TEST(a_view_of_many_axes_slides)
{
    fpa_t x, slice, r;
    fpa_loop_t loop;
    init_counting(x, 1, (size_t)5 * 24, 0);
    CALL(fpa_init_strided(slice, x, (size_t)4 * 24 + 3, 3, (size_t[]){3, 2, 4}, (ptrdiff_t[]){4, 12, -1}));
    CALL(fpa_init_shape(r, 3, (size_t[]){3, 2, 4}, SMALL_PREC));
    CALL(fpa_set_zero(r, 1));
    CALL(fpa_loop_begin(loop));
    CALL(fpa_add(r, r, slice, FPA_RNDN));
    CALL(fpa_add(slice, slice, slice, FPA_RNDN));
    CALL(fpa_advance(slice, -24));
    CALL(fpa_loop_end(loop));
    CALL(fpa_loop_run(loop, 5));
    double expected[5 * 24];
    for (int i = 0; i < 24; i++) {
        const int position = i / 8 * 4 + i / 4 % 2 * 12 + 3 - i % 4;
        expected[i] = 5 * position + 24 * 10;
    }
    expect_doubles(r, expected, 24, __FILE__, __LINE__);
    for (int i = 0; i < 5 * 24; i++) expected[i] = 2 * i;
    expect_doubles(x, expected, LENGTH(expected), __FILE__, __LINE__);
    fpa_loop_clear(loop);
    CLEAR(x, slice, r);
}
END_TEST

START_TEST(huge_integers_broadcast)
{
    const struct call c = random_call(_i);
    const size_t cols = c.whole.of[_i - 1];
    REQUIRE(cols > 0, "a random extent is 0");
    uint64_t words[MOST];
    for (size_t j = 0; j < cols; j++) words[j] = 5 * j + 1;
    mpa_t z;
    CALL(mpa_init(z, cols, 70000));
    CALL(mpa_set_ui(z, words));
    CALL(fpa_set_mpa(c.r->view, z, FPA_RNDN));
    for (size_t i = 0; i < c.count; i++) AT(r) = (double)words[i % cols];
    mpa_clear(z);
    finish(c);
}
END_TEST

/* So it runs as fast. */
START_TEST(a_dense_array_takes_the_kernel_of_a_plain_one)
{
    unsigned before[2], after[2];
    fpa_t plain, cube, one;
    CALL(fpa_init(plain, 60, 300));
    CALL(fpa_init_shape(cube, 4, (size_t[]){3, 1, 4, 5}, 300));
    CALL(fpa_init_shape(one, 3, (size_t[]){1, 1, 1}, 300));
    CALL(fpa_sub(plain, plain, one, FPA_RNDN));
    fpi_gpu_kernel_counts(&before[0], &before[1]);
    CALL(fpa_sub(cube, cube, one, FPA_RNDN));
    fpi_gpu_kernel_counts(&after[0], &after[1]);
    ck_assert(before[0] + before[1] > 0 && after[0] == before[0] && after[1] == before[1]);
    CLEAR(plain, cube, one);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, sources_broadcast, 1, FPA_RANK_MAX + 1);
    tcase_add_loop_test(tests, sources_are_read_first, 3, FPA_RANK_MAX + 1);
    tcase_add_loop_test(tests, indices_and_transfers_are_row_major, 3, FPA_RANK_MAX + 1);
    tcase_add_loop_test(tests, recordings_broadcast_and_break, 3, FPA_RANK_MAX + 1);
    tcase_add_test(tests, a_view_of_many_axes_slides);
    tcase_add_loop_test(tests, huge_integers_broadcast, 3, 5);
    if (on_gpu()) tcase_add_test(tests, a_dense_array_takes_the_kernel_of_a_plain_one);
}
