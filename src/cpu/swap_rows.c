/* Exchanges of rows. Each thread makes all of them, in columns of its own. */
#include "core/parallel.h"
#include "cpu/cpu.h"

static void exchange_bytes(void *restrict a, void *restrict b, size_t size)
{
    unsigned char *x = a;
    unsigned char *y = b;
    for (size_t i = 0; i < size; i++) {
        const unsigned char held = x[i];
        x[i] = y[i];
        y[i] = held;
    }
}

static void exchange(const struct storage *storage, ptrdiff_t a, ptrdiff_t b)
{
    char *values = storage->values;
    const ptrdiff_t size = (ptrdiff_t)storage->value_size;
    for (ptrdiff_t quad = 0; quad < size; quad += 16)
        exchange_bytes(values + a * size + quad, values + b * size + quad, 16);
    exchange_bytes(&storage->headers[a], &storage->headers[b], sizeof *storage->headers);
    if (storage->ternary) exchange_bytes(&storage->ternary[a], &storage->ternary[b], 1);
}

static unsigned swap_columns(void *context, size_t first, size_t end)
{
    const struct row_swaps *swaps = context;
    const struct fpa_array *matrix = &swaps->matrix;
    const int64_t *stride = matrix->shape.stride;
    const int64_t *distances = fpi_array_place(&swaps->distances).values;
    for (size_t t = 0; t < fpi_count(&swaps->distances); t++) {
        if (distances[t] == 0) continue;
        for (size_t j = first; j < end; j++) {
            const ptrdiff_t at = matrix->first + (ptrdiff_t)t * stride[ROW_AXIS] + (ptrdiff_t)j * stride[COL_AXIS];
            exchange(matrix->storage, at, at + distances[t] * stride[ROW_AXIS]);
        }
    }
    return 0;
}

fpa_status_t fpi_cpu_swap_rows(const struct row_swaps *swaps)
{
    const double nanoseconds = 2 + (double)swaps->matrix.storage->value_size / 16;
    fpi_parallel(fpi_cols(&swaps->matrix), (double)fpi_count(&swaps->distances) * nanoseconds, swap_columns,
                 (void *)swaps);
    return FPA_OK;
}
