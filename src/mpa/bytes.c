/* Import and export of bytes, and of 64-bit numbers as eight of them. */
#include <string.h>

#include "mpa/call.h"
#include "mpa/transfer.h"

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

/* GMP is far quicker with whole limbs. */
static size_t word_size(const struct buffer *buffer)
{
    return buffer->each % sizeof(mp_limb_t) == 0 ? sizeof(mp_limb_t) : 1;
}

static mpz_srcptr read_bytes(const void *context, size_t i, mpz_ptr room)
{
    const struct buffer *buffer = context;
    const size_t word = word_size(buffer);
    mpz_import(room, buffer->each / word, buffer->endian, word, buffer->endian, 0, buffer->bytes + i * buffer->each);
    return room;
}

static void write_bytes(void *context, size_t i, mpz_srcptr value)
{
    const struct buffer *buffer = context;
    const size_t word = word_size(buffer);
    const size_t used = (mpz_sizeinbase(value, 2) + 8 * word - 1) / (8 * word) * word;
    unsigned char *bytes = buffer->bytes + i * buffer->each;
    memset(bytes, 0, buffer->each);
    mpz_export(bytes + (buffer->endian == 1 ? buffer->each - used : 0), NULL, buffer->endian, word, buffer->endian, 0,
               value);
}

static fpa_status_t import(fpa_srcptr r, struct buffer buffer)
{
    FPI_TRY(fpi_check_result(r, FPA_RNDN));
    FPI_TRY(check_buffer(&buffer, fpi_count(r->array)));
    FPI_TRY(fpi_check_import(r, buffer.bytes, FPA_RNDN));
    return fpi_import_integers(r->array, &(struct integer_import){read_bytes, &buffer, buffer.name, true, NULL});
}

static fpa_status_t export(fpa_srcptr x, struct buffer buffer)
{
    FPI_TRY(fpi_check_array("x", x));
    FPI_TRY(check_buffer(&buffer, fpi_count(x->array)));
    return fpi_export_integers(x->array, write_bytes, &buffer, buffer.name, 8 * buffer.each);
}

fpa_status_t mpa_import(mpa_ptr r, const void *bytes, size_t bytes_each, int endian)
{
    return fpi_report(__func__, import(HANDLE(r), (struct buffer){"bytes", (void *)bytes, bytes_each, endian}));
}

fpa_status_t mpa_export(void *bytes, mpa_srcptr x, size_t bytes_each, int endian)
{
    return fpi_report(__func__, export(HANDLE(x), (struct buffer){"bytes", bytes, bytes_each, endian}));
}

fpa_status_t mpa_set_ui(mpa_ptr r, const uint64_t *v)
{
    return fpi_report(__func__, import(HANDLE(r), (struct buffer){"v", (void *)v, sizeof *v, -1}));
}

fpa_status_t mpa_get_ui(uint64_t *v, mpa_srcptr x)
{
    return fpi_report(__func__, export(HANDLE(x), (struct buffer){"v", (void *)v, sizeof *v, -1}));
}

fpa_status_t mpa_fill_ui(mpa_ptr r, uint64_t v)
{
    const fpa_prec_t width = r && r->array ? r->array->storage->prec : 64;
    if (width >= 64 || v >> width == 0)
        return fpi_integer_call(__func__, OP_INT_SET, r, SOURCES(NUMBER(v, FORMAT_NATURAL)));
    return fpi_report(__func__, FPI_FAIL(FPA_EDOMAIN, "v is too wide: it has %d bits, but r has %ld",
                                         64 - __builtin_clzll(v), width));
}
