/* Exchanging the values of two arrays. */
#include "api/call.h"
#include "core/thread.h"

/* Both are read before either is written, so it does not matter how they overlap. */
static fpa_status_t exchange_values(const struct fpa_array *a, const struct fpa_array *b)
{
    const struct fpa_array *arrays[] = {a, b};
    struct fpa_array copies[2] = {0};
    fpa_status_t status = FPA_OK;
    for (int i = 0; i < 2 && status == FPA_OK; i++) status = fpi_array_like(&copies[i], arrays[i], true);
    for (int i = 0; i < 2 && status == FPA_OK; i++) status = fpi_copy(arrays[i], &copies[1 - i]);
    for (int i = 0; i < 2; i++) fpi_array_release(&copies[i]);
    return status;
}

static fpa_status_t record_exchange(const struct fpa_array *a, const struct fpa_array *b)
{
    fpa_t held;
    FPI_TRY(fpi_init_temp(held, a->storage->prec));
    const struct operand chain[] = {fpi_array_operand(held->array), fpi_array_operand(a), fpi_array_operand(b),
                                    fpi_array_operand(held->array)};
    fpa_status_t status = FPA_OK;
    for (int i = 0; i < 3 && status == FPA_OK; i++) status = fpi_submit(OP_COPY, FPA_RNDN, &chain[i]);
    fpa_clear(held);
    return status;
}

static fpa_status_t swap(fpa_ptr a, fpa_ptr b)
{
    FPI_TRY(fpi_check_operand("a", a, FORMAT_REAL));
    FPI_TRY(fpi_check_operand("b", b, FORMAT_REAL));
    struct fpa_array *x = a->array;
    struct fpa_array *y = b->array;
    FPI_TRY(fpi_check_writable("a", x));
    FPI_TRY(fpi_check_writable("b", y));

    if (!fpi_thread.recording && !x->view && !y->view && !fpi_is_shared(x->storage) && !fpi_is_shared(y->storage)) {
        /* A handle that keeps ternary values goes on keeping them. */
        if (x->storage->ternary) FPI_TRY(fpi_array_keep_ternary(y));
        if (y->storage->ternary) FPI_TRY(fpi_array_keep_ternary(x));
        a->array = y;
        b->array = x;
        return FPA_OK;
    }
    const char *rule = "they must agree in a recording, for views, and while a view or a loop holds either";
    if (x->storage->prec != y->storage->prec)
        return FPI_FAIL(FPA_EINVAL, "a has a precision of %ld and b of %ld; %s", x->storage->prec, y->storage->prec,
                        rule);
    if (pack_range(fpi_range_of(x)) != pack_range(fpi_range_of(y)))
        return FPI_FAIL(FPA_EINVAL, "a and b have different exponent ranges; %s", rule);
    if (!fpi_same_extents(&x->shape, &y->shape) && !x->storage->temporary && !y->storage->temporary)
        return FPI_FAIL(FPA_ESHAPE, "a is %s and b is %s, so axis %d differs; %s", SHAPE_TEXT(&x->shape),
                        SHAPE_TEXT(&y->shape), fpi_differing_axis(&x->shape, &y->shape), rule);
    return fpi_thread.recording ? record_exchange(x, y) : exchange_values(x, y);
}

fpa_status_t fpa_swap(fpa_ptr a, fpa_ptr b)
{
    return fpi_report_writes(__func__, swap(a, b), a, b);
}
