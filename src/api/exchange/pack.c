/* A packed element is its stored value, and then its header if it has one. */
#include <string.h>

#include "api/call.h"
#include "api/exchange/exchange.h"
#include "host/memory.h"
#include "ir/overlap.h"
#include "ir/transfer.h"

enum { BATCH_WORDS = 1 << 22 };

static size_t packed_words(const struct storage *storage)
{
    return storage->value_size / sizeof(uint32_t) + fpi_formats[storage->format].has_header;
}

fpa_status_t fpi_take_outline(struct outline *outline, const char *name, fpa_srcptr x, enum format format, bool written)
{
    FPI_TRY(fpi_check_not_recording());
    FPI_TRY((written ? fpi_check_destination : fpi_check_operand)(name, x, format));
    const struct fpa_array *array = x->array;
    const size_t words = packed_words(array->storage);
    *outline =
        (struct outline){array->shape, array->storage->prec, words, words < BATCH_WORDS ? BATCH_WORDS / words : 1};
    return FPA_OK;
}

fpa_status_t fpi_allocate_batch(uint32_t **words, const struct outline *outline, size_t count)
{
    const size_t bytes = sizeof **words * outline->words * (count < outline->batch ? count : outline->batch);
    void *address = NULL;
    if (fpi_host_allocate(&address, bytes ? bytes : 1) != FPA_OK)
        return FPI_FAIL(FPA_ENOMEM, "elements need %zu bytes on their way through the host: %s", bytes, fpi_cause());
    *words = address;
    return FPA_OK;
}

struct packing {
    uint32_t *words;
    size_t each, value_size;
};

static unsigned pack_elements(void *context, size_t first, size_t end, const struct place *host)
{
    const struct packing *packing = context;
    uint32_t *words = packing->words + first * packing->each;
    for (size_t i = 0; i < end - first; i++, words += packing->each) {
        memcpy(words, (const char *)host->values + i * packing->value_size, packing->value_size);
        if (host->headers) words[packing->each - 1] = host->headers[i];
    }
    return 0;
}

static unsigned unpack_elements(void *context, size_t first, size_t end, const struct place *host)
{
    const struct packing *packing = context;
    const uint32_t *words = packing->words + first * packing->each;
    for (size_t i = 0; i < end - first; i++, words += packing->each) {
        memcpy((char *)host->values + i * packing->value_size, words, packing->value_size);
        if (host->headers) host->headers[i] = words[packing->each - 1];
    }
    if (host->ternary) memset(host->ternary, 0, end - first);
    return 0;
}

/* NOLINTNEXTLINE(readability-non-const-parameter): packing writes the words */
static fpa_status_t move(const struct fpa_array *x, size_t first, size_t count, uint32_t *words, bool up)
{
    struct packing packing = {words, packed_words(x->storage), x->storage->value_size};
    for (size_t done = 0; done < count;) {
        const struct fpa_array piece = fpi_array_piece(x, first + done, count - done);
        FPI_TRY(up ? fpi_upload(&piece, unpack_elements, &packing) : fpi_download(&piece, pack_elements, &packing));
        if (up) FPI_TRY(fpi_confine(&piece, FPA_RNDN));
        packing.words += fpi_count(&piece) * packing.each;
        done += fpi_count(&piece);
    }
    return FPA_OK;
}

fpa_status_t fpi_pack(uint32_t *words, fpa_srcptr x, size_t first, size_t count)
{
    return move(x->array, first, count, words, false);
}

fpa_status_t fpi_unpack(fpa_srcptr r, size_t first, size_t count, const uint32_t *words)
{
    return move(r->array, first, count, (uint32_t *)words, true);
}

fpa_status_t fpi_copy_if_shared(fpa_ptr copy, fpa_srcptr x, fpa_srcptr r)
{
    const struct fpa_array *source = x->array;
    if (!fpi_share_elements(r->array, source)) return FPA_OK;
    FPI_TRY(fpi_new_array(&copy->array, source->storage->format, source->storage->prec, source->shape));
    return fpi_copy(copy->array, source);
}
