#include "core/array.h"

#include <stdlib.h>

#include "core/backend.h"
#include "core/marks.h"
#include "core/thread.h"

static const struct {
    size_t size;
    fpa_prec_t prec;
} machine_formats[FORMATS] = {
    [FORMAT_DOUBLE] = {8, 53}, [FORMAT_FLOAT] = {4, 24}, [FORMAT_UINT64] = {8, 64},  [FORMAT_INT64] = {8, 64},
    [FORMAT_INT32] = {4, 32},  [FORMAT_WORD] = {8, 64},  [FORMAT_NATURAL] = {8, 64},
};

static bool is_machine_format(enum format format)
{
    return machine_formats[format].size != 0;
}

size_t fpi_value_size(enum format format, fpa_prec_t prec)
{
    if (is_machine_format(format)) return machine_formats[format].size;
    const size_t quads = ((size_t)prec + 127) / 128;
    return 16 * (format == FORMAT_MODULUS ? MODULUS_FIELDS * quads + MODULUS_EXTRA_QUADS : quads);
}

fpa_prec_t fpi_format_prec(enum format format)
{
    return machine_formats[format].prec;
}

static fpa_status_t describe(struct fpa_array *x, enum format format, fpa_prec_t prec, size_t rows, size_t cols)
{
    const size_t value_size = fpi_value_size(format, prec);
    const size_t most = PTRDIFF_MAX / (value_size + sizeof(uint32_t));
    size_t count = 0;
    if (__builtin_mul_overflow(rows, cols, &count) || count > most || rows > most || cols > most)
        return FPI_FAIL(FPA_ELIMIT, "a count of %zu x %zu overflows: at this precision the limit is %zu elements", rows,
                        cols, most);

    struct storage *storage = malloc(sizeof *storage);
    if (!storage) return FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
    *storage = (struct storage){.holders = 1,
                                .format = format,
                                .prec = is_machine_format(format) ? fpi_format_prec(format) : prec,
                                .count = count,
                                .value_size = value_size,
                                .device = fpi_thread.device,
                                .stream_key = fpi_thread.stream_key};
    *x = (struct fpa_array){.storage = storage, .rows = rows, .cols = cols, .row_step = (ptrdiff_t)cols, .col_step = 1};
    return FPA_OK;
}

fpa_status_t fpi_array_create(struct fpa_array *x, enum format format, fpa_prec_t prec, size_t rows, size_t cols)
{
    FPI_TRY(describe(x, format, prec, rows, cols));
    struct storage *storage = x->storage;
    if (storage->count == 0) return FPA_OK;

    const size_t value_bytes = storage->count * storage->value_size;
    const size_t bytes = value_bytes + (format == FORMAT_REAL ? storage->count * sizeof(uint32_t) : 0);
    const fpa_status_t status = fpi_backend->allocate(&storage->values, bytes);
    if (status != FPA_OK) {
        fpi_set_cause("a count of %zu elements needs %zu bytes: %s", storage->count, bytes, fpi_cause());
        free(storage);
        x->storage = NULL;
        return status;
    }
    if (format == FORMAT_REAL) storage->headers = (uint32_t *)storage->values + value_bytes / sizeof(uint32_t);
    return FPA_OK;
}

fpa_status_t fpi_array_borrow(struct fpa_array *x, enum format format, const void *values, size_t rows, size_t cols)
{
    FPI_TRY(describe(x, format, 0, rows, cols));
    x->storage->values = (void *)values;
    x->storage->borrowed = true;
    return FPA_OK;
}

void fpi_array_release(struct fpa_array *x)
{
    struct storage *storage = x->storage;
    x->storage = NULL;
    if (!storage || atomic_fetch_sub(&storage->holders, 1) > 1) return;
    if (storage->values && !storage->borrowed) fpi_backend->release(storage, storage->values);
    if (storage->ternary) fpi_backend->release(storage, storage->ternary);
    fpi_lift_marks(storage);
    free(storage);
}

fpa_status_t fpi_array_keep_ternary(const struct fpa_array *x)
{
    struct storage *storage = x->storage;
    if (storage->ternary) return FPA_OK;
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
    if (x->rows == 1) return x->first + (ptrdiff_t)i * x->col_step;
    return x->first + (ptrdiff_t)(i / x->cols) * x->row_step + (ptrdiff_t)(i % x->cols) * x->col_step;
}

struct fpa_array fpi_array_piece(const struct fpa_array *x, size_t first, size_t most)
{
    struct fpa_array piece = *x;
    const size_t rows_left = x->rows - first / x->cols;
    const size_t cols_left = x->cols - first % x->cols;
    const bool whole_rows = cols_left == x->cols && most >= x->cols;
    piece.first = fpi_array_position(x, first);
    piece.rows = !whole_rows ? 1 : most / x->cols < rows_left ? most / x->cols : rows_left;
    piece.cols = most < cols_left ? most : cols_left;
    return piece;
}

bool fpi_array_is_even(const struct fpa_array *x, ptrdiff_t *step)
{
    *step = x->cols > 1 ? x->col_step : x->rows > 1 ? x->row_step : 1;
    return x->rows <= 1 || x->cols <= 1 || (__int128)x->col_step * x->cols == x->row_step;
}

struct place fpi_array_place(const struct fpa_array *x)
{
    const struct storage *storage = x->storage;
    return (struct place){.values = (char *)storage->values + x->first * (ptrdiff_t)storage->value_size,
                          .headers = storage->headers ? storage->headers + x->first : NULL,
                          .ternary = storage->ternary ? storage->ternary + x->first : NULL,
                          .row_step = x->rows > 1 ? x->row_step : 0,
                          .col_step = x->cols > 1 ? x->col_step : 0,
                          .quads = storage->value_size / 16};
}

void fpi_array_touch(const struct fpa_array *x)
{
    if (x->storage->stream_key != fpi_thread.stream_key)
        atomic_store_explicit(&x->storage->on_other_stream, true, memory_order_relaxed);
}

fpa_status_t fpi_check_broadcast(const char *name, const struct fpa_array *source, const char *result_name, size_t rows,
                                 size_t cols)
{
    if ((source->rows == rows || source->rows == 1) && (source->cols == cols || source->cols == 1)) return FPA_OK;
    if (source->rows == 1 && rows == 1)
        return FPI_FAIL(FPA_ESHAPE, "%s has %zu elements, but %s has %zu; a source needs as many, or 1", name,
                        source->cols, result_name, cols);
    return FPI_FAIL(FPA_ESHAPE, "%s is %zu x %zu, but %s is %zu x %zu; each dimension of a source must agree, or be 1",
                    name, source->rows, source->cols, result_name, rows, cols);
}
