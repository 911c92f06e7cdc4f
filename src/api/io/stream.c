#include "api/io/stream.h"

#include <errno.h>
#include <poll.h>
#include <signal.h>
#include <stdio_ext.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

enum { FIRST_CAPACITY = 4096 };

fpa_status_t fpi_read_stream(char **bytes, size_t *size, FILE *f, size_t limit)
{
    for (size_t capacity = *size; *size < limit;) {
        if (*size == capacity) {
            const size_t growth = capacity > FIRST_CAPACITY ? capacity : FIRST_CAPACITY;
            capacity = growth < limit - capacity ? capacity + growth : limit;
            char *larger = realloc(*bytes, capacity + 1);
            if (!larger) return FPI_FAIL(FPA_ENOMEM, "the host has too little memory for %zu bytes of f", capacity);
            *bytes = larger;
        }
        errno = 0;
        *size += fread(*bytes + *size, 1, capacity - *size, f);
        if (*size == capacity) continue;
        if (feof(f)) break;
        if (errno != EINTR) return FPI_FAIL(FPA_EIO, "cannot read f: %s", strerror(errno ? errno : EIO));
        clearerr(f);
    }
    return FPA_OK;
}

static fpa_status_t cannot_write(void)
{
    return FPI_FAIL(FPA_EIO, "cannot write to f: %s", strerror(errno ? errno : EIO));
}

/* Adds the signals that have handlers, since only those can interrupt a write. Others, such as an unhandled SIGTERM,
 * must still be able to end a process that waits. */
static void find_handled_signals(sigset_t *signals)
{
    for (int number = 1; number < NSIG; number++) {
        struct sigaction action;
        if (sigaction(number, NULL, &action) == 0 && action.sa_handler != SIG_DFL && action.sa_handler != SIG_IGN)
            sigaddset(signals, number);
    }
}

/* stdio drops its buffer when a signal interrupts a write. So the caller's own bytes are flushed with such signals
 * blocked, and the wait for room comes first, where they can still be handled. */
fpa_status_t fpi_flush_stream(FILE *f)
{
    if (!__fwritable(f)) return FPI_FAIL(FPA_EIO, "cannot write to f: it is not open for writing");
    struct pollfd room = {.fd = fileno(f), .events = POLLOUT};
    if (room.fd < 0) return FPA_OK;
    sigset_t handled, callers;
    sigemptyset(&handled);
    if (__fpending(f) > 0) {
        (void)TEMP_FAILURE_RETRY(poll(&room, 1, -1));
        find_handled_signals(&handled);
    }
    pthread_sigmask(SIG_BLOCK, &handled, &callers);
    const fpa_status_t status = fflush(f) == 0 ? FPA_OK : cannot_write();
    pthread_sigmask(SIG_SETMASK, &callers, NULL);
    return status;
}

/* Writes to the descriptor, which can be retried after a signal. stdio gets what that does not take: all the bytes of a
 * stream in memory, or a write that fails again and so sets ferror(f). */
fpa_status_t fpi_write_stream(FILE *f, const void *bytes, size_t size)
{
    const char *rest = bytes;
    for (ssize_t written; size > 0 && (written = TEMP_FAILURE_RETRY(write(fileno(f), rest, size))) > 0;) {
        rest += written;
        size -= (size_t)written;
    }
    errno = 0;
    return fwrite(rest, 1, size, f) == size && fflush(f) == 0 ? FPA_OK : cannot_write();
}
