/* Writing an array as decimal text, a piece at a time. */
#include <stdlib.h>
#include <string.h>

#include "api/check.h"
#include "api/io/format.h"
#include "api/io/stream.h"
#include "api/io/table.h"
#include "api/report.h"
#include "core/thread.h"
#include "ir/transfer.h"

enum { PIECE_BYTES = 16 << 20 };
_Static_assert(PIECE_BYTES > 2 * FPI_DIGITS_MAX, "a piece holds the longest number");

struct page {
    struct notation notation;
    size_t capacity; /* numbers */
    char *slots;     /* of fpi_text_size bytes each */
};

static unsigned unpack(void *context, size_t first, size_t end, const struct place *host)
{
    const struct page *page = context;
    unsigned flags = 0;
    for (size_t i = first; i < end; i++)
        flags |= fpi_format(page->slots + i * fpi_text_size(&page->notation), &page->notation, host, i - first);
    return flags;
}

/* A column, or a matrix of no elements, would otherwise be read back as a plain array. */
static fpa_status_t put_shape(FILE *f, size_t rows, size_t cols)
{
    if (rows == 1 || (rows > 1 && cols > 1)) return FPA_OK;
    char comment[sizeof FPI_SHAPE_COMMENT "18446744073709551615 x 18446744073709551615\n"];
    return fpi_write_stream(f, comment,
                            (size_t)snprintf(comment, sizeof comment, FPI_SHAPE_COMMENT "%zu x %zu\n", rows, cols));
}

static fpa_status_t write_pieces(FILE *f, const struct fpa_array *x, struct page *page, bool keeps_row)
{
    FPI_TRY(fpi_flush_stream(f));
    const size_t rows = fpi_count_from(&x->shape, ROW_AXIS);
    const size_t cols = fpi_cols(x);
    FPI_TRY(put_shape(f, rows, cols));
    const size_t per_line = rows == 1 && !keeps_row ? 1 : cols;
    for (size_t done = 0; done < fpi_count(x);) {
        const struct fpa_array piece = fpi_array_piece(x, done, page->capacity);
        FPI_TRY(fpi_download(&piece, unpack, page));

        /* Closes the gaps between the slots. Each null byte becomes a separator. */
        size_t size = 0;
        for (size_t i = 0; i < fpi_count(&piece); i++) {
            const char *text = page->slots + i * fpi_text_size(&page->notation);
            const size_t length = strlen(text);
            memmove(page->slots + size, text, length);
            size += length;
            page->slots[size++] = ++done % per_line ? ' ' : '\n';
        }
        FPI_TRY(fpi_write_stream(f, page->slots, size));
    }
    return FPA_OK;
}

fpa_status_t fpi_write_table(FILE *f, fpa_srcptr x, size_t digits, fpa_rm_t mode, bool keeps_row)
{
    FPI_TRY(fpi_check_array("x", x, FORMAT_REAL));
    struct page page;
    FPI_TRY(fpi_choose_notation(&page.notation, 10, digits, x->array->storage->prec, mode));
    FPI_TRY(fpi_check_buffer("f", f, 1));
    const size_t count = fpi_count(x->array);
    const size_t most = PIECE_BYTES / fpi_text_size(&page.notation);
    page.capacity = count < most ? count + 1 : most;
    page.slots = malloc(page.capacity * fpi_text_size(&page.notation));
    if (!page.slots) return FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
    const unsigned flags = fpi_thread.flags;
    flockfile(f);
    const fpa_status_t status = write_pieces(f, x->array, &page, keeps_row);
    funlockfile(f);
    if (status != FPA_OK) fpi_thread.flags = flags;
    free(page.slots);
    return status;
}

fpa_status_t fpa_write_text(FILE *f, fpa_srcptr x, size_t digits, fpa_rm_t rnd)
{
    return fpi_report(__func__, fpi_write_table(f, x, digits, rnd, false));
}
