#include "harness/linalg/factors.h"

const char *const factorisation_names[FACTORISATIONS] = {"fpa_ldl", "fpa_cholesky", "fpa_lu"};

fpa_status_t call_factorisation(enum factorisation method, fpa_ptr a, size_t *counts)
{
    return method == CHOLESKY ? fpa_cholesky(a) : (method == LDL ? fpa_ldl : fpa_lu)(a, counts);
}

void solve_with_factors(enum factorisation method, fpa_ptr b, fpa_srcptr factors, const size_t *pivots)
{
    if (method == LDL) {
        CALL(fpa_ldl_solve(b, factors));
    } else if (method == LU) {
        CALL(fpa_lu_solve(b, factors, pivots));
    } else {
        CALL(fpa_solve_triangular(b, factors, 0));
        CALL(fpa_solve_triangular(b, factors, FPA_TRANSPOSE));
    }
}

void hide_upper_triangle(struct matrix m)
{
    for (size_t i = 0; i < m.rows; i++)
        for (size_t j = i + 1; j < m.cols; j++) mpfr_set_nan(entry(m, i, j));
}

/* The other entries are under 1, so a diagonal entry of at least 2 n dominates its row. */
static void make_diagonal_dominant(struct matrix m)
{
    for (size_t i = 0; i < m.rows; i++) set_uniform(entry(m, i, i), 66 - __builtin_clzll(m.rows));
}

struct matrix random_system(enum factorisation method, size_t n, fpa_prec_t prec)
{
    const struct matrix a = random_matrix(n, n, prec);
    if (method == LU) return a;
    hide_upper_triangle(a);
    if (method == LDL) return a;
    make_diagonal_dominant(a);
    for (size_t i = 0; i < n; i++) mpfr_abs(entry(a, i, i), entry(a, i, i), MPFR_RNDN);
    return a;
}

static bool is_read(unsigned how, size_t row, size_t col)
{
    return row == col ? !(how & FPA_UNIT) : (col > row) == ((how & FPA_UPPER) != 0);
}

struct matrix random_triangle(unsigned how, size_t n, fpa_prec_t prec)
{
    const struct matrix t = random_matrix(n, n, prec);
    for (size_t i = 0; i < n; i++) {
        mpfr_set_exp(entry(t, i, i), 2);
        for (size_t j = 0; j < n; j++)
            if (!is_read(how, i, j)) mpfr_set_nan(entry(t, i, j));
    }
    return t;
}

struct matrix triangle_of(struct matrix m, unsigned how)
{
    const struct matrix t = new_matrix(m.rows, m.cols, m.prec);
    for (size_t i = 0; i < m.rows; i++)
        for (size_t j = 0; j < m.cols; j++) {
            mpfr_ptr x = how & FPA_TRANSPOSE ? entry(t, j, i) : entry(t, i, j);
            if (is_read(how, i, j))
                mpfr_set(x, entry(m, i, j), MPFR_RNDN);
            else
                mpfr_set_ui(x, i == j, MPFR_RNDN);
        }
    return t;
}

struct matrix plain_product(struct matrix a, struct matrix b, fpa_prec_t prec)
{
    const struct matrix c = new_matrix(a.rows, b.cols, prec);
    for (size_t i = 0; i < a.rows; i++)
        for (size_t k = 0; k < a.cols; k++)
            for (size_t j = 0; j < b.cols && !mpfr_zero_p(entry(a, i, k)); j++)
                if (!mpfr_zero_p(entry(b, k, j)))
                    mpfr_fma(entry(c, i, j), entry(a, i, k), entry(b, k, j), entry(c, i, j), MPFR_RNDN);
    return c;
}
