#include "api/linalg/steps.h"

#include "api/linalg/stacks.h"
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

fpa_status_t fpi_subtract_product(struct matrix c, struct matrix a, struct matrix b, bool hermitian)
{
    if (fpi_width(&a) == 0 || fpi_count(c.part) == 0) return FPA_OK;
    struct matmul product = {c.part[0],       a.part[0],    b.part[0],
                             .negates = true, .adds = true, .lower = hermitian && fpi_width(&c) > 1,
                             .mode = FPA_RNDN};
    if (c.parts == 1) return fpi_matmul(product);

    struct stacks stacks = {0};
    fpa_status_t status = fpi_stack(&stacks, &a, COL_AXIS, &b, ROW_AXIS, hermitian);
    for (int k = 0; k < 2 && status == FPA_OK; k++) {
        product.c = c.part[k];
        product.a = stacks.left;
        product.b = stacks.right[k];
        status = fpi_matmul(product);
    }
    fpi_release_stacks(&stacks);
    return status;
}

fpa_status_t fpi_divide(struct matrix x, struct matrix divisors)
{
    const struct operand re = fpi_array_operand(x.part), by = fpi_array_operand(divisors.part);
    if (x.parts == 1) return fpi_queue(OP_DIV, FPA_RNDN, (struct operand[]){re, re, by});
    const struct operand im = fpi_array_operand(&x.part[1]);
    if (divisors.parts == 2)
        return fpi_queue(OP_COMPLEX_DIV, FPA_RNDN,
                         (struct operand[]){re, im, re, im, by, fpi_array_operand(&divisors.part[1])});
    FPI_TRY(fpi_queue(OP_DIV, FPA_RNDN, (struct operand[]){re, re, by}));
    return fpi_queue(OP_DIV, FPA_RNDN, (struct operand[]){im, im, by});
}

fpa_status_t fpi_swap_rows(struct matrix x, struct fpa_array distances)
{
    for (int k = 0; k < x.parts && fpi_count(x.part) > 0; k++) {
        fpi_array_touch(&x.part[k]);
        fpi_array_touch(&distances);
        FPI_TRY(fpi_backend->swap_rows(&(struct row_swaps){x.part[k], distances}));
    }
    return FPA_OK;
}

fpa_status_t fpi_sizes_of(struct fpa_array *sizes, const struct matrix *x)
{
    if (x->parts == 1) {
        *sizes = x->part[0];
        fpi_array_hold(sizes);
        return FPA_OK;
    }
    *sizes = (struct fpa_array){0};
    FPI_TRY(fpi_array_create(sizes, FORMAT_REAL, 64, x->part[0].shape));
    const struct operand operands[] = {fpi_array_operand(sizes), fpi_array_operand(x->part),
                                       fpi_array_operand(&x->part[1])};
    return fpi_queue(OP_TAXICAB, FPA_RNDZ, operands);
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
