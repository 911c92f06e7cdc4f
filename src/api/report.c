#include "api/report.h"

#include <string.h>
#include <zlib.h>

#include "core/thread.h"
#include "ir/recording.h"

static struct handler {
    void (*call)(fpa_status_t, const char *, void *);
    void *user;
} installed;
static atomic_bool is_installed;

static _Thread_local char last_error[FPI_MESSAGE_SIZE + 64];

bool fpi_statuses_are_unchecked(void)
{
    return !is_installed && !fpi_thread.checked;
}

/* Whether the default handler is to print a message, since a loop that checks nothing may be refused a million times.
 * Each call and status has a tally, and gets a line for each of its first few different messages. After those it gets
 * one for the 100th, the 1000th and so on. The lock is held. */
static bool is_news(const char *call, fpa_status_t status, const char *message)
{
    enum { TALLIES = 256, FIRST_LINES = 5 };
    static struct tally {
        const char *call;
        fpa_status_t status;
        unsigned long printed[FIRST_LINES]; /* checksums */
        uint64_t count, next_line;
    } tallies[TALLIES];
    struct tally *tally = tallies;
    while (tally < &tallies[TALLIES - 1] && tally->call && (tally->call != call || tally->status != status)) tally++;
    if (!tally->call) *tally = (struct tally){call, status, .next_line = 100};

    const unsigned long checksum = crc32_z(0, (const Bytef *)message, strlen(message));
    for (uint64_t i = 0; i < tally->count && i < FIRST_LINES; i++)
        if (tally->printed[i] == checksum) return false;
    if (tally->count < FIRST_LINES) tally->printed[tally->count] = checksum;
    if (++tally->count != tally->next_line) return tally->count <= FIRST_LINES;
    tally->next_line *= 10;
    return true;
}

static fpa_status_t report(const char *call, fpa_status_t status, bool prints)
{
    if (fpi_thread.outer_call) return status;
    if (fpi_thread.recording) fpi_end_recorded_call(call, status);
    if (status == FPA_OK) return status;
    (void)snprintf(last_error, sizeof last_error, "%s: %s", call, fpi_cause());
    if (fpi_thread.checked) return status;

    fpi_lock_refusals();
    const struct handler handler = installed;
    prints = prints && !is_installed && is_news(call, status, last_error);
    fpi_unlock_refusals();
    if (prints) (void)fprintf(stderr, "%s\n", last_error);
    if (handler.call) handler.call(status, last_error, handler.user);
    return status;
}

fpa_status_t fpi_report(const char *call, fpa_status_t status)
{
    return report(call, status, true);
}

fpa_status_t fpi_report_passing_on(const char *call, fpa_status_t status)
{
    return report(call, status, status != FPA_ESTALE);
}

void fpi_begin_steps(const char *call)
{
    fpi_thread.outer_call = call;
}

fpa_status_t fpi_end_steps(fpa_status_t status)
{
    fpi_thread.outer_call = NULL;
    return status;
}

const char *fpa_last_error(void)
{
    return last_error;
}

void fpa_set_error_handler(void (*handler)(fpa_status_t, const char *message, void *user), void *user)
{
    fpi_lock_refusals();
    installed = (struct handler){handler, user};
    is_installed = true;
    fpi_unlock_refusals();
}
