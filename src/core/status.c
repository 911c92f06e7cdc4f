#include "core/status.h"

#include <pthread.h>
#include <stdarg.h>
#include <string.h>

#include "core/recording.h"
#include "core/thread.h"

static void print_message(fpa_status_t status, const char *message, void *user)
{
    (void)status;
    (void)user;
    (void)fprintf(stderr, "%s\n", message);
}

static pthread_mutex_t handler_lock = PTHREAD_MUTEX_INITIALIZER;
static struct handler {
    void (*call)(fpa_status_t, const char *, void *);
    void *user;
} installed = {print_message, NULL};

static _Thread_local char cause[FPI_MESSAGE_SIZE];
static _Thread_local char last_error[FPI_MESSAGE_SIZE + 64];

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

fpa_status_t fpi_report(const char *call, fpa_status_t status)
{
    if (fpi_thread.recording) fpi_end_recorded_call(call, status);
    if (status == FPA_OK) return status;
    (void)snprintf(last_error, sizeof last_error, "%s: %s", call, cause);

    pthread_mutex_lock(&handler_lock);
    const struct handler handler = installed;
    pthread_mutex_unlock(&handler_lock);
    if (handler.call) handler.call(status, last_error, handler.user);
    return status;
}

const char *fpa_last_error(void)
{
    return last_error;
}

void fpa_set_error_handler(void (*handler)(fpa_status_t, const char *message, void *user), void *user)
{
    pthread_mutex_lock(&handler_lock);
    installed = (struct handler){handler, user};
    pthread_mutex_unlock(&handler_lock);
}
