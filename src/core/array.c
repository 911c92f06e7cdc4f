#include "core/array.h"

#include <stdlib.h>

#include "core/backend.h"
#include "core/marks.h"
#include "core/thread.h"

static fpa_status_t describe(struct fpa_array *x, enum format format, fpa_prec_t prec, struct shape shape)
{
    const size_t value_size = fpi_value_size(format, prec);
    FPI_TRY(fpi_check_size(&shape, PTRDIFF_MAX / (value_size + sizeof(uint32_t)), "at this precision the limit"));

    struct storage *storage = malloc(sizeof *storage);
    if (!storage) return FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
    *storage = (struct storage){.holders = 1,
                                .format = format,
                                .prec = fpi_is_machine_format(format) ? fpi_formats[format].prec : prec,
                                .count = fpi_size(&shape),
                                .value_size = value_size,
                                .device = fpi_thread.device,
                                .stream_key = fpi_thread.stream_key};
    *x = (struct fpa_array){.storage = storage, .shape = fpi_dense(shape)};
    return FPA_OK;
}

fpa_status_t fpi_array_create(struct fpa_array *x, enum format format, fpa_prec_t prec, struct shape shape)
{
    FPI_TRY(describe(x, format, prec, shape));
    struct storage *storage = x->storage;
    if (storage->count == 0) return FPA_OK;

    const size_t value_bytes = storage->count * storage->value_size;
    const size_t bytes = value_bytes + (fpi_formats[format].has_header ? storage->count * sizeof(uint32_t) : 0);
    const fpa_status_t status = fpi_backend->allocate(&storage->values, bytes);
    if (status != FPA_OK) {
        fpi_set_cause("a count of %zu elements needs %zu bytes: %s", storage->count, bytes, fpi_cause());
        free(storage);
        x->storage = NULL;
        return status;
    }
    if (fpi_formats[format].has_header) storage->headers = (uint32_t *)storage->values + value_bytes / sizeof(uint32_t);
    return FPA_OK;
}

fpa_status_t fpi_array_borrow(struct fpa_array *x, enum format format, const void *values, struct shape shape)
{
    FPI_TRY(describe(x, format, 0, shape));
    x->storage->values = (void *)values;
    x->storage->borrowed = true;
    return FPA_OK;
}

void fpi_array_release(struct fpa_array *x)
{
    struct storage *storage = x->storage;
    x->storage = NULL;
    if (storage) fpi_storage_release(storage, 1);
}

void fpi_storage_release(struct storage *storage, long hold)
{
    if (atomic_fetch_sub(&storage->holders, hold) > hold) return;
    if (storage->values && !storage->borrowed) fpi_backend->release(storage, storage->values);
    if (storage->ternary) fpi_backend->release(storage, storage->ternary);
    fpi_lift_marks(storage);
    free(storage);
}

fpa_status_t fpi_array_keep_ternary(const struct fpa_array *x)
{
    struct storage *storage = x->storage;
    if (storage->ternary) return FPA_OK;
    if (fpi_awaits_call(storage)) FPI_TRY(fpi_backend->catch_up(storage));
    const size_t words = storage->count / 4 + 1;
    void *ternary = NULL;
    fpi_array_touch(x);
    FPI_TRY(fpi_backend->allocate(&ternary, 4 * words));
    const fpa_status_t status = fpi_backend->fill(ternary, 0, words);
    if (status == FPA_OK)
        storage->ternary = ternary;
    else
        fpi_backend->release(storage, ternary);
    return status;
}

fpa_status_t fpi_storage_reset(const struct storage *storage)
{
    _Static_assert(STORED_KIND(KIND_NAN) == 0, "one word serves both");
    if (storage->count == 0) return FPA_OK;
    FPI_TRY(fpi_backend->fill(storage->values, 0, storage->count * storage->value_size / 4));
    if (storage->ternary) FPI_TRY(fpi_backend->fill(storage->ternary, 0, storage->count / 4 + 1));
    return storage->headers ? fpi_backend->fill(storage->headers, (uint32_t)EXPONENT_SPECIAL << 1, storage->count)
                            : FPA_OK;
}

void fpi_array_hold(const struct fpa_array *x)
{
    if (x->storage) x->storage->holders++;
}

ptrdiff_t fpi_array_position(const struct fpa_array *x, size_t i)
{
    return x->first + fpi_offset(&x->shape, &x->shape, i);
}

struct fpa_array fpi_array_piece(const struct fpa_array *x, size_t first, size_t most)
{
    const struct shape whole = fpi_collapsed(&x->shape);
    struct fpa_array piece = {x->storage, fpi_array_position(x, first), fpi_no_axes(), x->view};
    /* It takes whole axes while it starts at their start and has room for them, and then part of one. */
    for (int axis = 0; axis < whole.rank && most > 0; axis++) {
        const size_t extent = whole.extent[axis];
        const size_t left = extent - first % extent;
        fpi_add_axis(&piece.shape, most < left ? most : left, whole.stride[axis]);
        most = left == extent ? most / extent : 0;
        first /= extent;
    }
    return piece;
}

struct fpa_array fpi_array_run(const struct fpa_array *x, const struct shape *whole, size_t first, size_t count)
{
    const int64_t stride = fpi_stride(&x->shape, COL_AXIS);
    struct fpa_array run = {x->storage, x->first + fpi_offset(whole, &x->shape, first), fpi_row(stride ? count : 1),
                            x->view};
    run.shape.stride[COL_AXIS] = stride;
    return run;
}

struct place fpi_array_place(const struct fpa_array *x)
{
    const struct storage *storage = x->storage;
    return (struct place){.values = (char *)storage->values + x->first * (ptrdiff_t)storage->value_size,
                          .headers = storage->headers ? storage->headers + x->first : NULL,
                          .ternary = storage->ternary ? storage->ternary + x->first : NULL,
                          .row_step = fpi_stride(&x->shape, ROW_AXIS),
                          .col_step = fpi_stride(&x->shape, COL_AXIS),
                          .quads = storage->value_size / 16};
}

void fpi_array_touch(const struct fpa_array *x)
{
    if (x->storage->stream_key != fpi_thread.stream_key)
        atomic_store_explicit(&x->storage->on_other_stream, true, memory_order_relaxed);
}
