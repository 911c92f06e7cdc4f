/* The host is little-endian, as host/value.h asserts, so these structs are the bytes of a file. */
#include "api/io/binary.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

enum { VERSION = 1, TYPE_FLOAT = 1, PIECE_BYTES = 4 << 20 };

const char fpi_refusal_header[FILE_HEADER_SIZE] = "fpa refused to save an array here";

#define MAGIC "\211FPA\r\n\032\n"

struct stored_header {
    char magic[8];
    uint32_t version, type;
    uint64_t rows, cols;
    uint32_t prec, checksum;
};

/* The significand's limbs follow it. */
struct record_head {
    uint8_t kind, negative;
    uint16_t reserved;
    int32_t exponent;
};

_Static_assert(sizeof(struct stored_header) == FILE_HEADER_SIZE && sizeof(struct record_head) == 8, "no padding");
_Static_assert(KIND_REGULAR == 0 && KIND_ZERO == 1 && KIND_TINY == 2 && KIND_INF == 3 && KIND_NAN == 4,
               "saved files hold these values");

static size_t record_size(fpa_prec_t prec)
{
    return sizeof(struct record_head) + fpi_limbs(prec) * sizeof(mp_limb_t);
}

static uint32_t checksum_of(const struct stored_header *stored)
{
    return (uint32_t)crc32_z(0, (const unsigned char *)stored, offsetof(struct stored_header, checksum));
}

void fpi_encode_header(unsigned char *bytes, const struct file_header *header)
{
    struct stored_header stored = {{0}, VERSION, TYPE_FLOAT, header->rows, header->cols, (uint32_t)header->prec, 0};
    memcpy(stored.magic, MAGIC, sizeof stored.magic);
    stored.checksum = checksum_of(&stored);
    memcpy(bytes, &stored, sizeof stored);
}

size_t fpi_saved_size(const struct file_header *header)
{
    size_t size = 0;
    const bool overflows = __builtin_mul_overflow(header->rows, header->cols, &size) ||
                           __builtin_mul_overflow(size, record_size(header->prec), &size) ||
                           __builtin_add_overflow(size, FILE_HEADER_SIZE + CHECKSUM_SIZE, &size);
    return overflows ? 0 : size;
}

fpa_status_t fpi_decode_header(struct file_header *header, const unsigned char *bytes, uint64_t file_size)
{
    struct stored_header stored;
    memcpy(&stored, bytes, sizeof stored);
    if (memcmp(bytes, fpi_refusal_header, FILE_HEADER_SIZE) == 0)
        return FPI_FAIL(FPA_EPARSE, "it holds no array, since the call that was to save one there was refused");
    if (memcmp(stored.magic, MAGIC, file_size < sizeof stored.magic ? file_size : sizeof stored.magic) != 0)
        return FPI_FAIL(FPA_EPARSE, "it is not a file that fpa_save wrote; for text, use fpa_init_read_text");

    /* A later version may change all that follows its number. */
    if (stored.version > VERSION)
        return FPI_FAIL(FPA_EPARSE, "it has format version %" PRIu32 ", which is newer than this library's %d",
                        stored.version, VERSION);
    if (file_size < sizeof stored)
        return FPI_FAIL(FPA_EPARSE, "it is too short: it has %" PRIu64 " bytes, but the header alone takes %zu",
                        file_size, sizeof stored);
    if (stored.checksum != checksum_of(&stored))
        return FPI_FAIL(FPA_EPARSE, "it is corrupt: the checksum of its header is wrong");
    if (stored.version == 0) return FPI_FAIL(FPA_EPARSE, "it is corrupt: there is no format version 0");
    if (stored.type != TYPE_FLOAT)
        return FPI_FAIL(FPA_EPARSE, "its elements have type %" PRIu32 ", but floats have %d", stored.type, TYPE_FLOAT);
    if (stored.prec < FPA_PREC_MIN || stored.prec > FPA_PREC_MAX)
        return FPI_FAIL(FPA_EPARSE, "it is corrupt: its precision is %" PRIu32 ", but one is from %d to %d bits",
                        stored.prec, FPA_PREC_MIN, FPA_PREC_MAX);
    *header = (struct file_header){stored.prec, stored.rows, stored.cols};
    if (fpi_saved_size(header)) return FPA_OK;
    return FPI_FAIL(FPA_EPARSE, "it is corrupt: no file holds %zu x %zu elements", header->rows, header->cols);
}

fpa_status_t fpi_records_create(struct records *records, fpa_prec_t prec, size_t count)
{
    const size_t size = record_size(prec);
    const size_t capacity = count < PIECE_BYTES / size ? count + 1 : PIECE_BYTES / size;
    *records = (struct records){prec, size, capacity, malloc(capacity * size)};
    return records->bytes ? FPA_OK : FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
}

static struct record_head *head_at(const struct records *records, size_t i)
{
    return (struct record_head *)(records->bytes + i * records->size);
}

static mp_limb_t *limbs_after(struct record_head *head)
{
    return (mp_limb_t *)(head + 1);
}

const char *fpi_record_fault(const struct records *records, size_t i)
{
    struct record_head *head = head_at(records, i);
    const mp_limb_t *limbs = limbs_after(head);
    const size_t count = fpi_limbs(records->prec);
    if (head->kind > KIND_NAN) return "has an unknown kind";
    if (head->negative > (head->kind != KIND_NAN)) return "has an invalid sign";
    if (head->reserved) return "has reserved bits set";
    if (head->kind != KIND_REGULAR)
        return head->exponent || !mpn_zero_p(limbs, (mp_size_t)count) ? "is special, but has other bits set" : NULL;
    if (head->exponent < EXPONENT_MIN || head->exponent > EXPONENT_MAX) return "has an exponent out of range";
    if (!(limbs[count - 1] >> 63)) return "is not normalised";
    const mp_limb_t unused = ((mp_limb_t)1 << (64 * count - (size_t)records->prec)) - 1;
    return limbs[0] & unused ? "has bits set under its precision" : NULL;
}

unsigned fpi_encode_records(void *context, size_t first, size_t end, const struct place *host)
{
    const struct records *records = context;
    for (size_t i = first; i < end; i++) {
        struct value x;
        fpi_value_load(&x, host, (ptrdiff_t)(i - first), FORMAT_REAL, records->prec);
        struct record_head *head = head_at(records, i);
        *head = (struct record_head){.kind = (uint8_t)x.kind, .negative = x.kind != KIND_NAN && fpi_negative(&x)};
        if (x.kind == KIND_REGULAR) {
            head->exponent = (int32_t)x.number->_mpfr_exp;
            memcpy(limbs_after(head), x.number->_mpfr_d, records->size - sizeof *head);
        } else {
            memset(limbs_after(head), 0, records->size - sizeof *head);
        }
    }
    return 0;
}

unsigned fpi_decode_records(void *context, size_t first, size_t end, const struct place *host)
{
    const struct records *records = context;
    for (size_t i = first; i < end; i++) {
        struct record_head *head = head_at(records, i);
        struct value x;
        fpi_value_bind(&x, limbs_after(head), records->prec);
        x.kind = head->kind;
        x.number->_mpfr_sign = head->negative ? -1 : 1;
        x.number->_mpfr_exp = head->exponent;
        fpi_value_store(&x, host, (ptrdiff_t)(i - first), FORMAT_REAL);
    }
    return 0;
}
