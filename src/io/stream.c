#include "io/stream.h"

#include <errno.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

enum { FIRST_CAPACITY = 4096, REPLACEMENT_CHARACTER = 0xfffd, BYTE_ORDER_MARK = 0xfeff, CONTROL_Z = 0x1a };

static fpa_status_t no_memory(size_t size)
{
    return FPI_FAIL(FPA_ENOMEM, "the host has too little memory for the text of f, which has %zu bytes or more", size);
}

static fpa_status_t read_bytes(char **bytes, size_t *size, FILE *f)
{
    for (size_t capacity = 0;;) {
        if (*size == capacity) {
            capacity = capacity ? 2 * capacity : FIRST_CAPACITY;
            char *larger = realloc(*bytes, capacity + 1);
            if (!larger) return no_memory(*size);
            *bytes = larger;
        }
        errno = 0;
        *size += fread(*bytes + *size, 1, capacity - *size, f);
        if (*size == capacity) continue;
        if (feof(f)) return FPA_OK;
        if (errno != EINTR) return FPI_FAIL(FPA_EIO, "cannot read f: %s", strerror(errno ? errno : EIO));
        clearerr(f);
    }
}

struct encoding {
    size_t width; /* of a code unit, in bytes */
    bool big_endian;
};

static uint32_t unit_at(const char *bytes, const struct encoding *encoding)
{
    uint32_t unit = 0;
    for (size_t i = 0; i < encoding->width; i++)
        unit = unit << 8 | (unsigned char)bytes[encoding->big_endian ? i : encoding->width - 1 - i];
    return unit;
}

/* Wide text starts with a mark, or with an ASCII character and so with null bytes. Null if it is not wide. */
static const struct encoding *wide_encoding(const char *bytes, size_t size)
{
    static const struct encoding encodings[] = {{4, false}, {4, true}, {2, false}, {2, true}};
    for (const struct encoding *e = encodings; e < encodings + sizeof encodings / sizeof *e; e++) {
        const uint32_t first = size >= e->width ? unit_at(bytes, e) : 0;
        if (first == BYTE_ORDER_MARK || (first > 0 && first < 0x80 && size > e->width && size % e->width == 0))
            return e;
    }
    return NULL;
}

static char *put_utf8(char *out, uint32_t code)
{
    static const unsigned char leads[] = {0, 0xc0, 0xe0, 0xf0};
    const int more = (code >= 0x80) + (code >= 0x800) + (code >= 0x10000);
    *out++ = (char)(leads[more] | code >> 6 * more);
    for (int i = more - 1; i >= 0; i--) *out++ = (char)(0x80 | (code >> 6 * i & 0x3f));
    return out;
}

/* What is no character becomes U+FFFD, which no number holds. No unit grows by more than half. */
static fpa_status_t make_utf8(char **text, size_t *size, const struct encoding *encoding)
{
    char *narrow = malloc(*size + *size / 2 + 4);
    if (!narrow) return no_memory(*size);
    char *out = narrow;
    const size_t width = encoding->width;
    for (size_t i = 0; i < *size; i += width) {
        uint32_t code = i + width <= *size ? unit_at(*text + i, encoding) : REPLACEMENT_CHARACTER;
        const uint32_t next = width == 2 && i + 4 <= *size ? unit_at(*text + i + 2, encoding) : 0;
        if (code >> 10 == 0xd800 >> 10 && next >> 10 == 0xdc00 >> 10) {
            code = 0x10000 + ((code & 0x3ff) << 10 | (next & 0x3ff));
            i += width;
        }
        out = put_utf8(out, code > 0x10ffff || code >> 11 == 0xd800 >> 11 ? REPLACEMENT_CHARACTER : code);
    }
    free(*text);
    *text = narrow;
    *size = (size_t)(out - narrow);
    return FPA_OK;
}

fpa_status_t fpi_read_stream(char **text, size_t *size, FILE *f)
{
    *text = NULL;
    *size = 0;
    FPI_TRY(read_bytes(text, size, f));
    const struct encoding *wide = wide_encoding(*text, *size);
    if (wide) FPI_TRY(make_utf8(text, size, wide));
    if (*size >= 3 && memcmp(*text, "\xef\xbb\xbf", 3) == 0) {
        *size -= 3;
        memmove(*text, *text + 3, *size);
    }
    if (*size > 0 && (*text)[*size - 1] == CONTROL_Z) --*size; /* the end of a DOS file */
    (*text)[*size] = '\0';
    return FPA_OK;
}
