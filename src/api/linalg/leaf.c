/* The leaves of factorisations and solves (struct leaf in ir/reduction.h), step by step. Each column takes the leaf's
 * earlier columns out of itself with one dot, and is then divided. */
#include "api/linalg/reduce.h"
#include "api/linalg/steps.h"
#include "core/backend.h"
#include "core/thread.h"

/* `count` columns of x from `first` on, from `row` down. */
static struct fpa_array columns(const struct leaf *leaf, size_t row, size_t first, size_t count)
{
    return fpi_block(leaf->x, row, first, fpi_rows(&leaf->x) - row, count);
}

/* Takes the earlier columns times `factors`, a column, out of column j from `row` down. */
static fpa_status_t eliminate(const struct leaf *leaf, size_t row, size_t j, struct fpa_array factors)
{
    return fpi_subtract_product(columns(leaf, row, j, 1), columns(leaf, row, 0, j), factors, false);
}

static struct fpa_array left_of_diagonal(struct fpa_array x, size_t j)
{
    return fpi_block(x, j, 0, 1, j);
}

static fpa_status_t column_of_solve(const struct leaf *leaf, size_t j)
{
    FPI_TRY(eliminate(leaf, 0, j, fpi_transposed(left_of_diagonal(leaf->triangle, j))));
    if (leaf->kind == LEAF_UNIT_SOLVE) return FPA_OK;
    return fpi_divide(columns(leaf, 0, j, 1), fpi_diagonal(leaf->triangle, j, 1));
}

static fpa_status_t column_of_cholesky(const struct leaf *leaf, size_t j)
{
    const struct fpa_array pivot = fpi_diagonal(leaf->x, j, 1);
    const struct fpa_array root = fpi_block(leaf->work, 0, j, 1, 1);
    FPI_TRY(eliminate(leaf, j, j, fpi_transposed(left_of_diagonal(leaf->x, j))));
    FPI_TRY(fpi_queue(OP_SQRT, FPA_RNDN, (struct operand[]){fpi_array_operand(&root), fpi_array_operand(&pivot)}));
    return fpi_divide(columns(leaf, j + 1, j, 1), root);
}

static fpa_status_t column_of_ldl(const struct leaf *leaf, size_t j)
{
    const struct fpa_array scaled = left_of_diagonal(leaf->triangle, j);
    const struct fpa_array l = left_of_diagonal(leaf->x, j);
    const struct fpa_array d = fpi_diagonal(leaf->x, 0, j);
    FPI_TRY(fpi_queue(OP_MUL, FPA_RNDN,
                      (struct operand[]){fpi_array_operand(&scaled), fpi_array_operand(&l), fpi_array_operand(&d)}));
    FPI_TRY(eliminate(leaf, j, j, fpi_transposed(scaled)));
    return fpi_divide(columns(leaf, j + 1, j, 1), fpi_diagonal(leaf->x, j, 1));
}

/* Crout's step, which also finishes row j. */
static fpa_status_t column_of_lu(const struct leaf *leaf, size_t j)
{
    const struct fpa_array x = leaf->x;
    const struct fpa_array column = columns(leaf, j, j, 1);
    const struct fpa_array distance = fpi_block(leaf->work, 0, j, 1, 1);
    const size_t later = fpi_cols(&x) - j - 1;
    FPI_TRY(eliminate(leaf, j, j, fpi_block(x, 0, j, j, 1)));
    FPI_TRY(fpi_reduce(fpi_reduction_along(FIND_MAX_ABS, (struct operands){distance, column, column}, FPA_RNDN)));
    FPI_TRY(fpi_swap_rows(columns(leaf, j, 0, fpi_cols(&x)), distance));
    FPI_TRY(fpi_divide(columns(leaf, j + 1, j, 1), fpi_diagonal(x, j, 1)));
    return fpi_subtract_product(fpi_block(x, j, j + 1, 1, later), left_of_diagonal(x, j),
                                fpi_block(x, 0, j + 1, j, later), false);
}

static fpa_status_t run_steps(const struct leaf *leaf)
{
    static fpa_status_t (*const steps[])(const struct leaf *, size_t) = {[LEAF_SOLVE] = column_of_solve,
                                                                         [LEAF_UNIT_SOLVE] = column_of_solve,
                                                                         [LEAF_CHOLESKY] = column_of_cholesky,
                                                                         [LEAF_LDL] = column_of_ldl,
                                                                         [LEAF_LU] = column_of_lu};
    for (size_t j = 0; j < fpi_cols(&leaf->x); j++) FPI_TRY(steps[leaf->kind](leaf, j));
    return FPA_OK;
}

fpa_status_t fpi_run_leaf(struct leaf leaf)
{
    if (fpi_count(&leaf.x) == 0) return FPA_OK;
    if (!fpi_backend->run_leaf) return run_steps(&leaf);
    leaf.options = fpi_thread.options;
    leaf.by_steps = run_steps;
    fpi_array_touch(&leaf.x);
    fpi_array_touch(&leaf.triangle);
    fpi_array_touch(&leaf.work);
    return fpi_backend->run_leaf(&leaf);
}
