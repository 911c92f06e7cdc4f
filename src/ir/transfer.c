#include "ir/transfer.h"

#include <string.h>

#include "core/parallel.h"
#include "core/thread.h"

struct conversion {
    fpi_convert convert;
    void *context;
    size_t value_size;
    size_t first; /* the piece at hand */
    const struct place *host;
};

struct place fpi_place_after(struct place place, ptrdiff_t elements, size_t value_size)
{
    if (place.values) place.values = (char *)place.values + elements * (ptrdiff_t)value_size;
    if (place.headers) place.headers += elements;
    if (place.ternary) place.ternary += elements;
    return place;
}

static unsigned convert_share(void *context, size_t first, size_t end)
{
    const struct conversion *c = context;
    const struct place host = fpi_place_after(*c->host, (ptrdiff_t)first, c->value_size);
    return c->convert(c->context, c->first + first, c->first + end, &host);
}

static void convert_piece(void *context, size_t first, size_t count, const struct place *host)
{
    struct conversion *c = context;
    c->first = first;
    c->host = host;
    fpi_thread.flags |= fpi_parallel(count, (double)c->value_size / 8, convert_share, c);
}

enum direction { UP, DOWN, DOWN_SECRET, DOWN_TERNARY };

static fpa_status_t transfer_span(const struct fpa_array *x, enum direction direction, fpi_convert convert,
                                  void *context)
{
    struct span span = {fpi_array_place(x), fpi_count(x), x->storage->value_size, x->storage, direction == DOWN_SECRET};
    if (direction == DOWN || direction == DOWN_SECRET) span.place.ternary = NULL;
    if (direction == DOWN_TERNARY) span.place = (struct place){.ternary = span.place.ternary};
    struct conversion conversion = {.convert = convert, .context = context, .value_size = span.value_size};
    fpi_array_touch(x);
    return (direction == UP ? fpi_backend->upload : fpi_backend->download)(&span, convert_piece, &conversion);
}

/* Elements that do not lie side by side go by way of an array in which they do. */
static fpa_status_t transfer(const struct fpa_array *x, enum direction direction, fpi_convert convert, void *context)
{
    if (fpi_count(x) == 0) return FPA_OK;
    if (fpi_is_dense(x)) return transfer_span(x, direction, convert, context);

    struct fpa_array packed;
    FPI_TRY(fpi_array_like(&packed, x, direction != UP));
    fpa_status_t status = transfer_span(&packed, direction, convert, context);
    if (status == FPA_OK && direction == UP) status = fpi_copy(x, &packed);
    fpi_array_release(&packed);
    return status;
}

fpa_status_t fpi_upload(const struct fpa_array *x, fpi_convert write, void *context)
{
    return transfer(x, UP, write, context);
}

fpa_status_t fpi_download(const struct fpa_array *x, fpi_convert read, void *context)
{
    return transfer(x, DOWN, read, context);
}

fpa_status_t fpi_download_secret(const struct fpa_array *x, fpi_convert read, void *context)
{
    return transfer(x, DOWN_SECRET, read, context);
}

static unsigned read_ternary(void *out, size_t first, size_t end, const struct place *host)
{
    memcpy((int8_t *)out + first, host->ternary, end - first);
    return 0;
}

fpa_status_t fpi_download_ternary(const struct fpa_array *x, int8_t *out)
{
    return transfer(x, DOWN_TERNARY, read_ternary, out);
}

struct buffer {
    char *bytes;
    size_t value_size;
};

static unsigned from_buffer(void *context, size_t first, size_t end, const struct place *host)
{
    const struct buffer *buffer = context;
    memcpy(host->values, buffer->bytes + first * buffer->value_size, (end - first) * buffer->value_size);
    return 0;
}

static unsigned to_buffer(void *context, size_t first, size_t end, const struct place *host)
{
    const struct buffer *buffer = context;
    memcpy(buffer->bytes + first * buffer->value_size, host->values, (end - first) * buffer->value_size);
    return 0;
}

fpa_status_t fpi_buffer_as_result(struct fpa_array *x, enum format format, void *buffer, struct shape shape)
{
    return fpi_backend->on_host ? fpi_array_borrow(x, format, buffer, shape) : fpi_array_create(x, format, 0, shape);
}

fpa_status_t fpi_buffer_as_source(struct fpa_array *x, enum format format, const void *buffer, struct shape shape)
{
    if (fpi_thread.recording) /* which outlasts the buffer */
        FPI_TRY(fpi_array_create(x, format, 0, shape));
    else
        FPI_TRY(fpi_buffer_as_result(x, format, (void *)buffer, shape));
    if (x->storage->borrowed) return FPA_OK;
    const fpa_status_t status = fpi_upload(x, from_buffer, &(struct buffer){(char *)buffer, x->storage->value_size});
    if (status != FPA_OK) fpi_array_release(x);
    return status;
}

fpa_status_t fpi_buffer_deliver(const struct fpa_array *x, void *buffer)
{
    return x->storage->borrowed ? FPA_OK : fpi_download(x, to_buffer, &(struct buffer){buffer, x->storage->value_size});
}

fpa_status_t fpi_inspect(enum opcode code, const struct operand *sources, struct shape shape, fpi_visit read,
                         void *context)
{
    struct fpa_array numbers;
    FPI_TRY(fpi_array_create(&numbers, FORMAT_INT32, 0, shape));
    struct operand operands[MAX_OPERANDS] = {fpi_array_operand(&numbers)};
    for (int k = 0; k < fpi_operations[code].sources; k++) operands[1 + k] = sources[k];

    const struct span span = {fpi_array_place(&numbers), fpi_count(&numbers), sizeof(int32_t),
                              .storage = numbers.storage};
    fpa_status_t status = fpi_queue(code, FPA_RNDN, operands);
    if (status == FPA_OK) status = fpi_backend->download(&span, read, context);
    fpi_array_release(&numbers);
    return status;
}
