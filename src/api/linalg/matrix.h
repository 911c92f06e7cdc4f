/* A matrix that is real or complex, as factorisations and solves take it. The views here hold no storage. */
#ifndef FPA_API_LINALG_MATRIX_H
#define FPA_API_LINALG_MATRIX_H

#include "core/array.h"

struct matrix {
    int parts;                /* 1 if it is real, and 2 if it is complex */
    struct fpa_array part[2]; /* of one shape, with the real one first */
};

static inline struct matrix fpi_real_matrix(struct fpa_array x)
{
    return (struct matrix){1, {x}};
}

/* `im` is null for a real one. */
static inline struct matrix fpi_matrix_of(fpa_srcptr re, fpa_srcptr im)
{
    // NOLINTNEXTLINE(clang-analyzer-core.NullDereference): callers have checked the handles
    return im ? (struct matrix){2, {*re->array, *im->array}} : fpi_real_matrix(*re->array);
}

static inline size_t fpi_height(const struct matrix *x)
{
    return fpi_rows(x->part);
}

static inline size_t fpi_width(const struct matrix *x)
{
    return fpi_cols(x->part);
}

static inline struct matrix fpi_submatrix(struct matrix x, size_t row, size_t col, size_t rows, size_t cols)
{
    for (int k = 0; k < x.parts; k++) x.part[k] = fpi_block(x.part[k], row, col, rows, cols);
    return x;
}

static inline struct matrix fpi_transpose(struct matrix x)
{
    for (int k = 0; k < x.parts; k++) x.part[k] = fpi_transposed(x.part[k]);
    return x;
}

static inline struct matrix fpi_reverse(struct matrix x, int axis)
{
    for (int k = 0; k < x.parts; k++) x.part[k] = fpi_reversed(x.part[k], axis);
    return x;
}

/* `count` entries of x's diagonal from index `first`, as a row. */
static inline struct matrix fpi_diagonal(struct matrix x, size_t first, size_t count)
{
    x = fpi_submatrix(x, first, first, 1, count);
    for (int k = 0; k < x.parts; k++) x.part[k].shape.stride[COL_AXIS] += x.part[k].shape.stride[ROW_AXIS];
    return x;
}

#endif
