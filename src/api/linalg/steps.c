#include "api/linalg/steps.h"

#include "core/backend.h"
#include "core/thread.h"
#include "ir/overlap.h"

static void touch(const struct fpa_array *r, const struct fpa_array *a, const struct fpa_array *b)
{
    fpi_array_touch(r);
    fpi_array_touch(a);
    fpi_array_touch(b);
}

fpa_status_t fpi_reduce(struct reduction reduction)
{
    if (fpi_count(&reduction.result) == 0) return FPA_OK;
    reduction.options = fpi_thread.options;
    touch(&reduction.result, &reduction.a.starts, &reduction.b.starts);
    return fpi_backend->reduce(&reduction);
}

fpa_status_t fpi_matmul(struct matmul product)
{
    if (fpi_count(&product.c) == 0) return FPA_OK;
    product.options = fpi_thread.options;
    touch(&product.c, &product.a, &product.b);
    return fpi_backend->matmul(&product);
}

fpa_status_t fpi_subtract_product(struct fpa_array c, struct fpa_array a, struct fpa_array b, bool lower)
{
    if (fpi_cols(&a) == 0) return FPA_OK;
    return fpi_matmul(
        (struct matmul){c, a, b, .negates = true, .adds = true, .lower = lower && fpi_cols(&c) > 1, .mode = FPA_RNDN});
}

fpa_status_t fpi_divide(struct fpa_array x, struct fpa_array divisors)
{
    return fpi_queue(OP_DIV, FPA_RNDN,
                     (struct operand[]){fpi_array_operand(&x), fpi_array_operand(&x), fpi_array_operand(&divisors)});
}

fpa_status_t fpi_swap_rows(struct fpa_array matrix, struct fpa_array distances)
{
    if (fpi_count(&matrix) == 0) return FPA_OK;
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

fpa_status_t fpi_set_from_positions(const struct fpa_array *r, struct storage *storage,
                                    const struct fpa_array *positions, fpa_rm_t mode)
{
    struct fpa_array apart = *r;
    if (r->storage == storage) FPI_TRY(fpi_array_like(&apart, r, false));
    const struct operand operands[] = {fpi_array_operand(&apart),
                                       fpi_indexed_operand(storage, 0, &r->shape, positions)};
    FPI_TRY(fpi_end_apart(&apart, r, fpi_queue(OP_SET, mode, operands)));
    return fpi_confine(r, mode);
}

fpa_status_t fpi_check_matrix(const char *name, const struct fpa_array *x)
{
    if (fpi_least_rank(&x->shape) <= 2) return FPA_OK;
    return FPI_FAIL(FPA_ESHAPE, "%s is %s, but it must be one matrix: this call takes no batch", name,
                    SHAPE_TEXT(&x->shape));
}

fpa_status_t fpi_check_square(const char *name, const struct fpa_array *x)
{
    FPI_TRY(fpi_check_matrix(name, x));
    if (fpi_rows(x) == fpi_cols(x)) return FPA_OK;
    return FPI_FAIL(FPA_ESHAPE, "%s is %s, but it must be square", name, SHAPE_TEXT(&x->shape));
}
