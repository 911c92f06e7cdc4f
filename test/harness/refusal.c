#include "harness/refusal.h"

#include <ctype.h>
#include <string.h>

static struct report {
    int calls;
    fpa_status_t status;
    char message[2048];
} report;

static void keep_report(fpa_status_t status, const char *message, void *user)
{
    struct report *kept = user;
    kept->calls++;
    kept->status = status;
    (void)snprintf(kept->message, sizeof kept->message, "%s", message);
}

void begin_refusal(void)
{
    report = (struct report){0};
    fpa_set_error_handler(keep_report, &report);
}

static bool has_word(const char *text, const char *word, size_t length)
{
    for (const char *at = text + 1; *at; at++)
        if (!isalnum((unsigned char)at[-1]) && strncmp(at, word, length) == 0 && !isalnum((unsigned char)at[length]))
            return true;
    return false;
}

void end_refusal(fpa_status_t got, fpa_status_t status, const char *name, const char *words, const char *file, int line)
{
    fpa_set_error_handler(NULL, NULL);
    note_comparison();
    const char *message = report.message;
    if (got != status || report.calls != 1 || report.status != status)
        fail_at(file, line, "%s: expected status %d, got %d, and %d reports of status %d: %s", name, (int)status,
                (int)got, report.calls, (int)report.status, message);
    if (strcmp(message, fpa_last_error()) != 0 || strchr(message, '\n'))
        fail_at(file, line, "the handler got \"%s\", and the last error is \"%s\"", message, fpa_last_error());
    const size_t name_length = strcspn(name, "(");
    if (strncmp(message, name, name_length) != 0 || message[name_length] != ':')
        fail_at(file, line, "\"%s\" does not name the call %s", message, name);
    while (*words) {
        const size_t length = strcspn(words, " ");
        if (!has_word(message + name_length, words, length))
            fail_at(file, line, "\"%s\" does not name %.*s", message, (int)length, words);
        words += length + (words[length] == ' ');
    }
}
