/* Import and export of bytes, and of 64-bit numbers as eight of them. */
#include <string.h>

#include "api/integer/call.h"
#include "api/integer/transfer.h"
#include "api/report.h"
#include "host/value.h"

struct buffer {
    const char *name;
    unsigned char *bytes;
    size_t each;
    int endian;
};

static fpa_status_t check_buffer(const struct buffer *buffer, size_t count)
{
    size_t size = 0;
    if (buffer->endian != 1 && buffer->endian != -1)
        return FPI_FAIL(FPA_EINVAL, "endian is %d, but must be 1, for big, or -1, for little", buffer->endian);
    if (buffer->each == 0) return FPI_FAIL(FPA_EINVAL, "bytes_each is 0, but an element takes at least 1");
    if (__builtin_mul_overflow(buffer->each, count ? count : 1, &size) || size > PTRDIFF_MAX / 8)
        return FPI_FAIL(FPA_ELIMIT, "bytes_each is %zu, which overflows for %zu elements", buffer->each, count);
    return fpi_check_buffer(buffer->name, buffer->bytes, count);
}

/* Copies `size` bytes, reversed if `endian` is 1 (big). The host's limbs are a number's bytes in little-endian
 * order. */
static void copy_in_order(unsigned char *to, const unsigned char *from, size_t size, int endian)
{
    if (endian == -1) {
        memcpy(to, from, size);
        return;
    }
    size_t done = 0;
    for (uint64_t word = 0; size - done >= sizeof word; done += sizeof word) {
        memcpy(&word, from + size - done - sizeof word, sizeof word);
        word = __builtin_bswap64(word);
        memcpy(to + done, &word, sizeof word);
    }
    for (; done < size; done++) to[done] = from[size - 1 - done];
}

/* The address of `size` bytes of element i: those just above its `under` least significant bytes. */
static unsigned char *part_of(const struct buffer *buffer, size_t i, size_t under, size_t size)
{
    return buffer->bytes + i * buffer->each + (buffer->endian == 1 ? buffer->each - under - size : under);
}

/* Checks that element i fits the width. It reads only the bytes that are not wholly within the width. */
static fpa_status_t check_bytes(const void *context, size_t i, fpa_prec_t width, const char *name, mpz_ptr room)
{
    (void)room;
    const struct buffer *buffer = context;
    for (size_t size = buffer->each; 8 * size > (size_t)width; size--) {
        const unsigned top = *part_of(buffer, i, size - 1, 1);
        if (top) return fpi_check_length(name, 8 * (size - 1) + (size_t)(32 - __builtin_clz(top)), width);
    }
    return FPA_OK;
}

static void store_bytes(const void *context, size_t i, fpa_prec_t width, mp_limb_t *limbs, mpz_ptr room)
{
    (void)room;
    const struct buffer *buffer = context;
    const size_t whole = fpi_integer_limbs(width) * sizeof *limbs;
    const size_t used = buffer->each < whole ? buffer->each : whole;
    copy_in_order((unsigned char *)limbs, part_of(buffer, i, 0, used), used, buffer->endian);
    memset((unsigned char *)limbs + used, 0, whole - used);
}

static void write_bytes(void *context, size_t i, mpz_srcptr value)
{
    const struct buffer *buffer = context;
    const size_t whole = mpz_size(value) * sizeof(mp_limb_t);
    const size_t used = buffer->each < whole ? buffer->each : whole;
    copy_in_order(part_of(buffer, i, 0, used), (const unsigned char *)mpz_limbs_read(value), used, buffer->endian);
    memset(part_of(buffer, i, used, buffer->each - used), 0, buffer->each - used);
}

static fpa_status_t import(fpa_srcptr r, struct buffer buffer)
{
    FPI_TRY(fpi_check_result(r, FORMAT_INTEGER, FPA_RNDN));
    FPI_TRY(check_buffer(&buffer, fpi_count(r->array)));
    FPI_TRY(fpi_check_import(r, FORMAT_INTEGER, buffer.bytes, FPA_RNDN));
    return fpi_import_integers(r->array,
                               &(struct integer_import){check_bytes, store_bytes, &buffer, buffer.name, true});
}

static fpa_status_t export(fpa_srcptr x, struct buffer buffer)
{
    FPI_TRY(fpi_check_array("x", x, FORMAT_INTEGER));
    FPI_TRY(check_buffer(&buffer, fpi_count(x->array)));
    return fpi_export_integers(x->array, write_bytes, &buffer, buffer.name, 8 * buffer.each);
}

static fpa_status_t report_export(const char *call, fpa_srcptr x, struct buffer buffer)
{
    const fpa_status_t status = export(x, buffer);
    size_t bytes = 0;
    if (!__builtin_mul_overflow(fpi_blank_count(status, buffer.bytes, x, FORMAT_INTEGER), buffer.each, &bytes) &&
        bytes > 0 && status != FPA_ELIMIT)
        memset(buffer.bytes, 0, bytes);
    return fpi_report(call, status);
}

fpa_status_t mpa_import(mpa_ptr r, const void *bytes, size_t bytes_each, int endian)
{
    return fpi_report_write(__func__, import(HANDLE(r), (struct buffer){"bytes", (void *)bytes, bytes_each, endian}),
                            HANDLE(r));
}

fpa_status_t mpa_export(void *bytes, mpa_srcptr x, size_t bytes_each, int endian)
{
    return report_export(__func__, HANDLE(x), (struct buffer){"bytes", bytes, bytes_each, endian});
}

fpa_status_t mpa_set_ui(mpa_ptr r, const uint64_t *v)
{
    return fpi_report_write(__func__, import(HANDLE(r), (struct buffer){"v", (void *)v, sizeof *v, -1}), HANDLE(r));
}

fpa_status_t mpa_get_ui(uint64_t *v, mpa_srcptr x)
{
    return report_export(__func__, HANDLE(x), (struct buffer){"v", (void *)v, sizeof *v, -1});
}

fpa_status_t mpa_fill_ui(mpa_ptr r, uint64_t v)
{
    const fpa_prec_t width = fpi_check_kind("r", HANDLE(r), FORMAT_INTEGER) == FPA_OK ? r->array->storage->prec : 64;
    if (width >= 64 || v >> width == 0)
        return fpi_integer_call(__func__, OP_INT_SET, r, SOURCES(NUMBER(v, FORMAT_NATURAL)));
    return fpi_report_write(__func__, fpi_check_length("v", (size_t)(64 - __builtin_clzll(v)), width), HANDLE(r));
}
