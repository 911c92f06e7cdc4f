#include "gpu/jit/key.h"

#include <stdlib.h>
#include <string.h>

#include "gpu/driver/files.h"

fpa_status_t fpi_make_key(const struct driver *driver, int architecture, const char *source, char **key)
{
    char compiler[FPI_MESSAGE_SIZE];
    driver->describe_compiler(architecture, compiler, sizeof compiler);
    struct included included;
    fpi_find_included(&included, source);

    size_t size = strlen(compiler) + 1 + strlen(source) + 1;
    for (int i = 0; i < included.count; i++) size += strlen(included.files[i]->digest) + 1;
    *key = malloc(size);
    if (!*key) return FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
    char *end = stpcpy(stpcpy(*key, compiler), "\n");
    for (int i = 0; i < included.count; i++) end = stpcpy(stpcpy(end, included.files[i]->digest), "\n");
    (void)stpcpy(end, source);
    return FPA_OK;
}

/* FNV-1a. */
uint64_t fpi_key_digest(const char *key)
{
    uint64_t hash = 0xcbf29ce484222325;
    for (const char *c = key; *c; c++) hash = (hash ^ (unsigned char)*c) * 0x100000001b3;
    return hash;
}
