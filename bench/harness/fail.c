#include "harness/fail.h"

#include <errno.h>
#include <stdarg.h>
#include <stdlib.h>

#include "core/status.h"

void fail(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s: ", program_invocation_short_name);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(EXIT_FAILURE);
}

void require(fpa_status_t status)
{
    if (status != FPA_OK) exit(EXIT_FAILURE);
}

void require_driver(fpa_status_t status)
{
    if (status != FPA_OK) fail("%s", fpi_cause());
}

void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count ? count : 1, size);
    if (!memory) fail("no memory for %zu items of %zu bytes", count, size);
    return memory;
}
