#include "api/linalg/steps.h"

#include "core/backend.h"
#include "core/thread.h"
#include "ir/overlap.h"

fpa_status_t fpi_reduce(struct reduction reduction, const struct fpa_array *a, const struct fpa_array *b)
{
    if (fpi_count(&reduction.result) == 0) return FPA_OK;
    reduction.options = fpi_thread.options;
    fpi_array_touch(&reduction.result);
    fpi_array_touch(a);
    if (b) fpi_array_touch(b);
    return fpi_backend->reduce(&reduction);
}

struct reduction fpi_product(struct fpa_array c, struct fpa_array a, struct fpa_array b)
{
    return (struct reduction){.kind = REDUCE_DOT,
                              .result = c,
                              .a = {a.storage, a.first, a.row_step, 0, {0, a.col_step}},
                              .b = {b.storage, b.first, 0, b.col_step, {0, b.row_step}},
                              .lengths = {1, a.cols},
                              .mode = FPA_RNDN};
}

fpa_status_t fpi_subtract_product(struct fpa_array c, struct fpa_array a, struct fpa_array b, bool lower)
{
    if (a.cols == 0) return FPA_OK;
    struct reduction reduction = fpi_product(c, a, b);
    reduction.adds = reduction.negates = true;
    reduction.lower = lower && c.cols > 1;
    return fpi_reduce(reduction, &a, &b);
}

fpa_status_t fpi_divide(struct fpa_array x, struct fpa_array divisors)
{
    return fpi_queue(OP_DIV, FPA_RNDN,
                     (struct operand[]){fpi_array_operand(&x), fpi_array_operand(&x), fpi_array_operand(&divisors)});
}

fpa_status_t fpi_swap_rows(struct fpa_array matrix, struct fpa_array distances)
{
    fpi_array_touch(&matrix);
    fpi_array_touch(&distances);
    return fpi_backend->swap_rows(&(struct row_swaps){matrix, distances});
}

fpa_status_t fpi_begin_apart(struct fpa_array *apart, const struct fpa_array *r, const struct fpa_array *a,
                             const struct fpa_array *b, bool filled)
{
    *apart = *r;
    return fpi_share_elements(r, a) || (b && fpi_share_elements(r, b)) ? fpi_array_like(apart, r, filled) : FPA_OK;
}

fpa_status_t fpi_end_apart(struct fpa_array *apart, const struct fpa_array *r, fpa_status_t status)
{
    if (apart->storage == r->storage) return status;
    if (status == FPA_OK) status = fpi_copy(r, apart);
    fpi_array_release(apart);
    return status;
}

fpa_status_t fpi_check_square(const char *name, const struct fpa_array *x)
{
    if (x->rows == x->cols) return FPA_OK;
    return FPI_FAIL(FPA_ESHAPE, "%s is %zu x %zu, but it must be square", name, x->rows, x->cols);
}
