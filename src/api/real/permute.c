/* Moving elements between positions: gather, scatter and swap. */
#include <limits.h>
#include <stdlib.h>

#include "api/call.h"
#include "core/thread.h"
#include "ir/transfer.h"

/* Turns indices of `indexed` into positions in its storage. With `unique`, all but the last of equal indices go
 * nowhere. */
static fpa_status_t locate(int64_t *positions, const size_t *index, size_t count, const struct fpa_array *indexed,
                           bool unique)
{
    unsigned char *seen = unique ? calloc(fpi_count(indexed) / CHAR_BIT + 1, 1) : NULL;
    if (unique && !seen) return FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
    for (size_t i = count; i-- > 0;) {
        positions[i] = fpi_array_position(indexed, index[i]);
        if (!unique) continue;
        const unsigned char bit = (unsigned char)(1U << index[i] % CHAR_BIT);
        if (seen[index[i] / CHAR_BIT] & bit) positions[i] = -1;
        seen[index[i] / CHAR_BIT] |= bit;
    }
    free(seen);
    return FPA_OK;
}

/* operands[indexed] is reached by index, and the other in order. They do not share a storage. It counts the different
 * elements that it writes. */
static fpa_status_t set_by_index(struct operand *operands, int indexed, const size_t *index, fpa_rm_t mode,
                                 size_t *written)
{
    const struct fpa_array *in_order = &operands[1 - indexed].array;
    const size_t count = fpi_count(in_order);
    int64_t *positions = calloc(count, sizeof *positions);
    if (!positions) return FPI_FAIL(FPA_ENOMEM, "the host is out of memory");

    struct fpa_array table = {0};
    fpa_status_t status = locate(positions, index, count, &operands[indexed].array, indexed == 0);
    for (size_t i = 0; i < count; i++) *written += positions[i] >= 0;
    if (status == FPA_OK) status = fpi_buffer_as_source(&table, FORMAT_INT64, positions, fpi_row(count));
    if (status == FPA_OK) {
        operands[indexed] = fpi_indexed_operand(operands[indexed].array.storage, 0, &in_order->shape, &table);
        status = fpi_queue(OP_SET, mode, operands);
    }
    fpi_array_release(&table);
    free(positions);
    return status;
}

static fpa_status_t move(fpa_ptr r, fpa_srcptr x, const size_t *index, bool scatter, fpa_rm_t mode, size_t *written)
{
    FPI_TRY(fpi_check_array("x", x, FORMAT_REAL));
    FPI_TRY(fpi_check_result(r, FORMAT_REAL, mode));
    const size_t count = fpi_count(scatter ? x->array : r->array);
    const size_t limit = fpi_count(scatter ? r->array : x->array);
    FPI_TRY(fpi_check_buffer("index", index, count));
    for (size_t i = 0; i < count; i++)
        if (index[i] >= limit)
            return FPI_FAIL(FPA_ESHAPE, "index[%zu] is %zu, but %s has %zu elements", i, index[i], scatter ? "r" : "x",
                            limit);
    if (count == 0) return FPA_OK;

    /* If they may overlap, a copy stands for the array that is taken in order, since the other may be far longer. */
    struct fpa_array copy = {0};
    struct operand operands[] = {fpi_array_operand(r->array), fpi_array_operand(x->array)};
    if (r->array->storage == x->array->storage) {
        FPI_TRY(fpi_array_like(&copy, &operands[scatter].array, scatter));
        operands[scatter] = fpi_array_operand(&copy);
    }
    fpa_status_t status = set_by_index(operands, scatter ? 0 : 1, index, mode, written);
    if (status == FPA_OK && copy.storage && !scatter) status = fpi_copy(r->array, &copy);
    fpi_array_release(&copy);
    return status;
}

fpa_status_t fpa_gather(fpa_ptr r, fpa_srcptr x, const size_t *index, fpa_rm_t rnd)
{
    return fpi_report_write(__func__, move(r, x, index, false, rnd, &(size_t){0}), r);
}

fpa_status_t fpa_scatter(fpa_ptr r, fpa_srcptr x, const size_t *index, fpa_rm_t rnd)
{
    size_t written = 0;
    const fpa_status_t status = move(r, x, index, true, rnd, &written);
    return fpi_report_partial_write(__func__, status, r, written);
}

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
    if (!fpi_same_extents(&x->shape, &y->shape) && !x->storage->temporary && !y->storage->temporary)
        return FPI_FAIL(FPA_ESHAPE, "a is %s and b is %s, so axis %d differs; %s", SHAPE_TEXT(&x->shape),
                        SHAPE_TEXT(&y->shape), fpi_differing_axis(&x->shape, &y->shape), rule);
    return fpi_thread.recording ? record_exchange(x, y) : exchange_values(x, y);
}

fpa_status_t fpa_swap(fpa_ptr a, fpa_ptr b)
{
    return fpi_report_writes(__func__, swap(a, b), a, b);
}
