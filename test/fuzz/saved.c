/* The reader of saved files. Each input is tried as it is, and with its checksums put right, to get past them. */
#include <string.h>
#include <sys/mman.h>
#include <unistd.h>
#include <zlib.h>

#include "target.h"

enum { VERSION_AT = 8, SHORT_HEADER = 40, LONG_HEADER = 96, CHECKSUM_SIZE = 4 };

/* An array has one encoding, so a file that loads is the one that saving it gives. */
static void check_saves_alike(fpa_srcptr x, const uint8_t *bytes, size_t size)
{
    char path[4096];
    const char *directory = getenv("TMPDIR");
    (void)snprintf(path, sizeof path, "%s/fpa-fuzz-%ld", directory ? directory : "/tmp", (long)getpid());
    PROMISE(fpa_save(path, x) == FPA_OK);
    uint8_t *saved = malloc(size + 1);
    FILE *file = fopen(path, "rbe");
    (void)unlink(path);
    PROMISE(saved && file && fread(saved, 1, size + 1, file) == size && memcmp(saved, bytes, size) == 0);
    (void)fclose(file);
    free(saved);
}

static void load(const uint8_t *bytes, size_t size)
{
    const int file = memfd_create("saved", MFD_CLOEXEC);
    PROMISE(file >= 0 && write(file, bytes, size) == (ssize_t)size);
    char path[64];
    (void)snprintf(path, sizeof path, "/proc/self/fd/%d", file);
    fpa_t x;
    const fpa_status_t status = fpa_init_load(x, path);
    PROMISE(status == FPA_OK || ((status == FPA_EPARSE || status == FPA_ELIMIT) && !x->array));
    if (status == FPA_OK) check_saves_alike(x, bytes, size);
    if (status == FPA_OK) PROMISE(fpa_sqr(x, x, FPA_RNDN) == FPA_OK);
    fpa_clear(x);
    (void)close(file);
}

static void put_checksum(uint8_t *bytes, size_t first, size_t end)
{
    const uint32_t checksum = (uint32_t)crc32_z(0, bytes + first, end - first);
    memcpy(bytes + end, &checksum, CHECKSUM_SIZE);
}

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size)
{
    fpa_set_error_handler(NULL, NULL);
    load(bytes, size);
    const size_t records = size > VERSION_AT && bytes[VERSION_AT] == 2 ? LONG_HEADER : SHORT_HEADER;
    if (size < records + CHECKSUM_SIZE) return 0;
    uint8_t *repaired = malloc(size);
    PROMISE(repaired);
    memcpy(repaired, bytes, size);
    put_checksum(repaired, 0, records - CHECKSUM_SIZE);
    put_checksum(repaired, records, size - CHECKSUM_SIZE);
    load(repaired, size);
    free(repaired);
    return 0;
}
