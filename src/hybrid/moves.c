#include "hybrid/moves.h"

#include <string.h>

#include "core/log.h"
#include "core/parallel.h"
#include "core/thread.h"
#include "gpu/backend.h"
#include "gpu/runtime/device.h"
#include "ir/secret.h"
#include "ir/transfer.h"

/* Through the staging buffers, and into pages that are new. */
static const double MOVE_LATENCY = 20e-6, BYTES_A_SECOND = 5e9;

double fpi_move_seconds(size_t bytes)
{
    return MOVE_LATENCY + (double)bytes / BYTES_A_SECOND;
}

/* Other streams may be at work on other elements of the storage, which move too. */
static fpa_status_t wait_for_other_streams(const struct storage *storage)
{
    if (storage->stream_key == fpi_thread.stream_key && !storage->on_other_stream) return FPA_OK;
    void *saved = NULL;
    FPI_TRY(fpi_enter(storage->device, &saved));
    const fpa_status_t status = fpi_driver->wait_device();
    fpi_driver->leave(saved);
    return status;
}

static struct place place_of(const struct storage *storage)
{
    return (struct place){storage->values, storage->headers, storage->ternary, .quads = storage->value_size / 16};
}

struct move {
    const struct storage *twin;
    bool up;
    struct place from, to; /* of the piece at hand */
};

static unsigned copy_share(void *context, size_t first, size_t end)
{
    const struct move *m = context;
    const size_t size = m->twin->value_size;
    memcpy((char *)m->to.values + first * size, (const char *)m->from.values + first * size, (end - first) * size);
    if (m->to.headers) memcpy(m->to.headers + first, m->from.headers + first, (end - first) * sizeof(uint32_t));
    if (m->to.ternary) memcpy(m->to.ternary + first, m->from.ternary + first, end - first);
    return 0;
}

static void copy_piece(void *context, size_t first, size_t count, const struct place *staged)
{
    struct move *m = context;
    const struct place own = fpi_place_after(place_of(m->twin), (ptrdiff_t)first, m->twin->value_size);
    m->from = m->up ? own : *staged;
    m->to = m->up ? *staged : own;
    fpi_parallel(count, (double)m->twin->value_size / 8, copy_share, m);
}

static fpa_status_t move(const struct storage *storage, const struct storage *twin, bool up)
{
    struct span span = {place_of(storage), storage->count, storage->value_size,
                        .is_secret = fpi_formats[storage->format].is_integral};
    if (!twin->ternary) span.place.ternary = NULL;
    fpi_count_in_log(BYTES_MOVED, (double)(storage->count * storage->value_size));
    FPI_TRY(wait_for_other_streams(storage));
    FPI_TRY(
        (up ? fpi_gpu_backend.upload : fpi_gpu_backend.download)(&span, copy_piece, &(struct move){twin, .up = up}));
    return up ? fpi_gpu_backend.wait() : FPA_OK;
}

fpa_status_t fpi_move_down(const struct storage *storage, const struct storage *twin)
{
    return move(storage, twin, false);
}

fpa_status_t fpi_move_up(const struct storage *storage, const struct storage *twin)
{
    return move(storage, twin, true);
}

static void copy_values(void *context, size_t first, size_t count, const struct place *staged)
{
    const struct storage *records = context;
    const size_t size = fpi_value_size(FORMAT_INTEGER, records->prec);
    for (size_t i = 0; i < count; i++)
        memcpy((char *)staged->values + i * size, (const char *)records->values + (first + i) * records->value_size,
               size);
}

fpa_status_t fpi_send_moduli(const struct storage *storage, const struct storage *twin)
{
    struct fpa_array values;
    FPI_TRY(wait_for_other_streams(storage));
    FPI_TRY(fpi_secret_create(&values, FORMAT_INTEGER, storage->prec, storage->count));
    const struct fpa_array records = {(struct storage *)storage, 0, values.shape, 0};
    const uint64_t radix_bits = (uint64_t)(storage->prec + 63) / 64 * 64;
    const struct operand operands[] = {fpi_array_operand(&records), fpi_array_operand(&values),
                                       fpi_constant_operand(FORMAT_WORD, &radix_bits)};
    const struct op op = fpi_plain_op(OP_PREPARE, FPA_RNDN);
    const struct op_list list = fpi_plain_list(&op, operands);
    const struct span span = {place_of(values.storage), storage->count, .value_size = values.storage->value_size};

    fpa_status_t status = fpi_gpu_backend.upload(&span, copy_values, (void *)twin);
    if (status == FPA_OK) status = fpi_gpu_backend.run(&list, 1);
    fpi_array_release(&values);
    return status == FPA_OK ? fpi_gpu_backend.wait() : status;
}
