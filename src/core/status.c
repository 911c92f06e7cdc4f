#include "core/status.h"

#include <pthread.h>
#include <stdarg.h>
#include <string.h>

static pthread_mutex_t lock = PTHREAD_MUTEX_INITIALIZER;

static _Thread_local char cause[FPI_MESSAGE_SIZE];

void fpi_lock_refusals(void)
{
    pthread_mutex_lock(&lock);
}

void fpi_unlock_refusals(void)
{
    pthread_mutex_unlock(&lock);
}

__attribute__((constructor)) static void keep_lock_across_forks(void)
{
    (void)pthread_atfork(fpi_lock_refusals, fpi_unlock_refusals, fpi_unlock_refusals);
}

void fpi_set_cause(const char *format, ...)
{
    char text[FPI_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);

    /* A message is one line, whatever user's text or compiler log it quotes. */
    for (char *c = text; *c; c++)
        if ((unsigned char)*c < ' ' || *c == 0x7f) *c = ' ';
    memcpy(cause, text, strlen(text) + 1);
}

const char *fpi_cause(void)
{
    return cause;
}
