/* Loading a saved array. Its bytes are read twice, a piece at a time: once to validate them before the array is
 * allocated, and once to fill it. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "api/call.h"
#include "api/io/saved.h"
#include "api/io/stream.h"
#include "api/report.h"
#include "ir/transfer.h"

/* An open file from `start` on, or bytes in memory. */
struct source {
    size_t size;
    int file; /* -1 for memory */
    const char *bytes;
    size_t start;
};

static fpa_status_t fail_with_errno(void)
{
    return FPI_FAIL(FPA_EIO, "%s", strerror(errno));
}

static fpa_status_t read_at(const struct source *source, void *bytes, size_t size, size_t offset)
{
    offset += source->start;
    if (source->file < 0) {
        memcpy(bytes, source->bytes + offset, size);
        return FPA_OK;
    }
    for (size_t done = 0; done < size;) {
        const ssize_t got = pread(source->file, (char *)bytes + done, size - done, (off_t)(offset + done));
        if (got == 0) return FPI_FAIL(FPA_EIO, "it shrank while it was read");
        if (got < 0 && errno != EINTR) return fail_with_errno();
        if (got > 0) done += (size_t)got;
    }
    return FPA_OK;
}

static fpa_status_t read_header(const struct source *source, struct file_header *header)
{
    unsigned char bytes[RANGE_HEADER_SIZE] = {0};
    FPI_TRY(read_at(source, bytes, source->size < sizeof bytes ? source->size : sizeof bytes, 0));
    return fpi_decode_header(header, bytes, source->size);
}

/* A file holds one array. In memory, anything may follow it. */
static fpa_status_t check_size(const struct source *source, const struct file_header *header)
{
    const size_t size = fpi_saved_size(header);
    if (source->size == size || (source->size > size && (source->file < 0 || header->type == TYPE_REAL_PART)))
        return FPA_OK;
    return FPI_FAIL(FPA_EPARSE, "it is too %s: it has %zu bytes, but %s elements take %zu",
                    source->size < size ? "short" : "long", source->size, SHAPE_TEXT(&header->shape), size);
}

/* Checks the records, and stores them in r if there is one. */
static fpa_status_t read_records(const struct source *source, const struct file_header *header, struct records *records,
                                 const struct fpa_array *r)
{
    const size_t start = fpi_header_size(header);
    const size_t count = fpi_size(&header->shape);
    uint32_t checksum = 0;
    for (size_t done = 0; done < count;) {
        const size_t length = count - done < records->capacity ? count - done : records->capacity;
        FPI_TRY(read_at(source, records->bytes, length * records->size, start + done * records->size));
        checksum = (uint32_t)crc32_z(checksum, records->bytes, length * records->size);
        for (size_t i = 0; i < length; i++) {
            const char *fault = fpi_record_fault(header, records, i);
            if (fault) return FPI_FAIL(FPA_EPARSE, "it is corrupt: element %zu %s", done + i, fault);
        }
        if (r) {
            const struct fpa_array piece = fpi_array_piece(r, done, length);
            FPI_TRY(fpi_upload(&piece, fpi_decode_records, records));
        }
        done += length;
    }
    uint32_t stored = 0;
    FPI_TRY(read_at(source, &stored, CHECKSUM_SIZE, start + count * records->size));
    return stored == checksum ? FPA_OK : FPI_FAIL(FPA_EPARSE, "it is corrupt: the checksum of its elements is wrong");
}

static fpa_status_t init_from(fpa_ptr r, const struct source *source, const struct file_header *header,
                              struct records *records)
{
    FPI_TRY(read_records(source, header, records, NULL));
    FPI_TRY(fpi_init(r, header->shape, header->prec));
    if (header->has_range) FPI_TRY(fpi_give_range(r->array, header->range));
    /* The checks are repeated, since the file may have changed. A new array is contiguous, so fpi_array_piece never
     * returns fewer elements than were read. */
    return read_records(source, header, records, r->array);
}

static fpa_status_t check_type(const struct file_header *header, enum saved_type wanted)
{
    if (header->type == wanted) return FPA_OK;
    if (header->type == TYPE_IMAGINARY_PART || wanted == TYPE_IMAGINARY_PART)
        return FPI_FAIL(FPA_EPARSE, "it is corrupt: it has only one part of a complex array");
    return FPI_FAIL(FPA_EPARSE, "it holds a %s array, which the calls of %s.h load",
                    wanted == TYPE_FLOAT ? "complex" : "real", wanted == TYPE_FLOAT ? "fpc" : "fpa");
}

/* It moves the source on to the part's end. */
static fpa_status_t load_part(struct saved_parts r, int k, struct source *source)
{
    struct file_header header;
    struct records records;
    FPI_TRY(read_header(source, &header));
    FPI_TRY(check_type(&header, fpi_saved_type(r, k)));
    if (k > 0 && !fpi_same_extents(&header.shape, &r.part[0]->array->shape))
        return FPI_FAIL(FPA_EPARSE, "it is corrupt: its parts have different shapes");
    FPI_TRY(check_size(source, &header));
    FPI_TRY(fpi_records_create(&records, header.prec, fpi_size(&header.shape)));
    const fpa_status_t status = init_from(r.part[k], source, &header, &records);
    free(records.bytes);
    source->start += fpi_saved_size(&header);
    source->size -= fpi_saved_size(&header);
    return status;
}

static fpa_status_t load(struct saved_parts r, struct source source)
{
    fpa_status_t status = FPA_OK;
    for (int k = 0; k < r.count && status == FPA_OK; k++) status = load_part(r, k, &source);
    for (int k = 0; k < r.count && status != FPA_OK; k++) fpa_clear(r.part[k]);
    return status;
}

/* Empties r, and checks the argument that it is to be loaded from. */
static fpa_status_t begin(struct saved_parts r, const char *name, const void *argument)
{
    FPI_TRY(fpi_check_buffer("r", r.part[0], 1));
    for (int k = 0; k < r.count; k++) r.part[k]->array = NULL;
    FPI_TRY(fpi_check_not_recording());
    return fpi_check_buffer(name, argument, 1);
}

/* ---- Files ---- */

static fpa_status_t load_open_file(struct saved_parts r, int file)
{
    struct stat facts;
    if (fstat(file, &facts) != 0) return fail_with_errno();
    if (!S_ISREG(facts.st_mode))
        return FPI_FAIL(FPA_EIO, "it is not a regular file; fpa_init_load_stream reads a pipe");
    return load(r, (struct source){.size = (size_t)facts.st_size, .file = file});
}

fpa_status_t fpi_load(struct saved_parts r, const char *path)
{
    FPI_TRY(begin(r, "path", path));
    /* Opening a pipe would otherwise wait for a writer. */
    const int file = (int)TEMP_FAILURE_RETRY(open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY));
    const fpa_status_t status = file < 0 ? fail_with_errno() : load_open_file(r, file);
    if (file >= 0) (void)close(file);
    return status == FPA_OK ? status : FPI_FAIL(status, "cannot load \"%.512s\": %s", path, fpi_cause());
}

fpa_status_t fpa_init_load(fpa_ptr r, const char *path)
{
    return fpi_report(__func__, fpi_load((struct saved_parts){1, {r}}, path));
}

/* ---- Streams, which cannot be read twice and so pass through memory ---- */

/* Reads one array's bytes and no more, unless they end early. The caller frees them, after a failure too. */
static fpa_status_t read_saved_bytes(char **bytes, size_t *size, FILE *f)
{
    struct file_header header;
    size_t start = 0;
    do {
        start = *size;
        FPI_TRY(fpi_read_stream(bytes, size, f, start + SHORT_HEADER_SIZE));
        if (*size == start + SHORT_HEADER_SIZE)
            FPI_TRY(fpi_read_stream(bytes, size, f, start + fpi_announced_size(*bytes + start)));
        FPI_TRY(read_header(&(struct source){*size - start, -1, *bytes, start}, &header));
        const size_t length = fpi_saved_size(&header);
        FPI_TRY(fpi_read_stream(bytes, size, f, length < SIZE_MAX - start ? start + length : SIZE_MAX - 1));
    } while (start == 0 && header.type == TYPE_REAL_PART && *size == fpi_saved_size(&header));
    return FPA_OK;
}

fpa_status_t fpi_load_stream(struct saved_parts r, FILE *f)
{
    FPI_TRY(begin(r, "f", f));
    char *bytes = NULL;
    size_t size = 0;
    flockfile(f);
    fpa_status_t status = read_saved_bytes(&bytes, &size, f);
    funlockfile(f);
    if (status == FPA_OK) status = load(r, (struct source){size, -1, bytes, 0});
    free(bytes);
    return status == FPA_EPARSE ? FPI_FAIL(status, "cannot load from f: %s", fpi_cause()) : status;
}

fpa_status_t fpa_init_load_stream(fpa_ptr r, FILE *f)
{
    return fpi_report(__func__, fpi_load_stream((struct saved_parts){1, {r}}, f));
}

/* ---- Memory ---- */

fpa_status_t fpi_load_memory(struct saved_parts r, const void *buffer, size_t size)
{
    FPI_TRY(begin(r, "buffer", buffer));
    const fpa_status_t status = load(r, (struct source){size, -1, buffer, 0});
    return status == FPA_EPARSE ? FPI_FAIL(status, "cannot load from buffer: %s", fpi_cause()) : status;
}

fpa_status_t fpa_init_load_memory(fpa_ptr r, const void *buffer, size_t size)
{
    return fpi_report(__func__, fpi_load_memory((struct saved_parts){1, {r}}, buffer, size));
}
