/* Reductions over any axes, and batches of matrix products. The terms are small integers, so doubles are exact. */
#include <math.h>

#include "gpu/runtime/hooks.h"
#include "harness/random.h"
#include "harness/refusal.h"
#include "harness/strided.h"

enum { MOST = 400, ROUNDS = 10 };
enum { SUM, DOT, MAX, MIN, KINDS_OF_REDUCTION };

static struct extents widest_of(const struct extents *a, const struct extents *b, struct extents whole)
{
    for (int back = 1; back <= whole.rank; back++)
        if ((back > a->rank || a->of[a->rank - back] == 1) && (back > b->rank || b->of[b->rank - back] == 1))
            whole.of[whole.rank - back] = 1;
    return whole;
}

/* Its axes that are not 1 are one of the last two. */
static bool is_vector(const struct extents *x)
{
    const size_t count = count_in(x);
    return count > 1 && (x->of[x->rank - 1] == count || (x->rank > 1 && x->of[x->rank - 2] == count));
}

static void try_reduction(int kind, int rank)
{
    struct extents whole = random_extents(rank, MOST);
    const struct extents second = random_narrowing(whole);
    const struct extents first = kind == DOT && !is_vector(&second) ? random_narrowing(whole) : whole;
    if (kind == DOT && is_vector(&first) && is_vector(&second)) return; /* two vectors have a rule of their own */
    whole = widest_of(&first, &second, whole);
    struct strided *a = random_strided(first, 1000), *b = random_strided(second, 9);
    struct strided *r = random_strided(random_narrowing(random_coin() ? whole : random_narrowing(whole)), 9);

    for (size_t i = 0; i < count_in(&whole); i++)
        *element_of(r, &whole, i) = kind == MAX ? -INFINITY : kind == MIN ? INFINITY : -0.0;
    for (size_t i = 0; i < count_in(&whole); i++) {
        double *entry = element_of(r, &whole, i);
        const double term = *element_of(a, &whole, i) * (kind == DOT ? *element_of(b, &whole, i) : 1);
        *entry = kind == MAX ? fmax(*entry, term) : kind == MIN ? fmin(*entry, term) : *entry + term;
    }
    if (kind == DOT)
        CALL(fpa_dot(r->view, a->view, b->view, FPA_RNDN));
    else
        CALL((kind == SUM ? fpa_sum : kind == MAX ? fpa_reduce_max : fpa_reduce_min)(r->view, a->view, FPA_RNDN));
    EXPECT_MODEL(r);
    free_strided(r);
    free_strided(a);
    free_strided(b);
}

START_TEST(a_result_picks_the_axes)
{
    for (int rank = 1; rank <= FPA_RANK_MAX; rank++)
        for (int round = 0; round < ROUNDS; round++) {
            fpi_gpu_force_teams(_i == SUM && round == 0 ? 2 : 1);
            try_reduction(_i, rank);
        }
}
END_TEST

START_TEST(the_first_of_the_largest_is_found_in_row_major_order)
{
    for (int round = 0; round < ROUNDS * FPA_RANK_MAX; round++) {
        struct strided *x = random_strided(random_extents(1 + round % FPA_RANK_MAX, MOST), 20);
        size_t expected = 0, index = 0;
        for (size_t i = 0; i < count_in(&x->extents); i++)
            if (fabs(x->stored[position_in(x, i)]) > fabs(x->stored[position_in(x, expected)])) expected = i;
        CALL(fpa_argmax_abs(&index, x->view));
        EXPECT(index == expected, "rank %d: it found %zu, not %zu", x->extents.rank, index, expected);
        free_strided(x);
    }
}
END_TEST

START_TEST(no_terms_and_no_entries)
{
    fpa_t x, r, none;
    CALL(fpa_init_shape(x, 4, (size_t[]){2, 0, 1, 2}, SMALL_PREC));
    CALL(fpa_init_shape(r, 4, (size_t[]){2, 1, 1, 2}, SMALL_PREC));
    CALL(fpa_init_shape(none, 3, (size_t[]){0, 1, 1}, SMALL_PREC));
    CALL(fpa_sum(r, x, FPA_RNDN));
    EXPECT_ARRAY(r, 0, 0, 0, 0);
    CALL(fpa_reduce_max(r, x, FPA_RNDN));
    EXPECT_ARRAY(r, NAN, NAN, NAN, NAN);
    CALL(fpa_sum(none, x, FPA_RNDN));
    CLEAR(x, none);

    CALL(fpa_init_shape(x, 4, (size_t[]){2, 1, 1, 0}, SMALL_PREC));
    CALL(fpa_init_shape(none, 4, (size_t[]){2, 1, 0, 2}, SMALL_PREC));
    CALL(fpa_matmul(r, x, none, FPA_RNDN));
    EXPECT_ARRAY(r, 0, 0, 0, 0);
    CLEAR(x, r, none);
}
END_TEST

static struct strided *random_batch(struct extents batch, size_t rows, size_t cols)
{
    batch.of[batch.rank++] = rows;
    batch.of[batch.rank++] = cols;
    return random_strided(batch, 9);
}

static void try_batch(int batch_rank, bool shared)
{
    const size_t m = 1 + random_below(4), k = 1 + random_below(4), n = 1 + random_below(4);
    const struct extents batch = random_extents(batch_rank, 16), a_batch = shared ? batch : random_narrowing(batch);
    const struct extents b_batch = shared ? (struct extents){0} : random_narrowing(batch);
    struct strided *c = random_batch(batch, m, n), *a = random_batch(a_batch, m, k), *b = random_batch(b_batch, k, n);
    const bool adds = random_coin();
    for (size_t index = 0; index < count_in(&c->extents); index++) {
        const size_t matrix = index / (m * n), i = index / n % m, j = index % n;
        double *entry = &c->stored[position_in(c, index)];
        if (!adds) *entry = -0.0;
        for (size_t t = 0; t < k; t++)
            *entry += a->stored[position_in(a, (broadcast_index(&a_batch, &batch, matrix) * m + i) * k + t)] *
                      b->stored[position_in(b, (broadcast_index(&b_batch, &batch, matrix) * k + t) * n + j)];
    }
    CALL((adds ? fpa_addmatmul : fpa_matmul)(c->view, a->view, b->view, FPA_RNDN));
    EXPECT_MODEL(c);
    free_strided(c);
    free_strided(a);
    free_strided(b);
}

START_TEST(products_take_a_batch)
{
    fpi_gpu_force_teams(1);
    fpi_force_matmul(_i);
    for (int round = 0; round < (_i == MATMUL_BY_DOTS ? 20 : 2) * (FPA_RANK_MAX - 2); round++)
        try_batch(1 + round / 2 % (FPA_RANK_MAX - 2), round % 2);
    if (only_on_gpu()) ck_assert_int_eq((rare_branches() & RARE_MULTIMODULAR) != 0, _i == MATMUL_MULTIMODULAR);
}
END_TEST

START_TEST(a_batch_in_place_and_by_a_plain_array)
{
    fpa_t x, v, c;
    CALL(fpa_init_shape(x, 3, (size_t[]){2, 2, 2}, SMALL_PREC));
    CALL(fpa_index(x));
    CALL(fpa_matmul(x, x, x, FPA_RNDN));
    EXPECT_ARRAY(x, 2, 3, 6, 11, 46, 55, 66, 79);
    INIT_ARRAY(v, 1, 100);
    CALL(fpa_init_shape(c, 3, (size_t[]){2, 2, 1}, SMALL_PREC));
    CALL(fpa_matmul(c, x, v, FPA_RNDN));
    EXPECT_ARRAY(c, 302, 1106, 5546, 7966);
    CLEAR(x, v, c);
}
END_TEST

START_TEST(refusals_name_the_axis)
{
    fpa_t x, y, r, matrix;
    CALL(fpa_init_shape(x, 3, (size_t[]){2, 4, 4}, SMALL_PREC));
    CALL(fpa_init_shape(y, 3, (size_t[]){3, 4, 4}, SMALL_PREC));
    CALL(fpa_init_shape(r, 3, (size_t[]){2, 3, 1}, SMALL_PREC));
    CALL(fpa_init_matrix(matrix, 4, 4, SMALL_PREC));
    REFUSED(fpa_sum(r, x, FPA_RNDN), FPA_ESHAPE, "r x axis -2 3 4");
    REFUSED(fpa_dot(r, x, y, FPA_RNDN), FPA_ESHAPE, "a b axis -3 2 3");
    REFUSED(fpa_matmul(x, x, y, FPA_RNDN), FPA_ESHAPE, "b c batch axis -3");
    REFUSED(fpa_matmul(matrix, x, matrix, FPA_RNDN), FPA_ESHAPE, "a c batch axis -3");
    REFUSED(fpa_cholesky(x), FPA_ESHAPE, "a batch");
    REFUSED(fpa_lu(x, (size_t[4]){0}), FPA_ESHAPE, "a batch");
    REFUSED(fpa_solve_triangular(x, matrix, FPA_UNIT), FPA_ESHAPE, "b batch");
    REFUSED(fpa_ldl_solve(matrix, x), FPA_ESHAPE, "ldl batch");
    CLEAR(x, y, r, matrix);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, a_result_picks_the_axes, 0, KINDS_OF_REDUCTION);
    tcase_add_test(tests, the_first_of_the_largest_is_found_in_row_major_order);
    tcase_add_test(tests, no_terms_and_no_entries);
    tcase_add_loop_test(tests, products_take_a_batch, MATMUL_BY_DOTS, MATMUL_MULTIMODULAR + 1);
    tcase_add_test(tests, a_batch_in_place_and_by_a_plain_array);
    tcase_add_test(tests, refusals_name_the_axis);
}
