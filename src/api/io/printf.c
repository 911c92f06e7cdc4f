/* Printing arrays by mpfr_printf's formats. A format is cut into pieces of one conversion each, whose arguments are
 * read once. MPFR then prints the pieces for each element. */
#include <errno.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>

#include "api/check.h"
#include "api/io/directive.h"
#include "api/report.h"
#include "core/parallel.h"
#include "host/value.h"
#include "ir/transfer.h"

enum { BATCH_BYTES = 1 << 22 };

/* A batch of one array's elements, as they are stored. */
struct column {
    struct place host;
    size_t value_size;
};

struct printing {
    FILE *f;
    struct directives format;
    struct column *columns; /* one for each directive */
    size_t count;           /* of the batch */
    size_t length;          /* so far */
};

static unsigned keep_piece(void *context, size_t first, size_t end, const struct place *host)
{
    const struct column *column = context;
    memcpy((char *)column->host.values + first * column->value_size, host->values, (end - first) * column->value_size);
    memcpy(column->host.headers + first, host->headers, (end - first) * sizeof *host->headers);
    return 0;
}

/* Returns errno if it fails. */
static unsigned print_batch(void *context, size_t first, size_t end)
{
    (void)first, (void)end;
    struct printing *p = context;
    for (size_t i = 0; i < p->count; i++) {
        for (size_t k = 0; k < p->format.count; k++) {
            const struct directive *directive = &p->format.list[k];
            struct value x;
            if (directive->array)
                fpi_value_load(&x, &p->columns[k].host, (ptrdiff_t)i, FORMAT_REAL, directive->array->storage->prec);
            errno = EIO;
            const int length = fpi_print_directive(p->f, directive, x.number);
            if (length < 0) return errno ? (unsigned)errno : EIO;
            p->length += (size_t)length;
        }
    }
    return 0;
}

static fpa_status_t fetch(struct column *column, struct fpa_array x, const struct shape *whole, size_t first,
                          size_t count)
{
    x.shape = fpi_broadcast(&x.shape, whole);
    for (size_t done = 0; done < count;) {
        const struct fpa_array piece = fpi_array_piece(&x, first + done, count - done);
        struct column rest = {fpi_place_after(column->host, (ptrdiff_t)done, column->value_size), column->value_size};
        FPI_TRY(fpi_download(&piece, keep_piece, &rest));
        done += fpi_count(&piece);
    }
    return FPA_OK;
}

static fpa_status_t print_elements(struct printing *p)
{
    const struct directives *format = &p->format;
    struct shape whole = fpi_row(1);
    size_t bytes = 1;
    for (size_t k = 0; k < format->count; k++) {
        const struct fpa_array *x = format->list[k].array;
        if (!x) continue;
        fpi_widen(&whole, &x->shape);
        FPI_TRY(fpi_check_broadcast("an array", &x->shape, "one before it", &whole));
        bytes += x->storage->value_size;
    }
    FPI_TRY(fpi_check_size(&whole, PTRDIFF_MAX, "the limit"));
    const size_t total = fpi_size(&whole), batch = 1 + (total < BATCH_BYTES / bytes ? total : BATCH_BYTES / bytes);
    for (size_t k = 0; k < format->count; k++) {
        if (!format->list[k].array) continue;
        const size_t size = format->list[k].array->storage->value_size;
        char *memory = malloc(batch * (size + sizeof(uint32_t)));
        if (!memory) return FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
        p->columns[k] = (struct column){{memory, (void *)(memory + batch * size), .quads = size / 16}, size};
    }
    for (size_t first = 0; first < total; first += batch) {
        p->count = total - first < batch ? total - first : batch;
        for (size_t k = 0; k < format->count; k++)
            if (format->list[k].array) FPI_TRY(fetch(&p->columns[k], *format->list[k].array, &whole, first, p->count));
        const unsigned error = fpi_parallel(1, 0, print_batch, p); /* on this thread, in MPFR's widest range */
        if (error) return FPI_FAIL(FPA_EIO, "cannot write the text: %s", strerror((int)error));
    }
    return FPA_OK;
}

static fpa_status_t print(size_t *length, FILE *f, const char *format, va_list arguments)
{
    FPI_TRY(fpi_check_not_recording());
    FPI_TRY(fpi_check_buffer("f", f, 1));
    FPI_TRY(fpi_check_buffer("format", format, 1));
    struct printing p = {.f = f};
    fpa_status_t status = fpi_read_directives(&p.format, format, arguments);
    p.columns = calloc(p.format.count + 1, sizeof *p.columns);
    if (status == FPA_OK) status = p.columns ? print_elements(&p) : FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
    for (size_t k = 0; p.columns && k < p.format.count; k++) free(p.columns[k].host.values);
    free(p.columns);
    fpi_free_directives(&p.format);
    *length = p.length;
    return status;
}

static int result_of(const char *call, fpa_status_t status, size_t length)
{
    return fpi_report(call, status) != FPA_OK ? -1 : length < INT_MAX ? (int)length : INT_MAX;
}

static int to_stream(const char *call, FILE *f, const char *format, va_list arguments)
{
    size_t length = 0;
    const fpa_status_t status = print(&length, f, format, arguments);
    return result_of(call, status, length);
}

/* The text is null after a failure. */
static fpa_status_t print_to_memory(char **text, size_t *length, const char *format, va_list arguments)
{
    size_t size = 0;
    *text = NULL;
    FILE *f = open_memstream(text, &size);
    if (!f) return FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
    fpa_status_t status = print(length, f, format, arguments);
    if (fclose(f) != 0 && status == FPA_OK) status = FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
    if (status == FPA_OK) return FPA_OK;
    free(*text);
    *text = NULL;
    return status;
}

static int to_string(const char *call, char **text, const char *format, va_list arguments)
{
    size_t length = 0;
    fpa_status_t status = fpi_check_buffer("text", (const void *)text, 1);
    if (status == FPA_OK) status = print_to_memory(text, &length, format, arguments);
    return result_of(call, status, length);
}

static int to_buffer(const char *call, char *buffer, size_t size, const char *format, va_list arguments)
{
    char *text = NULL;
    size_t length = 0;
    fpa_status_t status = fpi_check_buffer("buffer", buffer, size);
    if (status == FPA_OK) status = print_to_memory(&text, &length, format, arguments);
    if (buffer && size > 0) {
        const size_t kept = !text ? 0 : length < size ? length : size - 1;
        if (text) memcpy(buffer, text, kept);
        buffer[kept] = 0;
    }
    free(text);
    return result_of(call, status, length);
}

/* Defines a call and its twin that takes a va_list. */
#define PRINTER(name, print, ...)                                                                                      \
    int fpa_v##name(__VA_ARGS__, va_list arguments)                                                                    \
    {                                                                                                                  \
        return print;                                                                                                  \
    }                                                                                                                  \
    int fpa_##name(__VA_ARGS__, ...)                                                                                   \
    {                                                                                                                  \
        va_list arguments;                                                                                             \
        va_start(arguments, format);                                                                                   \
        const int length = print;                                                                                      \
        va_end(arguments);                                                                                             \
        return length;                                                                                                 \
    }
PRINTER(printf, to_stream(__func__, stdout, format, arguments), const char *format)
PRINTER(fprintf, to_stream(__func__, f, format, arguments), FILE *f, const char *format)
PRINTER(sprintf, to_buffer(__func__, buffer, SIZE_MAX, format, arguments), char *buffer, const char *format)
PRINTER(snprintf, to_buffer(__func__, buffer, size, format, arguments), char *buffer, size_t size, const char *format)
PRINTER(asprintf, to_string(__func__, text, format, arguments), char **text, const char *format)
