#include "command_line.h"

#include <ctype.h>
#include <errno.h>
#include <inttypes.h>
#include <stdarg.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

/* A message may quote a user's text, which is truncated to fit. */
enum { EXIT_USAGE = 2, CAUSE_SIZE = 8192 };

static void (*refusal_handler)(int status, const char *message);

void refuse_through(void (*quit)(int status, const char *message))
{
    refusal_handler = quit;
}

void refuse(const char *format, ...)
{
    const char *program = program_invocation_short_name;
    char cause[CAUSE_SIZE], message[2 * CAUSE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    vsnprintf(cause, sizeof cause, format, arguments);
    va_end(arguments);
    snprintf(message, sizeof message, "%s: %s\nTry '%s --help'.", program, cause, program);
    if (refusal_handler)
        refusal_handler(EXIT_USAGE, message);
    else
        fprintf(stderr, "%s\n", message);
    exit(EXIT_USAGE);
}

int next_option(int argc, char **argv, const struct option *known)
{
    /* The leading '-' keeps the words in order, so this is the one that getopt_long reads. An optind of 0 restarts it.
     */
    const char *word = argv[optind ? optind : 1];
    int found = -1;
    const int key = getopt_long(argc, argv, "-:h", known, &found);
    if (!word) return -1;

    const size_t length = strcspn(word, "=");
    if (key == ':') refuse("%s needs a value", word);
    if (key == '?' && optopt && word[1] == '-') refuse("%.*s takes no value", (int)length, word);
    if (key == '?' || key == -1 || (found >= 0 && length != strlen("--") + strlen(known[found].name)))
        refuse("there is no option '%s'", word);
    return key;
}

uint64_t read_number(const char *option, const char *text, uint64_t least, uint64_t most)
{
    char *end = NULL;
    errno = 0;
    const uint64_t number = strtoumax(text, &end, 10);
    if (!isdigit((unsigned char)*text) || *end || errno || number < least || number > most)
        refuse("%s: '%s' is not a whole number from %" PRIu64 " to %" PRIu64, option, text, least, most);
    return number;
}
