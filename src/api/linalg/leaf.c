/* The leaves of factorisations and solves (struct leaf in ir/reduction.h), step by step. Each column takes the leaf's
 * earlier columns out of itself with one dot, and is then divided. */
#include "api/linalg/reduce.h"
#include "api/linalg/steps.h"
#include "core/backend.h"
#include "core/thread.h"

/* A struct leaf whose matrices may be complex. Its `work` is real in any case. */
struct panel {
    enum leaf_kind kind;
    struct matrix x, triangle;
    struct fpa_array work;
};

/* `count` columns of x from `first` on, from `row` down. */
static struct matrix columns(const struct panel *leaf, size_t row, size_t first, size_t count)
{
    return fpi_submatrix(leaf->x, row, first, fpi_height(&leaf->x) - row, count);
}

/* Takes the earlier columns times `factors`, a column, out of column j from `row` down. */
static fpa_status_t eliminate(const struct panel *leaf, size_t row, size_t j, struct matrix factors)
{
    return fpi_subtract_product(columns(leaf, row, j, 1), columns(leaf, row, 0, j), factors,
                                leaf->kind == LEAF_CHOLESKY);
}

static struct matrix left_of_diagonal(struct matrix x, size_t j)
{
    return fpi_submatrix(x, j, 0, 1, j);
}

static fpa_status_t column_of_solve(const struct panel *leaf, size_t j)
{
    FPI_TRY(eliminate(leaf, 0, j, fpi_transpose(left_of_diagonal(leaf->triangle, j))));
    if (leaf->kind == LEAF_UNIT_SOLVE) return FPA_OK;
    return fpi_divide(columns(leaf, 0, j, 1), fpi_diagonal(leaf->triangle, j, 1));
}

static fpa_status_t column_of_cholesky(const struct panel *leaf, size_t j)
{
    const struct matrix pivot = fpi_diagonal(leaf->x, j, 1);
    const struct fpa_array root = fpi_block(leaf->work, 0, j, 1, 1);
    FPI_TRY(eliminate(leaf, j, j, fpi_transpose(left_of_diagonal(leaf->x, j))));
    FPI_TRY(fpi_queue(OP_SQRT, FPA_RNDN, (struct operand[]){fpi_array_operand(&root), fpi_array_operand(pivot.part)}));
    return fpi_divide(columns(leaf, j + 1, j, 1), fpi_real_matrix(root));
}

static fpa_status_t column_of_ldl(const struct panel *leaf, size_t j)
{
    const struct matrix scaled = left_of_diagonal(leaf->triangle, j);
    const struct matrix l = left_of_diagonal(leaf->x, j);
    const struct matrix d = fpi_diagonal(leaf->x, 0, j);
    FPI_TRY(fpi_queue(
        OP_MUL, FPA_RNDN,
        (struct operand[]){fpi_array_operand(scaled.part), fpi_array_operand(l.part), fpi_array_operand(d.part)}));
    FPI_TRY(eliminate(leaf, j, j, fpi_transpose(scaled)));
    return fpi_divide(columns(leaf, j + 1, j, 1), fpi_diagonal(leaf->x, j, 1));
}

static fpa_status_t find_pivot(struct fpa_array distance, struct matrix column)
{
    struct fpa_array sizes;
    fpa_status_t status = fpi_sizes_of(&sizes, &column);
    if (status == FPA_OK)
        status = fpi_reduce(fpi_reduction_along(FIND_MAX_ABS, (struct operands){distance, sizes, sizes}, FPA_RNDN));
    fpi_array_release(&sizes);
    return status;
}

/* Crout's step, which also finishes row j. */
static fpa_status_t column_of_lu(const struct panel *leaf, size_t j)
{
    const struct matrix x = leaf->x;
    const struct fpa_array distance = fpi_block(leaf->work, 0, j, 1, 1);
    const size_t later = fpi_width(&x) - j - 1;
    FPI_TRY(eliminate(leaf, j, j, fpi_submatrix(x, 0, j, j, 1)));
    FPI_TRY(find_pivot(distance, columns(leaf, j, j, 1)));
    FPI_TRY(fpi_swap_rows(columns(leaf, j, 0, fpi_width(&x)), distance));
    FPI_TRY(fpi_divide(columns(leaf, j + 1, j, 1), fpi_diagonal(x, j, 1)));
    return fpi_subtract_product(fpi_submatrix(x, j, j + 1, 1, later), left_of_diagonal(x, j),
                                fpi_submatrix(x, 0, j + 1, j, later), false);
}

static fpa_status_t run_steps(const struct panel *leaf)
{
    static fpa_status_t (*const steps[])(const struct panel *, size_t) = {[LEAF_SOLVE] = column_of_solve,
                                                                          [LEAF_UNIT_SOLVE] = column_of_solve,
                                                                          [LEAF_CHOLESKY] = column_of_cholesky,
                                                                          [LEAF_LDL] = column_of_ldl,
                                                                          [LEAF_LU] = column_of_lu};
    for (size_t j = 0; j < fpi_width(&leaf->x); j++) FPI_TRY(steps[leaf->kind](leaf, j));
    return FPA_OK;
}

static fpa_status_t run_real_steps(const struct leaf *leaf)
{
    return run_steps(
        &(struct panel){leaf->kind, fpi_real_matrix(leaf->x), fpi_real_matrix(leaf->triangle), leaf->work});
}

fpa_status_t fpi_run_leaf(enum leaf_kind kind, struct matrix x, struct matrix triangle, struct fpa_array work)
{
    if (fpi_count(x.part) == 0) return FPA_OK;
    if (x.parts == 2 || !fpi_backend->run_leaf) return run_steps(&(struct panel){kind, x, triangle, work});
    const struct leaf leaf = {kind, x.part[0], triangle.part[0], work, fpi_thread.options, run_real_steps};
    fpi_array_touch(&leaf.x);
    fpi_array_touch(&leaf.triangle);
    fpi_array_touch(&leaf.work);
    return fpi_backend->run_leaf(&leaf);
}
