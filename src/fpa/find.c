/* Counting and listing the elements that are not zero. The back end classifies them, and the host reads that. */
#include "core/backend.h"
#include "fpa/call.h"

struct search {
    size_t *index;
    size_t capacity, found;
};

static void search_piece(void *context, size_t first, size_t count, const struct place *host)
{
    struct search *search = context;
    const int32_t *classes = host->values;
    size_t found = search->found;
    size_t i = 0;
    for (; i < count && found < search->capacity; i++)
        if (classes[i] != FPA_CLASS_NEG_ZERO && classes[i] != FPA_CLASS_POS_ZERO) search->index[found++] = first + i;
    for (; i < count; i++) found += classes[i] != FPA_CLASS_NEG_ZERO && classes[i] != FPA_CLASS_POS_ZERO;
    search->found = found;
}

static fpa_status_t find(struct search search, const char *name, size_t *found, fpa_srcptr x)
{
    FPI_TRY(fpi_check_array("x", x));
    FPI_TRY(fpi_check_buffer("index", search.index, search.capacity));
    FPI_TRY(fpi_check_buffer(name, found, 1));

    struct fpa_array classes;
    FPI_TRY(fpi_array_create(&classes, FORMAT_INT32, 0, x->array->rows, x->array->cols));
    const struct span span = {fpi_array_place(&classes), fpi_count(&classes), sizeof(int32_t)};
    fpa_status_t status =
        fpi_queue(OP_CLASSIFY, FPA_RNDN, (struct operand[]){fpi_array_operand(&classes), fpi_array_operand(x->array)});
    if (status == FPA_OK && span.count > 0) status = fpi_backend->download(&span, search_piece, &search);
    if (status == FPA_OK) *found = search.found;
    fpi_array_release(&classes);
    return status;
}

fpa_status_t fpa_count_nonzero(size_t *n, fpa_srcptr x)
{
    return fpi_report(__func__, find((struct search){0}, "n", n, x));
}

fpa_status_t fpa_find(size_t *index, size_t capacity, size_t *found, fpa_srcptr x)
{
    return fpi_report(__func__, find((struct search){index, capacity, 0}, "found", found, x));
}
