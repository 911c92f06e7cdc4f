/* Complex sums, dots and matrix products against MPC's, and factorisations and solves by their residuals. */
#include <stdlib.h>

#include "complex/numbers.h"
#include "harness/refusal.h"

enum { PREC = 128 };

struct held {
    size_t rows, cols;
    mpc_t *values;
    fpc_t z;
};

static void hold(struct held *x, size_t rows, size_t cols, long im_prec, enum complex_family family)
{
    *x = (struct held){.rows = rows, .cols = cols, .values = new_complex(rows * cols, PREC, im_prec)};
    for (size_t i = 0; i < rows * cols; i++) draw_complex(&(mpc_ptr){x->values[i]}, 1, family);
    upload_shaped(x->z, x->values, 2, (size_t[]){rows, cols});
}

static void release(struct held *x)
{
    fpc_clear(x->z);
    free_complex(x->values, x->rows * x->cols);
}

/* r = old + sign times the sum of a[t a_step] b[t b_step], or of conj(a) b, rounded once. `old` may be null. */
static void add_products(mpc_ptr r, mpc_srcptr old, int sign, mpc_t *a, size_t a_step, mpc_t *b, size_t b_step,
                         size_t count, bool conjugates, mpc_rnd_t mode)
{
    mpfr_t *terms = new_values(2 * count + 1, 2L * PREC);
    mpfr_ptr *list = (mpfr_ptr *)allocate(2 * count + 1, sizeof(mpfr_ptr));
    for (int part = 0; part < 2; part++) {
        for (size_t t = 0; t < 2 * count; t++) {
            mpc_srcptr x = a[t / 2 * a_step], y = b[t / 2 * b_step];
            const bool is_imaginary = t % 2;
            mpfr_mul(terms[t], is_imaginary ? x->im : x->re, is_imaginary != part ? y->im : y->re, MPFR_RNDN);
            if ((sign < 0) != (is_imaginary && conjugates == part)) mpfr_neg(terms[t], terms[t], MPFR_RNDN);
        }
        if (old) mpfr_set(terms[2 * count], part ? old->im : old->re, MPFR_RNDN);
        for (size_t t = 0; t <= 2 * count; t++) list[t] = terms[t];
        mpfr_sum(part ? r->im : r->re, list, 2 * count + (old != NULL), (mpfr_rnd_t)(part ? mode >> 4 : mode & 15));
    }
    free((void *)list);
    free_values(terms, 2 * count + 1);
}

START_TEST(sums_and_dots_are_exact)
{
    enum { ROWS = 3, COLS = 37 };
    random_restart((uint64_t)_i);
    const mpc_rnd_t mode = random_complex_mode();
    struct held a, b, r, one;
    hold(&a, ROWS, COLS, 70, (enum complex_family)_i);
    hold(&b, 1, COLS, PREC, (enum complex_family)_i);
    hold(&r, ROWS, 1, 40, ORDINARY);
    hold(&one, 1, 1, 40, ORDINARY);
    mpc_ptr left[COLS], right[COLS];
    for (int call = 0; call < 3; call++) {
        CALL(call == 0 ? fpc_sum(r.z, a.z, mode) : (call == 1 ? fpc_dot : fpc_dotc)(r.z, a.z, b.z, mode));
        for (size_t i = 0; i < ROWS; i++) {
            for (size_t t = 0; t < COLS; t++) left[t] = a.values[i * COLS + t], right[t] = b.values[t];
            if (call == 0) mpc_sum(r.values[i], left, COLS, mode);
            if (call == 1) mpc_dot(r.values[i], left, right, COLS, mode);
            if (call == 2) add_products(r.values[i], NULL, 1, a.values + i * COLS, 1, b.values, 1, COLS, true, mode);
        }
        expect_complex(r.z, r.values, call == 0 ? "sums" : "dots");
    }
    fpc_t column;
    CALL(fpc_init_transpose(column, b.z));
    CALL(fpc_dotc(one.z, column, b.z, mode));
    add_products(one.values[0], NULL, 1, b.values, 1, b.values, 1, COLS, true, mode);
    expect_complex(one.z, one.values, "a column and a row");
    fpc_clear(column);
    release(&a), release(&b), release(&r), release(&one);
}
END_TEST

START_TEST(matrix_products_are_exact)
{
    static const size_t shapes[][3] = {{5, 7, 3}, {4, 0, 2}, {6, 6, 6}, {1, 9, 1}, {70, 80, 60}};
    const size_t m = shapes[_i][0], k = shapes[_i][1], n = shapes[_i][2];
    random_restart((uint64_t)_i);
    if (m > 64) setenv("FPA_MATMUL", "residues", 1);
    struct held a, b, c;
    hold(&a, m, k, PREC, _i == 0 ? SMALL_INTEGERS : ORDINARY);
    hold(&b, k, n, 90, _i == 0 ? ON_AN_AXIS : ORDINARY);
    hold(&c, m, n, PREC, ORDINARY);
    for (int call = 0; call < 3; call++) {
        const mpc_rnd_t mode = random_complex_mode();
        const bool in_place = m == k && call == 2;
        if (in_place) CALL(fpc_set(c.z, a.z, NN));
        CALL((call == 0   ? fpc_matmul
              : call == 1 ? fpc_addmatmul
                          : fpc_submatmul)(c.z, in_place ? c.z : a.z, b.z, mode));
        for (size_t i = 0; i < m * n; i++)
            add_products(c.values[i],
                         call == 0  ? NULL
                         : in_place ? a.values[i]
                                    : c.values[i],
                         call == 2 ? -1 : 1, a.values + i / n * k, 1, b.values + (k ? i % n : 0), n, k, false, mode);
        expect_complex(c.z, c.values, "a matrix product");
    }
    release(&a), release(&b), release(&c);
}
END_TEST

/* |b - a x| is under 2^8 ulps of |a| |x|, in the largest entries. */
static void expect_solution(fpc_srcptr a, fpc_srcptr x, const struct held *b)
{
    fpc_t residual;
    upload_shaped(residual, b->values, 2, (size_t[]){b->rows, b->cols});
    CALL(fpc_submatmul(residual, a, x, NN));
    long sizes[3] = {DEFAULT_EMIN, DEFAULT_EMIN, DEFAULT_EMIN};
    fpc_srcptr arrays[] = {residual, a, x};
    for (int k = 0; k < 3; k++) {
        mpc_t *values = download_complex(arrays[k]);
        for (size_t i = 0; i < 2 * fpa_count(arrays[k]->re); i++) {
            mpfr_srcptr part = i % 2 ? values[i / 2]->im : values[i / 2]->re;
            REQUIRE(mpfr_number_p(part), "an entry is not finite");
            if (mpfr_regular_p(part)) sizes[k] = larger(sizes[k], mpfr_get_exp(part));
        }
        free_complex(values, fpa_count(arrays[k]->re));
    }
    EXPECT(sizes[0] < sizes[1] + sizes[2] + 8 - PREC, "the residual has the exponent %ld, beside %ld and %ld", sizes[0],
           sizes[1], sizes[2]);
    fpc_clear(residual);
}

START_TEST(factors_solve_their_systems)
{
    const size_t n = _i == 0 ? 1 : _i == 1 ? 7 : 37;
    size_t pivots[37];
    random_restart(n);
    struct held a, b, f, x;
    hold(&a, n, n, PREC, ORDINARY), hold(&f, n, n, PREC, ORDINARY);
    hold(&b, n, 3, PREC, ORDINARY), hold(&x, n, 3, PREC, ORDINARY);
    CALL(fpc_set(f.z, a.z, NN));
    CALL(fpc_set(x.z, b.z, NN));
    CALL(fpc_lu(f.z, pivots));
    CALL(fpc_lu_solve(x.z, f.z, pivots));
    expect_solution(a.z, x.z, &b);

    /* a a^H is Hermitian and positive definite. */
    fpc_t turned, corner;
    CALL(fpc_init_transpose(turned, a.z));
    CALL(fpc_conj(f.z, turned, NN));
    CALL(fpc_matmul(a.z, a.z, f.z, NN));
    CALL(fpc_set(f.z, a.z, NN));
    CALL(fpc_init_view(corner, f.z, n - 1, n > 1, 1));
    CALL(fpc_fill_si_si(corner, 5, 6, NN));
    CALL(fpc_cholesky(f.z));
    if (n > 1) EXPECT_PAIRS(corner, 5, 6);
    CALL(fpc_set(x.z, b.z, NN));
    CALL(fpc_solve_triangular(x.z, f.z, 0));
    CALL(fpc_solve_triangular(x.z, f.z, FPA_TRANSPOSE | FPC_CONJUGATE));
    expect_solution(a.z, x.z, &b);
    fpc_clear(turned), fpc_clear(corner);
    release(&a), release(&b), release(&f), release(&x);
}
END_TEST

START_TEST(bad_matrices_are_refused)
{
    fpc_t entries, a, b;
    size_t pivots[2];
    INIT_PAIRS(entries, 1, 0, 0, 2, 0, -2, 4, 0);
    INIT_PAIRS(b, 1, 2, 3, 4, 5, 6);
    CALL(fpc_init_view2(a, entries, 0, 2, 2, 2, 1));
    REFUSED(fpc_matmul(a, a, b, NN), FPA_ESHAPE, "c a b");
    REFUSED(fpc_dot(b, a, b, NN), FPA_ESHAPE, "a b");
    REFUSED(fpc_solve_triangular(b, a, 0), FPA_ESHAPE, "b t");
    REFUSED(fpc_solve_triangular(a, a, 16), FPA_EINVAL, "how 16");
    REFUSED(fpc_cholesky(b), FPA_ESHAPE, "square");
    EXPECT_PAIRS(b, 1, 2, 3, 4, 5, 6);
    if (_i)
        REFUSED(fpc_lu(a, pivots), FPA_EDOMAIN, "pivot 1 zero");
    else
        REFUSED(fpc_cholesky(a), FPA_EDOMAIN, "pivot 1 zero");
    fpc_clear(entries), fpc_clear(a), fpc_clear(b);
}
END_TEST

void add_tests(TCase *tests)
{
    tcase_add_loop_test(tests, sums_and_dots_are_exact, 0, AT_THE_ENDS);
    tcase_add_loop_test(tests, matrix_products_are_exact, 0, settings.backend == ON_EMULATOR ? 4 : 5);
    tcase_add_loop_test(tests, factors_solve_their_systems, 0, 3);
    tcase_add_loop_test(tests, bad_matrices_are_refused, 0, 2);
}
