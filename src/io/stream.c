#include "io/stream.h"

#include <endian.h>
#include <errno.h>
#include <iconv.h>
#include <stdlib.h>
#include <string.h>

#include "io/fields.h"

enum { FIRST_CAPACITY = 4096, BYTE_ORDER_MARK = 0xfeff, CONTROL_Z = 0x1a };

static fpa_status_t read_bytes(char **bytes, size_t *size, FILE *f)
{
    for (size_t capacity = 0;;) {
        if (*size == capacity) {
            capacity = capacity ? 2 * capacity : FIRST_CAPACITY;
            char *larger = realloc(*bytes, capacity + 1);
            if (!larger) return FPI_FAIL(FPA_ENOMEM, "the host has too little memory for %zu bytes of text", capacity);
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

/* UTF-16 and UTF-32 start with a byte-order mark or an ASCII character. Null for any other text. */
static const char *wide_encoding(const char *bytes, size_t size)
{
    static const char *const names[] = {"UTF-32LE", "UTF-32BE", "UTF-16LE", "UTF-16BE"};
    uint32_t head = 0;
    memcpy(&head, bytes, size < sizeof head ? size : sizeof head);
    const uint32_t firsts[] = {le32toh(head), be32toh(head), le16toh((uint16_t)head), be16toh((uint16_t)head)};
    for (size_t i = size < 4 ? 2 : 0; i < 4; i++)
        if (firsts[i] == BYTE_ORDER_MARK || (firsts[i] > 0 && firsts[i] < 0x80 && size >= 4)) return names[i];
    return NULL;
}

static fpa_status_t make_utf8(char **text, size_t *size, const char *encoding)
{
    size_t left = *size, room = *size + *size / 2; /* no character grows by more than half */
    char *wide = *text, *narrow = malloc(room + 1), *in = wide, *out = narrow;
    if (!narrow) return FPI_FAIL(FPA_ENOMEM, "the host has too little memory for %zu bytes of text", room);
    *text = narrow;
    iconv_t decoder = iconv_open("UTF-8", encoding);
    const bool opened = (intptr_t)decoder != -1;
    if (opened) (void)iconv(decoder, &in, &left, &out, &room), (void)iconv_close(decoder);
    free(wide);
    *size = (size_t)(out - narrow);
    *out = '\0';
    if (!opened) return FPI_FAIL(FPA_EIO, "the text is in %s, which this system's iconv cannot decode", encoding);
    return left ? FPI_REFUSE_AT(narrow, out, "these bytes are not %s", encoding) : FPA_OK;
}

fpa_status_t fpi_read_stream(char **text, FILE *f)
{
    size_t size = 0;
    FPI_TRY(read_bytes(text, &size, f));
    const char *wide = wide_encoding(*text, size);
    if (wide) FPI_TRY(make_utf8(text, &size, wide));
    if (size >= 3 && memcmp(*text, "\xef\xbb\xbf", 3) == 0) memmove(*text, *text + 3, size -= 3);
    if (size > 0 && (*text)[size - 1] == CONTROL_Z) size--; /* the end of a DOS file */
    (*text)[size] = '\0';
    const char *end = strchr(*text, '\0');
    return end == *text + size ? FPA_OK : FPI_REFUSE_AT(*text, end, "a null byte: this is not a text file");
}
