/* The saved formats, which docs/reference/files.md defines: a header, a record for each element, and the records'
 * checksum. */
#ifndef FPA_API_IO_BINARY_H
#define FPA_API_IO_BINARY_H

#include "core/shape.h"
#include "host/value.h"

/* Version 1 has a short header, version 2 a long one, and version 3 a longer one with a range. The first
 * SHORT_HEADER_SIZE bytes tell which it is. */
enum { SHORT_HEADER_SIZE = 40, LONG_HEADER_SIZE = 96, RANGE_HEADER_SIZE = 104, CHECKSUM_SIZE = 4 };

/* A complex array is saved as its real part, and then its imaginary part. */
enum saved_type { TYPE_FLOAT = 1, TYPE_REAL_PART, TYPE_IMAGINARY_PART };

struct file_header {
    fpa_prec_t prec;
    struct shape shape;
    bool has_range;
    struct exponent_range range;
    enum saved_type type;
};

/* Stands in for an array whose save was refused, so that no other array is loaded in its place. */
extern const char fpi_refusal_header[SHORT_HEADER_SIZE];

/* The bytes of the header, and of the whole file. fpi_saved_size is 0 if that overflows size_t. */
size_t fpi_header_size(const struct file_header *header);
size_t fpi_saved_size(const struct file_header *header);

void fpi_encode_header(unsigned char *bytes, const struct file_header *header);

/* The size of the header that starts with these SHORT_HEADER_SIZE bytes. */
size_t fpi_announced_size(const void *bytes);

/* Checks and decodes a header. `bytes` holds the first RANGE_HEADER_SIZE bytes of a file of `file_size` bytes, padded
 * with zeros if the file is shorter. */
fpa_status_t fpi_decode_header(struct file_header *header, const unsigned char *bytes, uint64_t file_size);

/* Room for as many records as pass between an array and a file at once. */
struct records {
    fpa_prec_t prec;
    size_t size;     /* of each, in bytes */
    size_t capacity; /* at least 1 */
    unsigned char *bytes;
};

/* For an array of `count` elements. The caller frees the bytes. */
fpa_status_t fpi_records_create(struct records *records, fpa_prec_t prec, size_t count);

/* Null if record i is one that fpi_encode_records can write under that header; otherwise what is wrong with it. */
const char *fpi_record_fault(const struct file_header *header, const struct records *records, size_t i);

/* Callbacks for fpi_download and fpi_upload, whose context is a struct records. Records to decode must have passed
 * fpi_record_fault. */
unsigned fpi_encode_records(void *context, size_t first, size_t end, const struct place *host);
unsigned fpi_decode_records(void *context, size_t first, size_t end, const struct place *host);

#endif
