#include "fail.h"

#include <stdarg.h>

#include "progress.h"
#include "team.h"

/* A message may quote a user's text, which is truncated to fit. */
enum { MESSAGE_SIZE = 8192 };

void quit(int status, const char *format, ...)
{
    char cause[MESSAGE_SIZE], message[2 * MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    snprintf(message, sizeof message, "%s: %s", program_name, cause);
    end_progress();
    team_quit(status, message);
}

void require(fpa_status_t status)
{
    if (status == FPA_OK) return;
    char message[MESSAGE_SIZE]; /* a copy, since team_quit's own calls overwrite fpa_last_error */
    snprintf(message, sizeof message, "%s", fpa_last_error());
    end_progress();
    team_quit(EXIT_FAILURE, message);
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
