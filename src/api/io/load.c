/* Loading a saved array. The file is read twice, a piece at a time, so that only a sound one gets an array. */
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>
#include <zlib.h>

#include "api/call.h"
#include "api/io/binary.h"
#include "api/report.h"
#include "ir/transfer.h"

static fpa_status_t fail_with_errno(void)
{
    return FPI_FAIL(FPA_EIO, "%s", strerror(errno));
}

static fpa_status_t read_at(int file, void *bytes, size_t size, size_t offset)
{
    for (size_t done = 0; done < size;) {
        const ssize_t got = pread(file, (char *)bytes + done, size - done, (off_t)(offset + done));
        if (got == 0) return FPI_FAIL(FPA_EIO, "it shrank while it was read");
        if (got < 0 && errno != EINTR) return fail_with_errno();
        if (got > 0) done += (size_t)got;
    }
    return FPA_OK;
}

static fpa_status_t read_header(int file, struct file_header *header)
{
    struct stat facts;
    if (fstat(file, &facts) != 0) return fail_with_errno();
    if (!S_ISREG(facts.st_mode)) return FPI_FAIL(FPA_EIO, "it is not a regular file");
    const size_t size = (size_t)facts.st_size;
    unsigned char bytes[FILE_HEADER_SIZE] = {0};
    FPI_TRY(read_at(file, bytes, size < sizeof bytes ? size : sizeof bytes, 0));
    return fpi_decode_header(header, bytes, size);
}

/* Checks `count` records, and stores them in `row` if there is one. */
static fpa_status_t read_records(int file, struct records *records, size_t count, const struct fpa_array *row)
{
    uint32_t checksum = 0;
    for (size_t done = 0; done < count;) {
        const size_t length = count - done < records->capacity ? count - done : records->capacity;
        FPI_TRY(read_at(file, records->bytes, length * records->size, FILE_HEADER_SIZE + done * records->size));
        checksum = (uint32_t)crc32_z(checksum, records->bytes, length * records->size);
        for (size_t i = 0; i < length; i++) {
            const char *fault = fpi_record_fault(records, i);
            if (fault) return FPI_FAIL(FPA_EPARSE, "it is corrupt: element %zu %s", done + i, fault);
        }
        if (row) {
            const struct fpa_array piece = fpi_array_piece(row, done, length);
            FPI_TRY(fpi_upload(&piece, fpi_decode_records, records));
        }
        done += length;
    }
    uint32_t stored = 0;
    FPI_TRY(read_at(file, &stored, CHECKSUM_SIZE, FILE_HEADER_SIZE + count * records->size));
    return stored == checksum ? FPA_OK : FPI_FAIL(FPA_EPARSE, "it is corrupt: the checksum of its elements is wrong");
}

static fpa_status_t init_from(fpa_ptr r, int file, const struct file_header *header, struct records *records)
{
    const size_t count = header->rows * header->cols;
    FPI_TRY(read_records(file, records, count, NULL));
    FPI_TRY(fpi_init(r, header->rows, header->cols, header->prec));

    /* A new array has no gaps, so it is also one long row. The checks are repeated, since the file may have changed. */
    struct fpa_array row = *r->array;
    row.rows = 1;
    row.cols = count;
    return read_records(file, records, count, &row);
}

static fpa_status_t load(fpa_ptr r, const char *path)
{
    /* Opening a pipe would otherwise wait for a writer. */
    const int file = (int)TEMP_FAILURE_RETRY(open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK | O_NOCTTY));
    if (file < 0) return fail_with_errno();
    struct file_header header;
    struct records records = {0};
    fpa_status_t status = read_header(file, &header);
    if (status == FPA_OK) status = fpi_records_create(&records, header.prec, header.rows * header.cols);
    if (status == FPA_OK) status = init_from(r, file, &header, &records);
    if (status != FPA_OK) fpa_clear(r);
    free(records.bytes);
    (void)close(file);
    return status;
}

static fpa_status_t init_load(fpa_ptr r, const char *path)
{
    FPI_TRY(fpi_check_buffer("r", r, 1));
    r->array = NULL;
    FPI_TRY(fpi_check_not_recording());
    FPI_TRY(fpi_check_buffer("path", path, 1));
    const fpa_status_t status = load(r, path);
    return status == FPA_OK ? status : FPI_FAIL(status, "cannot load \"%.512s\": %s", path, fpi_cause());
}

fpa_status_t fpa_init_load(fpa_ptr r, const char *path)
{
    return fpi_report(__func__, init_load(r, path));
}
