/* The host is little-endian, as host/value.h asserts, so these structs are the bytes of a file. */
#include "api/io/binary.h"

#include <inttypes.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "api/range.h"

enum { LAST_VERSION = 3, PIECE_BYTES = 4 << 20 };

const char fpi_refusal_header[SHORT_HEADER_SIZE] = "fpa refused to save an array here";

#define MAGIC "\211FPA\r\n\032\n"

/* Each header ends with the checksum of its other bytes. */
struct preamble {
    char magic[8];
    uint32_t version, type;
};

struct short_header {
    struct preamble preamble;
    uint64_t rows, cols;
    uint32_t prec, checksum;
};

struct long_header {
    struct preamble preamble;
    uint32_t rank, prec;
    uint64_t extents[FPA_RANK_MAX]; /* from the slowest axis, and 0 past the rank */
    uint32_t subnormal;             /* 0 in version 2, whose checksum follows it */
    int32_t emin, emax;
    uint32_t checksum;
};

union stored_header {
    struct preamble preamble;
    struct short_header v1;
    struct long_header v2;
    uint32_t words[RANGE_HEADER_SIZE / 4];
};

/* The significand's limbs follow it. */
struct record_head {
    uint8_t kind, negative;
    uint16_t reserved;
    int32_t exponent;
};

_Static_assert(sizeof(struct short_header) == SHORT_HEADER_SIZE && sizeof(struct long_header) == RANGE_HEADER_SIZE &&
                   sizeof(struct record_head) == 8,
               "no padding");
_Static_assert(KIND_REGULAR == 0 && KIND_ZERO == 1 && KIND_TINY == 2 && KIND_INF == 3 && KIND_NAN == 4,
               "saved files hold these values");

static size_t record_size(fpa_prec_t prec)
{
    return sizeof(struct record_head) + fpi_limbs(prec) * sizeof(mp_limb_t);
}

static uint32_t checksum_of(const union stored_header *stored, size_t size)
{
    return (uint32_t)crc32_z(0, (const unsigned char *)stored, size - CHECKSUM_SIZE);
}

size_t fpi_header_size(const struct file_header *header)
{
    return header->has_range ? RANGE_HEADER_SIZE : header->shape.rank <= 2 ? SHORT_HEADER_SIZE : LONG_HEADER_SIZE;
}

void fpi_encode_header(unsigned char *bytes, const struct file_header *header)
{
    const struct shape *shape = &header->shape;
    const size_t size = fpi_header_size(header);
    union stored_header stored;
    if (size == SHORT_HEADER_SIZE) {
        stored.v1 = (struct short_header){
            {{0}, 1, header->type}, shape->extent[ROW_AXIS], shape->extent[COL_AXIS], (uint32_t)header->prec, 0};
    } else {
        stored.v2 = (struct long_header){
            {{0}, 2U + header->has_range, header->type}, (uint32_t)shape->rank,      .prec = (uint32_t)header->prec,
            .subnormal = header->range.subnormal,        .emin = header->range.emin, .emax = header->range.emax};
        for (int axis = 0; axis < shape->rank; axis++) stored.v2.extents[shape->rank - 1 - axis] = shape->extent[axis];
    }
    memcpy(stored.preamble.magic, MAGIC, sizeof stored.preamble.magic);
    stored.words[size / 4 - 1] = checksum_of(&stored, size);
    memcpy(bytes, &stored, size);
}

size_t fpi_saved_size(const struct file_header *header)
{
    size_t size = record_size(header->prec);
    bool overflows = false, empty = false;
    for (int axis = 0; axis < header->shape.rank; axis++) {
        overflows |= __builtin_mul_overflow(size, header->shape.extent[axis], &size);
        empty |= header->shape.extent[axis] == 0;
    }
    overflows |= __builtin_add_overflow(size, fpi_header_size(header) + CHECKSUM_SIZE, &size);
    return overflows && !empty ? 0 : size;
}

size_t fpi_announced_size(const void *bytes)
{
    struct preamble preamble;
    memcpy(&preamble, bytes, sizeof preamble);
    if (memcmp(preamble.magic, MAGIC, sizeof preamble.magic) != 0) return SHORT_HEADER_SIZE;
    return preamble.version == 3 ? RANGE_HEADER_SIZE : preamble.version == 2 ? LONG_HEADER_SIZE : SHORT_HEADER_SIZE;
}

/* Checks what the versions share: the magic, the version, the header's length and checksum, and the type. */
static fpa_status_t check_preamble(const union stored_header *stored, uint64_t file_size)
{
    const struct preamble *preamble = &stored->preamble;
    const size_t size = fpi_announced_size(stored);
    if (memcmp(stored, fpi_refusal_header, SHORT_HEADER_SIZE) == 0)
        return FPI_FAIL(FPA_EPARSE, "it holds no array, since the call that was to save one there was refused");
    if (memcmp(preamble->magic, MAGIC, file_size < sizeof preamble->magic ? file_size : sizeof preamble->magic) != 0)
        return FPI_FAIL(FPA_EPARSE, "it is not a file that fpa_save wrote; for text, use fpa_init_read_text");

    /* A later version may change all that follows its number. */
    if (preamble->version > LAST_VERSION)
        return FPI_FAIL(FPA_EPARSE, "it has format version %" PRIu32 ", which is newer than this library's %d",
                        preamble->version, LAST_VERSION);
    if (file_size < size)
        return FPI_FAIL(FPA_EPARSE, "it is too short: it has %" PRIu64 " bytes, but the header alone takes %zu",
                        file_size, size);
    if (stored->words[size / 4 - 1] != checksum_of(stored, size))
        return FPI_FAIL(FPA_EPARSE, "it is corrupt: the checksum of its header is wrong");
    if (preamble->version == 0) return FPI_FAIL(FPA_EPARSE, "it is corrupt: there is no format version 0");
    if (preamble->type >= TYPE_FLOAT && preamble->type <= TYPE_IMAGINARY_PART) return FPA_OK;
    return FPI_FAIL(FPA_EPARSE, "its elements have type %" PRIu32 ", but floats have %d", preamble->type, TYPE_FLOAT);
}

static fpa_status_t decode_long_header(struct file_header *header, const struct long_header *stored)
{
    if (stored->rank < 1 || stored->rank > FPA_RANK_MAX)
        return FPI_FAIL(FPA_EPARSE, "it is corrupt: its rank is %" PRIu32 ", but an array has from 1 to %d axes",
                        stored->rank, FPA_RANK_MAX);
    *header = (struct file_header){stored->prec, .shape = fpi_no_axes(), .type = stored->preamble.type};
    for (uint32_t axis = stored->rank; axis-- > 0;) fpi_add_axis(&header->shape, stored->extents[axis], 0);

    if (stored->preamble.version == 3) {
        if (fpi_take_range(&header->range, stored->emin, stored->emax, stored->subnormal != 0) != FPA_OK)
            return FPI_FAIL(FPA_EPARSE, "it is corrupt: %s", fpi_cause());
        header->has_range = fpi_is_own_range(header->range);
    }

    unsigned char again[RANGE_HEADER_SIZE] = {0};
    fpi_encode_header(again, header);
    if (memcmp(again, stored, fpi_announced_size(stored)) == 0) return FPA_OK;
    return FPI_FAIL(FPA_EPARSE, "it is corrupt: its header has unused bits set, or says what an earlier version holds");
}

fpa_status_t fpi_decode_header(struct file_header *header, const unsigned char *bytes, uint64_t file_size)
{
    union stored_header stored;
    memcpy(&stored, bytes, sizeof stored);
    FPI_TRY(check_preamble(&stored, file_size));
    if (stored.preamble.version == 1)
        *header = (struct file_header){stored.v1.prec, .shape = fpi_row_or_matrix(stored.v1.rows, stored.v1.cols),
                                       .type = stored.preamble.type};
    else
        FPI_TRY(decode_long_header(header, &stored.v2));
    if (header->prec < FPA_PREC_MIN || header->prec > FPA_PREC_MAX)
        return FPI_FAIL(FPA_EPARSE, "it is corrupt: its precision is %ld, but one is from %d to %d bits", header->prec,
                        FPA_PREC_MIN, FPA_PREC_MAX);
    if (fpi_saved_size(header)) return FPA_OK;
    return FPI_FAIL(FPA_EPARSE, "it is corrupt: no file holds %s elements", SHAPE_TEXT(&header->shape));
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

const char *fpi_record_fault(const struct file_header *header, const struct records *records, size_t i)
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
    if (limbs[0] & unused) return "has bits set under its precision";
    if (!header->has_range) return NULL;
    const long lowest =
        header->range.subnormal ? head->exponent - 64 * (long)count + (long)mpn_scan1(limbs, 0) + 1 : head->exponent;
    return lowest < header->range.emin || head->exponent > header->range.emax ? "is outside the array's range" : NULL;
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
