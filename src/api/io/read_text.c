/* Reading a table into an array. All of the text is checked before any value is stored. */
#include <endian.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>

#include "api/call.h"
#include "api/io/fields.h"
#include "api/io/stream.h"
#include "api/io/table.h"
#include "api/real/parse.h"
#include "api/report.h"
#include "core/thread.h"
#include "ir/transfer.h"

enum { BYTE_ORDER_MARK = 0xfeff, CONTROL_Z = 0x1a };

/* Detects UTF-16 and UTF-32, which start with a byte-order mark or an ASCII character. Returns iconv's name for the
 * encoding, or null for any other text. */
static const char *wide_encoding(const char *bytes, size_t size)
{
    static const char *const names[] = {"UTF-32LE", "UTF-32BE", "UTF-16LE", "UTF-16BE"};
    uint32_t head = 0;
    memcpy(&head, bytes, size < sizeof head ? size : sizeof head);
    const uint32_t firsts[] = {le32toh(head), be32toh(head), le16toh((uint16_t)head), be16toh((uint16_t)head)};
    for (size_t i = size < 4 ? 2 : 0; i < 4; i++)
        if (firsts[i] == BYTE_ORDER_MARK || (firsts[i] > 0 && firsts[i] < 0x80 && size >= 4)) return names[i];
    return NULL;
}

static fpa_status_t make_utf8(char **text, size_t *size, const char *encoding)
{
    size_t left = *size, room = *size + *size / 2; /* no character grows by more than half */
    char *wide = *text, *narrow = malloc(room + 1), *in = wide, *out = narrow;
    if (!narrow) return FPI_FAIL(FPA_ENOMEM, "the host has too little memory for %zu bytes of text", room);
    *text = narrow;
    iconv_t decoder = iconv_open("UTF-8", encoding);
    const bool opened = (intptr_t)decoder != -1;
    if (opened) (void)iconv(decoder, &in, &left, &out, &room), (void)iconv_close(decoder);
    free(wide);
    *size = (size_t)(out - narrow);
    *out = '\0';
    if (!opened) return FPI_FAIL(FPA_EIO, "the text is in %s, which this system's iconv cannot decode", encoding);
    return left ? FPI_REFUSE_AT(narrow, out, "these bytes are not %s", encoding) : FPA_OK;
}

/* Reads all of f into a new string at *text, which starts as null, and converts UTF-16 and UTF-32 to UTF-8. The caller
 * frees it, after a failure too. */
static fpa_status_t read_stream(char **text, FILE *f)
{
    size_t size = 0;
    FPI_TRY(fpi_read_stream(text, &size, f, SIZE_MAX - 1));
    const char *wide = wide_encoding(*text, size);
    if (wide) FPI_TRY(make_utf8(text, &size, wide));
    if (size >= 3 && memcmp(*text, "\xef\xbb\xbf", 3) == 0) memmove(*text, *text + 3, size -= 3);
    if (size > 0 && (*text)[size - 1] == CONTROL_Z) size--; /* the end of a DOS file */
    (*text)[size] = '\0';
    const char *end = strchr(*text, '\0');
    return end == *text + size ? FPA_OK : FPI_REFUSE_AT(*text, end, "a null byte: this is not a text file");
}

fpa_status_t fpi_read_table(struct table *table, FILE *f, const struct table *wanted)
{
    FPI_TRY(fpi_check_buffer("f", f, 1));
    char *text = NULL;
    fpa_status_t status = read_stream(&text, f);
    if (status == FPA_OK) status = fpi_table_read(table, text, wanted);
    free(text);
    return status;
}

/* If r is an empty handle, it is initialised with `prec` bits and the table's shape. Otherwise the table must fit r. */
static fpa_status_t read_text(fpa_ptr r, FILE *f, fpa_prec_t prec, fpa_rm_t mode)
{
    FPI_TRY(fpi_check_mode(mode));
    struct table table = {0};
    const struct table wanted = {r->array ? fpi_count_from(&r->array->shape, ROW_AXIS) : 0,
                                 r->array ? fpi_cols(r->array) : 0, .numbers = NULL};
    fpa_status_t status = fpi_read_table(&table, f, r->array ? &wanted : NULL);

    const unsigned flags = fpi_thread.flags;
    if (status == FPA_OK && !r->array) status = fpi_init(r, fpi_row_or_matrix(table.rows, table.cols), prec);
    if (status == FPA_OK) status = fpi_parse(fpi_import, r->array, table.numbers, fpi_count(r->array), 0, mode);
    if (status != FPA_OK) fpi_thread.flags = flags;
    free(table.numbers);
    return status;
}

static fpa_status_t init_read_text(fpa_ptr r, FILE *f, fpa_prec_t prec, fpa_rm_t mode)
{
    /* Creating an array of no elements checks the arguments before the stream is consumed. */
    FPI_TRY(fpi_init(r, fpi_row(0), prec));
    fpa_clear(r);
    FPI_TRY(fpi_check_not_recording());
    const fpa_status_t status = read_text(r, f, prec, mode);
    if (status != FPA_OK) fpa_clear(r);
    return status;
}

fpa_status_t fpa_init_read_text(fpa_ptr r, FILE *f, fpa_prec_t prec, fpa_rm_t rnd)
{
    return fpi_report(__func__, init_read_text(r, f, prec, rnd));
}

fpa_status_t fpa_read_text(fpa_ptr r, FILE *f, fpa_rm_t rnd)
{
    fpa_status_t status = fpi_check_not_recording();
    if (status == FPA_OK) status = fpi_check_destination("r", r, FORMAT_REAL);
    return fpi_report_write(__func__, status == FPA_OK ? read_text(r, f, 0, rnd) : status, r);
}
