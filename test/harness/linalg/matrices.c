#include "harness/linalg/matrices.h"

struct matrix new_matrix(size_t rows, size_t cols, fpa_prec_t prec)
{
    const struct matrix m = {rows, cols, prec, new_values(rows * cols, prec)};
    for (size_t i = 0; i < rows * cols; i++) mpfr_set_zero(m.values[i], 1);
    return m;
}

size_t count_of(struct matrix m)
{
    return m.rows * m.cols;
}

void free_matrix(struct matrix m)
{
    free_values(m.values, count_of(m));
}

mpfr_ptr entry(struct matrix m, size_t row, size_t col)
{
    return m.values[(m.rows == 1 ? 0 : row) * m.cols + (m.cols == 1 ? 0 : col)];
}

struct matrix block_of(struct matrix m, size_t row, size_t col, size_t rows, size_t cols)
{
    const struct matrix block = new_matrix(rows, cols, m.prec);
    for (size_t i = 0; i < rows; i++)
        for (size_t j = 0; j < cols; j++) mpfr_set(entry(block, i, j), entry(m, row + i, col + j), MPFR_RNDN);
    return block;
}

struct matrix copy_of(struct matrix m)
{
    return block_of(m, 0, 0, m.rows, m.cols);
}

struct matrix transpose_of(struct matrix m)
{
    const struct matrix transpose = new_matrix(m.cols, m.rows, m.prec);
    for (size_t i = 0; i < m.rows; i++)
        for (size_t j = 0; j < m.cols; j++) mpfr_set(entry(transpose, j, i), entry(m, i, j), MPFR_RNDN);
    return transpose;
}

struct matrix random_matrix(size_t rows, size_t cols, fpa_prec_t prec)
{
    const struct matrix m = new_matrix(rows, cols, prec);
    for (size_t i = 0; i < rows * cols; i++) set_uniform(m.values[i], random_between(-3, 0));
    return m;
}

void swap_rows(struct matrix m, size_t first, size_t second)
{
    for (size_t j = 0; j < m.cols; j++) mpfr_swap(entry(m, first, j), entry(m, second, j));
}

bool is_ordinary(mpfr_srcptr x)
{
    return mpfr_regular_p(x) && !is_tiny(x);
}

void set_uniform(mpfr_ptr x, mpfr_exp_t exponent)
{
    mpz_t z;
    mpz_init(z);
    random_uniform(z, mpfr_get_prec(x));
    mpz_setbit(z, mpfr_get_prec(x) - 1);
    if (random_coin()) mpz_neg(z, z);
    set_significand(x, z, exponent);
    mpz_clear(z);
}

void set_special(mpfr_ptr x)
{
    const size_t choice = random_below(9);
    if (choice < 3)
        mpfr_set_zero(x, random_sign());
    else if (choice < 6)
        set_tiny(x, random_sign());
    else if (choice < 8)
        mpfr_set_inf(x, random_sign());
    else
        mpfr_set_nan(x);
}

void expect_same_matrix(struct matrix got, struct matrix expected, const char *what)
{
    EXPECT(count_of(got) == count_of(expected), "%s has %zu entries, not %zu", what, count_of(got), count_of(expected));
    for (size_t i = 0; i < count_of(got); i++)
        EXPECT(same_value(got.values[i], expected.values[i]),
               "%s: entry (%zu, %zu) of %zu x %zu, %ld bits\n  expected %Ra\n  got      %Ra", what, i / got.cols,
               i % got.cols, got.rows, got.cols, got.prec, expected.values[i], got.values[i]);
}
