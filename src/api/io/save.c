/* Saving an array, a piece at a time. */
#include <stdlib.h>
#include <zlib.h>

#include "api/check.h"
#include "api/io/binary.h"
#include "api/io/replace.h"
#include "api/report.h"
#include "ir/transfer.h"

static fpa_status_t write_records(int file, const struct fpa_array *x, struct records *records)
{
    uint32_t checksum = 0;
    for (size_t done = 0; done < fpi_count(x);) {
        const struct fpa_array piece = fpi_array_piece(x, done, records->capacity);
        const size_t size = fpi_count(&piece) * records->size;
        FPI_TRY(fpi_download(&piece, fpi_encode_records, records));
        FPI_TRY(fpi_write_all(file, records->bytes, size));
        checksum = (uint32_t)crc32_z(checksum, records->bytes, size);
        done += fpi_count(&piece);
    }
    return fpi_write_all(file, &checksum, CHECKSUM_SIZE);
}

static fpa_status_t write_array(int file, void *context)
{
    const struct fpa_array *x = context;
    unsigned char header[FILE_HEADER_SIZE];
    fpi_encode_header(header, &(struct file_header){x->storage->prec, x->rows, x->cols});
    FPI_TRY(fpi_write_all(file, header, sizeof header));

    struct records records;
    FPI_TRY(fpi_records_create(&records, x->storage->prec, fpi_count(x)));
    const fpa_status_t status = write_records(file, x, &records);
    free(records.bytes);
    return status;
}

static fpa_status_t save(const char *path, fpa_srcptr x)
{
    FPI_TRY(fpi_check_array("x", x, FORMAT_REAL));
    FPI_TRY(fpi_check_buffer("path", path, 1));
    const fpa_status_t status = fpi_replace_file(path, write_array, x->array);
    return status == FPA_OK ? status : FPI_FAIL(status, "cannot save \"%.512s\": %s", path, fpi_cause());
}

fpa_status_t fpa_save(const char *path, fpa_srcptr x)
{
    return fpi_report(__func__, save(path, x));
}
