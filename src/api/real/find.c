/* Counting and listing the elements that are not zero. The back end classifies them, and the host reads that. */
#include "api/check.h"
#include "api/report.h"
#include "api/stale.h"
#include "core/thread.h"
#include "host/value.h"
#include "ir/transfer.h"

/* Elements that are classified at once, which bounds the memory. */
enum { PIECE = 1 << 23 };

struct search {
    size_t *index;
    size_t capacity, found;
    size_t start; /* of the piece at hand */
};

static bool is_nonzero(int32_t class, bool tiny_is_zero)
{
    if (class == FPA_CLASS_NEG_TINY || class == FPA_CLASS_POS_TINY) return !tiny_is_zero;
    return class != FPA_CLASS_NEG_ZERO && class != FPA_CLASS_POS_ZERO;
}

static void search_piece(void *context, size_t first, size_t count, const struct place *host)
{
    struct search *search = context;
    const int32_t *classes = host->values;
    const bool tiny_is_zero = is_marked_zero(KIND_TINY, fpi_thread.options);
    size_t found = search->found;
    size_t i = 0;
    for (; i < count && found < search->capacity; i++)
        if (is_nonzero(classes[i], tiny_is_zero)) search->index[found++] = search->start + first + i;
    for (; i < count; i++) found += is_nonzero(classes[i], tiny_is_zero);
    search->found = found;
}

static fpa_status_t find(struct search search, const char *name, size_t *found, fpa_srcptr x)
{
    FPI_TRY(fpi_check_array("x", x, FORMAT_REAL));
    FPI_TRY(fpi_check_buffer("index", search.index, search.capacity));
    FPI_TRY(fpi_check_buffer(name, found, 1));

    while (search.start < fpi_count(x->array)) {
        const struct fpa_array piece = fpi_array_piece(x->array, search.start, PIECE);
        const struct operand source = fpi_array_operand(&piece);
        FPI_TRY(fpi_inspect(OP_CLASSIFY, &source, piece.shape, search_piece, &search));
        search.start += fpi_count(&piece);
    }
    *found = search.found;
    return FPA_OK;
}

static fpa_status_t report_found(const char *call, fpa_status_t status, size_t *found, fpa_srcptr x)
{
    if (fpi_blank_count(status, found, x, FORMAT_REAL) > 0) *found = 0;
    return fpi_report(call, status);
}

fpa_status_t fpa_count_nonzero(size_t *n, fpa_srcptr x)
{
    return report_found(__func__, find((struct search){0}, "n", n, x), n, x);
}

fpa_status_t fpa_find(size_t *index, size_t capacity, size_t *found, fpa_srcptr x)
{
    return report_found(__func__, find((struct search){index, capacity, 0, 0}, "found", found, x), found, x);
}
