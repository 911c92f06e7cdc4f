/* What reductions, matrix products, factorisations and solves refuse. A refused call changes nothing. */
#include "harness/linalg/factors.h"
#include "harness/linalg/product_trial.h"
#include "harness/refusal.h"
#include "harness/small_arrays.h"

enum { UNTOUCHED = 99 };
#define BAD_MODE ((fpa_rm_t)9)

static const char *const reduction_names[] = {"fpa_sum", "fpa_dot", "fpa_reduce_max", "fpa_reduce_min"};
static const char *const product_names[] = {"fpa_matmul", "fpa_addmatmul", "fpa_submatmul"};

/* Their shapes are 1 x 1, 1 x 3, 3 x 3, 3 x 3, 3 x 4 and 4 x 3. */
static fpa_t one, row, square, other, wide, tall;
static fpa_t none, repeating, outside;
static const fpa_ptr arrays[] = {one, row, square, other, wide, tall};
static size_t counts[3];

static void make_arrays(void)
{
    static const size_t shapes[][2] = {{1, 1}, {1, 3}, {3, 3}, {3, 3}, {3, 4}, {4, 3}};
    for (size_t i = 0; i < LENGTH(arrays); i++) init_counting(arrays[i], shapes[i][0], shapes[i][1], (double)i + 1);
    CALL(fpa_init_view2(repeating, row, 0, 3, 0, 3, 1));
    CALL(fpa_init_block(outside, other, 0, 0, 3, 3));
    CALL(fpa_advance(outside, 1));
    for (size_t i = 0; i < LENGTH(counts); i++) counts[i] = UNTOUCHED;
    CALL(fpa_clear_flags());
}

static void expect_nothing_changed(void)
{
    EXPECT(take_flags() == 0, "a refused call raised a flag");
    for (size_t i = 0; i < LENGTH(counts); i++) EXPECT(counts[i] == UNTOUCHED, "a refused call wrote count %zu", i);
    CLEAR(repeating, outside);
    for (size_t i = 0; i < LENGTH(arrays); i++) {
        EXPECT_COUNTING(arrays[i], (double)i + 1);
        fpa_clear(arrays[i]);
    }
}

/* A null handle, an empty one, and a view that has slid out of its array. */
static fpa_ptr bad_handle(int n)
{
    return n == 0 ? NULL : n == 1 ? none : outside;
}

static fpa_status_t status_of(int n)
{
    return n < 2 ? FPA_EINVAL : FPA_ESHAPE;
}

enum { BAD_HANDLES = 3 };

static void refuse_reductions(void)
{
    for (enum reduction_kind kind = SUM; kind <= MINIMUM; kind++) {
        const char *name = reduction_names[kind];
        for (int n = 0; n < BAD_HANDLES; n++) {
            REFUSED_AS(name, call_reduction(kind, bad_handle(n), square, square, FPA_RNDN), status_of(n), "r");
            REFUSED_AS(name, call_reduction(kind, one, bad_handle(n), square, FPA_RNDN), status_of(n),
                       kind == DOT ? "a" : "x");
        }
        REFUSED_AS(name, call_reduction(kind, one, square, square, BAD_MODE), FPA_EINVAL, "9");
        REFUSED_AS(name, call_reduction(kind, row, wide, wide, FPA_RNDN), FPA_ESHAPE, "r 3 4");
        REFUSED_AS(name, call_reduction(kind, tall, square, square, FPA_RNDN), FPA_ESHAPE, "r 4 3");
        fpa_t thrice;
        CALL(fpa_init_view(thrice, one, 0, 3, 0));
        REFUSED_AS(name, call_reduction(kind, thrice, square, square, FPA_RNDN), FPA_ESHAPE, "r");
        fpa_clear(thrice);
    }
    fpa_t column, empty;
    CALL(fpa_init_block(column, tall, 0, 0, 4, 1));
    CALL(fpa_init(empty, 0, SMALL_PREC));
    for (int n = 0; n < BAD_HANDLES; n++) {
        REFUSED(fpa_dot(one, square, bad_handle(n), FPA_RNDN), status_of(n), "b");
        REFUSED(fpa_argmax_abs(counts, bad_handle(n)), status_of(n), "x");
    }
    REFUSED(fpa_dot(one, wide, tall, FPA_RNDN), FPA_ESHAPE, "a b 3 4");
    REFUSED(fpa_dot(one, row, column, FPA_RNDN), FPA_ESHAPE, "a b 3 4");
    REFUSED(fpa_dot(one, wide, row, FPA_RNDN), FPA_ESHAPE, "a b 3 4");
    REFUSED(fpa_argmax_abs(counts, empty), FPA_ESHAPE, "x");
    REFUSED(fpa_argmax_abs(NULL, square), FPA_EINVAL, "index");
    CLEAR(column, empty);
}

static void refuse_products(void)
{
    for (enum product_kind kind = MATMUL; kind < PRODUCT_KINDS; kind++) {
        const char *name = product_names[kind];
        for (int n = 0; n < BAD_HANDLES; n++) {
            REFUSED_AS(name, call_product(kind, bad_handle(n), wide, tall, FPA_RNDN), status_of(n), "c");
            REFUSED_AS(name, call_product(kind, square, bad_handle(n), other, FPA_RNDN), status_of(n), "a");
            REFUSED_AS(name, call_product(kind, square, other, bad_handle(n), FPA_RNDN), status_of(n), "b");
        }
        REFUSED_AS(name, call_product(kind, square, wide, tall, BAD_MODE), FPA_EINVAL, "9");
        REFUSED_AS(name, call_product(kind, repeating, wide, tall, FPA_RNDN), FPA_ESHAPE, "c");
        const fpa_ptr misfits[][3] = {{square, wide, other}, {square, tall, other}, {square, other, wide},
                                      {square, one, other},  {row, wide, row},      {one, square, row}};
        for (size_t i = 0; i < LENGTH(misfits); i++)
            REFUSED_AS(name, call_product(kind, misfits[i][0], misfits[i][1], misfits[i][2], FPA_RNDN), FPA_ESHAPE,
                       "c a b 3");
    }
}

static void refuse_factorisations(void)
{
    for (enum factorisation method = LDL; method < FACTORISATIONS; method++) {
        const char *name = factorisation_names[method];
        for (int n = 0; n < BAD_HANDLES; n++)
            REFUSED_AS(name, call_factorisation(method, bad_handle(n), counts), status_of(n), "a");
        REFUSED_AS(name, call_factorisation(method, wide, counts), FPA_ESHAPE, "a 3 4");
        REFUSED_AS(name, call_factorisation(method, row, counts), FPA_ESHAPE, "a 1 3");
        REFUSED_AS(name, call_factorisation(method, repeating, counts), FPA_ESHAPE, "a");
    }
    REFUSED_AS("fpa_lu", call_factorisation(LU, square, NULL), FPA_EINVAL, "pivots");
}

static void refuse_system(fpa_ptr b, fpa_srcptr matrix, fpa_status_t status, const char *words)
{
    REFUSED(fpa_ldl_solve(b, matrix), status, words);
    REFUSED(fpa_lu_solve(b, matrix, (const size_t[]){0, 1, 2, 3}), status, words);
    REFUSED(fpa_solve_triangular(b, matrix, FPA_UNIT), status, words);
}

static void refuse_solves(void)
{
    for (int n = 0; n < BAD_HANDLES; n++) {
        refuse_system(bad_handle(n), square, status_of(n), "b");
        refuse_system(wide, bad_handle(n), status_of(n), "");
    }
    refuse_system(row, wide, FPA_ESHAPE, "3 4");
    refuse_system(tall, square, FPA_ESHAPE, "b 3 4");
    refuse_system(one, square, FPA_ESHAPE, "b 1 3");
    refuse_system(repeating, square, FPA_ESHAPE, "b");
    REFUSED(fpa_solve_triangular(wide, square, 8), FPA_EINVAL, "how 8");
    REFUSED(fpa_solve_triangular(wide, square, ~0U), FPA_EINVAL, "how");
    REFUSED(fpa_lu_solve(wide, square, (const size_t[]){1, 2, 3}), FPA_ESHAPE, "pivots 2 3");
    REFUSED(fpa_lu_solve(wide, square, (const size_t[]){2, 0, 2}), FPA_ESHAPE, "pivots 1 0");
    REFUSED(fpa_lu_solve(wide, square, (const size_t[]){SIZE_MAX, 1, 2}), FPA_ESHAPE, "pivots 0");
    REFUSED(fpa_lu_solve(wide, square, NULL), FPA_EINVAL, "pivots");
}

static fpa_loop_t loop;

static void begin_recording(void)
{
    CALL(fpa_loop_begin(loop));
    CALL(fpa_neg(row, row));
}

static void expect_spoiled(const char *name)
{
    EXPECT(fpa_loop_end(loop) != FPA_OK, "the recording ended well after %s", name);
}

#define NOT_RECORDED_AS(name, call) (begin_recording(), REFUSED_AS(name, call, FPA_EINVAL, ""), expect_spoiled(name))
#define NOT_RECORDED(call) NOT_RECORDED_AS(#call, call)

static void refuse_recording(void)
{
    for (enum reduction_kind kind = SUM; kind <= MINIMUM; kind++)
        NOT_RECORDED_AS(reduction_names[kind], call_reduction(kind, row, square, other, FPA_RNDN));
    for (enum product_kind kind = MATMUL; kind < PRODUCT_KINDS; kind++)
        NOT_RECORDED_AS(product_names[kind], call_product(kind, square, wide, tall, FPA_RNDN));
    for (enum factorisation method = LDL; method < FACTORISATIONS; method++)
        NOT_RECORDED_AS(factorisation_names[method], call_factorisation(method, square, counts));
    NOT_RECORDED(fpa_argmax_abs(counts, row));
    NOT_RECORDED(fpa_ldl_solve(row, square));
    NOT_RECORDED(fpa_lu_solve(row, square, (const size_t[]){0, 1, 2}));
    NOT_RECORDED(fpa_solve_triangular(row, square, FPA_UNIT));

    fpa_t temporary;
    CALL(fpa_init_temp(temporary, SMALL_PREC));
    REFUSED(fpa_sum(one, temporary, FPA_RNDN), FPA_EINVAL, "x");
    REFUSED(fpa_matmul(one, temporary, one, FPA_RNDN), FPA_EINVAL, "a");
    REFUSED(fpa_cholesky(temporary), FPA_EINVAL, "a");
    fpa_clear(temporary);
}

START_TEST(a_refused_call_changes_nothing)
{
    static void (*const parts[])(void) = {refuse_reductions, refuse_products, refuse_factorisations, refuse_solves,
                                          refuse_recording};
    for (size_t i = 0; i < LENGTH(parts); i++) {
        make_arrays();
        parts[i]();
        expect_nothing_changed();
    }
}
END_TEST

START_TEST(the_count_of_negative_pivots_is_optional)
{
    init_counting(square, 2, 2, 1);
    CALL(fpa_ldl(square, NULL));
    EXPECT_ARRAY(square, 1, 2, 3, -5);
    fpa_clear(square);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_test(tests, a_refused_call_changes_nothing);
    tcase_add_test(tests, the_count_of_negative_pivots_is_optional);
}
