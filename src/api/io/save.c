/* Saving an array to a file, a stream or memory, a piece at a time. */
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "api/check.h"
#include "api/io/replace.h"
#include "api/io/saved.h"
#include "api/io/stream.h"
#include "api/report.h"
#include "api/stale.h"
#include "ir/transfer.h"

/* Appends bytes to a file, a stream or a buffer. */
typedef fpa_status_t (*writer)(void *target, const void *bytes, size_t size);

static struct saved_parts real(fpa_srcptr x)
{
    return (struct saved_parts){1, {(fpa_ptr)x}};
}

static const char *name_of(struct saved_parts x, int k)
{
    return x.count == 1 ? "x" : k == 0 ? "z->re" : "z->im";
}

static fpa_status_t check_source(struct saved_parts x)
{
    for (int k = 0; k < x.count; k++) FPI_TRY(fpi_check_array(name_of(x, k), x.part[k], FORMAT_REAL));
    return x.count == 1 ? FPA_OK : fpi_check_part_shapes(name_of(x, 1), x.part[0], x.part[1]);
}

static struct file_header header_of(struct saved_parts parts, int k)
{
    const struct fpa_array *x = parts.part[k]->array;
    return (struct file_header){x->storage->prec, x->shape, x->storage->has_range,
                                x->storage->has_range ? x->storage->range : (struct exponent_range){0},
                                fpi_saved_type(parts, k)};
}

static fpa_status_t write_records(writer put, void *target, const struct fpa_array *x, struct records *records)
{
    uint32_t checksum = 0;
    for (size_t done = 0; done < fpi_count(x);) {
        const struct fpa_array piece = fpi_array_piece(x, done, records->capacity);
        const size_t size = fpi_count(&piece) * records->size;
        FPI_TRY(fpi_download(&piece, fpi_encode_records, records));
        FPI_TRY(put(target, records->bytes, size));
        checksum = (uint32_t)crc32_z(checksum, records->bytes, size);
        done += fpi_count(&piece);
    }
    return put(target, &checksum, CHECKSUM_SIZE);
}

static fpa_status_t write_part(writer put, void *target, struct file_header header, const struct fpa_array *x)
{
    unsigned char bytes[RANGE_HEADER_SIZE];
    fpi_encode_header(bytes, &header);

    struct records records;
    FPI_TRY(fpi_records_create(&records, header.prec, fpi_count(x)));
    fpa_status_t status = put(target, bytes, fpi_header_size(&header));
    if (status == FPA_OK) status = write_records(put, target, x, &records);
    free(records.bytes);
    return status;
}

static fpa_status_t write_array(writer put, void *target, struct saved_parts x)
{
    for (int k = 0; k < x.count; k++) FPI_TRY(write_part(put, target, header_of(x, k), x.part[k]->array));
    return FPA_OK;
}

/* ---- Files ---- */

static fpa_status_t put_in_file(void *file, const void *bytes, size_t size)
{
    return fpi_write_all(*(const int *)file, bytes, size);
}

static fpa_status_t write_file(int file, void *x)
{
    return write_array(put_in_file, &file, *(const struct saved_parts *)x);
}

fpa_status_t fpi_save(const char *path, struct saved_parts x)
{
    FPI_TRY(check_source(x));
    FPI_TRY(fpi_check_buffer("path", path, 1));
    const fpa_status_t status = fpi_replace_file(path, write_file, &x);
    return status == FPA_OK ? status : FPI_FAIL(status, "cannot save \"%.512s\": %s", path, fpi_cause());
}

fpa_status_t fpa_save(const char *path, fpa_srcptr x)
{
    return fpi_report(__func__, fpi_save(path, real(x)));
}

/* ---- Streams ---- */

struct stream {
    FILE *f;
    bool begun;
};

static fpa_status_t put_in_stream(void *context, const void *bytes, size_t size)
{
    struct stream *stream = context;
    const bool first = !stream->begun;
    stream->begun = true;
    if (first) FPI_TRY(fpi_flush_stream(stream->f));
    return fpi_write_stream(stream->f, bytes, size);
}

fpa_status_t fpi_save_stream(FILE *f, struct saved_parts x)
{
    FPI_TRY(fpi_check_buffer("f", f, 1));
    struct stream stream = {f, false};
    flockfile(f);
    fpa_status_t status = check_source(x);
    if (status == FPA_OK) status = write_array(put_in_stream, &stream, x);
    if (fpi_must_blank(status) && !stream.begun &&
        put_in_stream(&stream, fpi_refusal_header, SHORT_HEADER_SIZE) != FPA_OK)
        status = FPA_EIO;
    funlockfile(f);
    return status;
}

fpa_status_t fpa_save_stream(FILE *f, fpa_srcptr x)
{
    return fpi_report(__func__, fpi_save_stream(f, real(x)));
}

/* ---- Memory ---- */

fpa_status_t fpi_measure_saved(size_t *size, struct saved_parts x)
{
    size_t total = 0;
    for (int k = 0; k < x.count; k++) {
        FPI_TRY(fpi_check_kind(name_of(x, k), x.part[k], FORMAT_REAL));
        const struct file_header header = header_of(x, k);
        if (fpi_saved_size(&header) == 0 || __builtin_add_overflow(total, fpi_saved_size(&header), &total))
            return FPI_FAIL(FPA_ENOMEM, "%s is %s, which no memory holds", name_of(x, k), SHAPE_TEXT(&header.shape));
    }
    *size = total;
    return FPA_OK;
}

size_t fpa_saved_size(fpa_srcptr x)
{
    size_t size = 0;
    fpi_report(__func__, fpi_measure_saved(&size, real(x)));
    return size;
}

static fpa_status_t put_in_memory(void *cursor, const void *bytes, size_t size)
{
    char **next = cursor;
    *next = mempcpy(*next, bytes, size);
    return FPA_OK;
}

static fpa_status_t save_memory(char *buffer, size_t size, struct saved_parts x)
{
    size_t needed = 0;
    FPI_TRY(check_source(x));
    FPI_TRY(fpi_check_buffer("buffer", buffer, 1));
    FPI_TRY(fpi_measure_saved(&needed, x));
    if (size < needed)
        return FPI_FAIL(FPA_EINVAL, "size is %zu, but %s takes %zu bytes, as %s_saved_size says", size,
                        x.count == 1 ? "x" : "z", needed, x.count == 1 ? "fpa" : "fpc");
    return write_array(put_in_memory, &buffer, x);
}

fpa_status_t fpi_save_memory(void *buffer, size_t size, struct saved_parts x)
{
    const fpa_status_t status = save_memory(buffer, size, x);
    if (buffer && fpi_must_blank(status))
        memcpy(buffer, fpi_refusal_header, size < SHORT_HEADER_SIZE ? size : SHORT_HEADER_SIZE);
    return status;
}

fpa_status_t fpa_save_memory(void *buffer, size_t size, fpa_srcptr x)
{
    return fpi_report(__func__, fpi_save_memory(buffer, size, real(x)));
}
