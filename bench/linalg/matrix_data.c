#include "linalg/matrix_data.h"

#include <stdlib.h>

#include "harness/fail.h"

static long grade_of(size_t i, size_t order)
{
    return order > 1 ? (long)(i * 2 * GRADE / (order - 1)) - GRADE : 0;
}

static void grade(fpa_ptr x)
{
    const size_t order = fpa_rows(x);
    mpfr_t *powers = make_numbers(order, FPA_PREC_MIN);
    for (size_t i = 0; i < order; i++) mpfr_set_ui_2exp(powers[i], 1, grade_of(i, order), MPFR_RNDN);
    fpa_t row, column;
    require(fpa_init(row, order, fpa_get_prec(x)));
    require(fpa_set_mpfr(row, powers, FPA_RNDN));
    require(fpa_init_transpose(column, row));
    require(fpa_mul(x, x, row, FPA_RNDN));
    require(fpa_mul(x, x, column, FPA_RNDN));
    fpa_clear(row);
    fpa_clear(column);
    free_numbers(powers, order);
}

void matrix_init(struct matrix *x, const struct values *values, size_t rows, size_t cols, bool graded)
{
    *x = (struct matrix){.values = values, .graded = graded};
    fpa_t periods;
    require(
        fpa_init_matrix(periods, rows * cols / values->distinct + 1, values->distinct, fpa_get_prec(values->array)));
    require(fpa_set(periods, values->array, FPA_RNDN));
    require(fpa_init_view2(x->array, periods, 0, rows, (ptrdiff_t)cols, cols, 1));
    fpa_clear(periods);
    if (graded) grade(x->array);
}

/* The Gaussian kernel matrix exp(-(i - j)^2 / 10). It overwrites the first 2 order - 1 of the values. */
static void gaussian_init(struct matrix *x, struct values *values, size_t order)
{
    *x = (struct matrix){.values = values, .toeplitz = true};
    const fpa_prec_t bits = fpa_get_prec(values->array);
    for (size_t distance = 0; distance < order; distance++) {
        mpfr_ptr entry = values->pool[order - 1 + distance];
        mpfr_set_ui(entry, distance * distance, MPFR_RNDN);
        mpfr_div_si(entry, entry, -10, MPFR_RNDN);
        mpfr_exp(entry, entry, MPFR_RNDN);
        mpfr_set(values->pool[order - 1 - distance], entry, MPFR_RNDN);
    }
    require(fpa_set_mpfr(values->array, values->pool, FPA_RNDN));
    fpa_t diagonals;
    require(fpa_init_view2(diagonals, values->array, order - 1, order, -1, order, 1));
    require(fpa_init_matrix(x->array, order, order, bits));
    require(fpa_set(x->array, diagonals, FPA_RNDN));
    fpa_clear(diagonals);
}

void operands_init(struct operands *x, enum product_trial trial, fpa_prec_t bits, size_t order)
{
    data_init(&x->data, trial == INTEGER_PRODUCT ? EXACT : RANDOM, bits, square_pool(order), square_pool(order));
    const struct values *first = data_source(&x->data, FIRST);
    if (trial == GAUSSIAN_SQUARE) {
        gaussian_init(&x->a, &x->data.sources[FIRST], order);
        x->b = (struct matrix){.values = first, .toeplitz = true};
        require(fpa_init_view2(x->b.array, x->a.array, 0, order, (ptrdiff_t)order, order, 1));
        return;
    }
    matrix_init(&x->a, first, order, order, trial == GRADED_PRODUCT);
    matrix_init(&x->b, data_source(&x->data, SECOND), order, trial == VECTOR_PRODUCT ? 1 : order,
                trial == GRADED_PRODUCT);
}

void operands_clear(struct operands *x)
{
    fpa_clear(x->a.array);
    fpa_clear(x->b.array);
    data_clear(&x->data);
}

/* r *= element t of the line. */
static void multiply_by(mpfr_ptr r, struct line line, size_t t)
{
    const struct matrix *x = line.matrix;
    const size_t i = line.first + t * line.step;
    const size_t order = fpa_cols(x->array);
    const size_t source = x->toeplitz ? order - 1 - i / order + i % order : i % x->values->distinct;
    mpfr_mul(r, r, x->values->pool[source], MPFR_RNDN);
    if (x->graded) mpfr_mul_2si(r, r, grade_of(i / order, order) + grade_of(i % order, order), MPFR_RNDN);
}

void matrix_entry(mpfr_ptr r, const struct matrix *x, size_t i)
{
    mpfr_set_ui(r, 1, MPFR_RNDN);
    multiply_by(r, (struct line){x, i, 0}, 0);
}

void exact_sum(mpfr_ptr r, struct line a, struct line b, size_t count)
{
    const size_t period = a.matrix->values->distinct;
    const size_t different = count < period ? count : period;
    mpfr_t *terms = make_numbers(different, (b.matrix ? 2 : 1) * fpa_get_prec(a.matrix->array) + 64);
    mpfr_ptr *pointers = allocate(different, sizeof(mpfr_ptr));
    for (size_t t = 0; t < different; t++) {
        pointers[t] = terms[t];
        mpfr_set_ui(terms[t], count / period + (t < count % period), MPFR_RNDN);
        multiply_by(terms[t], a, t);
        if (b.matrix) multiply_by(terms[t], b, t);
    }
    mpfr_sum(r, pointers, different, MPFR_RNDN);
    free(pointers);
    free_numbers(terms, different);
}
