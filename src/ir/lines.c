#include "ir/lines.h"

#include <string.h>

#include "ir/transfer.h"

static unsigned read_faults(void *faults, size_t first, size_t end, const struct place *host)
{
    for (size_t k = first; k < end; k++) ((size_t *)faults)[k] = ~((const uint64_t *)host->values)[k - first];
    return 0;
}

fpa_status_t fpi_locate(struct locating *locating, bool with_positions, size_t faults[INDEX_FAULTS])
{
    const size_t count = INDEX_FAULTS + (with_positions ? fpi_count(&locating->index) : 0);
    FPI_TRY(fpi_array_create(&locating->r, FORMAT_INT64, 0, fpi_row(count)));
    locating->index.shape = fpi_collapsed(&locating->index.shape);
    locating->target = fpi_collapsed(&locating->target);
    fpi_array_touch(&locating->r);
    fpi_array_touch(&locating->index);
    FPI_TRY(fpi_backend->locate(locating));
    const struct fpa_array head = fpi_array_piece(&locating->r, 0, INDEX_FAULTS);
    return fpi_download(&head, read_faults, faults);
}

static unsigned read_word(void *value, size_t first, size_t end, const struct place *host)
{
    (void)first, (void)end;
    memcpy(value, host->values, sizeof(uint64_t));
    return 0;
}

fpa_status_t fpi_read_index(uint64_t *value, const struct fpa_array *index, size_t number)
{
    const struct fpa_array one = fpi_array_piece(index, number, 1);
    return fpi_download(&one, read_word, value);
}
