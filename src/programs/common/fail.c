#include "fail.h"

#include <stdarg.h>
#include <stdlib.h>

#include "progress.h"

void fail(const char *format, ...)
{
    end_progress();
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s: ", program_name);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
    exit(EXIT_FAILURE);
}

void require(fpa_status_t status)
{
    if (status != FPA_OK) exit(EXIT_FAILURE);
}

void require_output(void)
{
    if (fflush(stdout) != 0 || ferror(stdout)) fail("cannot write the output");
}

void *allocate(size_t count, size_t size)
{
    void *memory = calloc(count ? count : 1, size);
    if (!memory) fail("too little memory for %zu items of %zu bytes", count, size);
    return memory;
}

void *reallocate(void *memory, size_t count, size_t size)
{
    void *moved = count <= SIZE_MAX / size ? realloc(memory, (count ? count : 1) * size) : NULL;
    if (!moved) fail("too little memory for %zu items of %zu bytes", count, size);
    return moved;
}
