#include "harness/arguments.h"

#include <errno.h>
#include <getopt.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include <fpa.h>

void refuse(const char *format, ...)
{
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%s: ", program_invocation_short_name);
    vfprintf(stderr, format, arguments);
    fprintf(stderr, "\nTry '%s --help'.\n", program_invocation_short_name);
    va_end(arguments);
    exit(2);
}

int next_option(int argc, char **argv, const struct known_option *known)
{
    struct option options[LIST_CAPACITY + 1] = {0};
    for (int i = 0; i < LIST_CAPACITY && known[i].name; i++)
        options[i] =
            (struct option){known[i].name, known[i].has_value ? required_argument : no_argument, NULL, known[i].key};
    const int key = getopt_long(argc, argv, ":h", options, NULL);
    if (key == ':') refuse("%s needs a value", argv[optind - 1]);
    if (key == '?') refuse("there is no option '%s'", argv[optind - 1]);
    return key;
}

long read_number(const char *option, const char *text, long least, long most)
{
    char *end = NULL;
    errno = 0;
    const long number = strtol(text, &end, 10);
    if (errno || end == text || *end || number < least || number > most)
        refuse("%s: '%s' is not a whole number from %ld to %ld", option, text, least, most);
    return number;
}

long read_size(const char *option, const char *text, long least, long most)
{
    const bool power = strncmp(text, "2^", 2) == 0;
    const char *digits = power ? text + 2 : text;
    char *end = NULL;
    long size = strtol(digits, &end, 10);
    const bool kibi = !power && *end == 'K';
    if (power) size = size >= 0 && size < 63 ? 1L << size : -1;
    if (kibi) size = size >= 0 && size <= most / 1024 ? size * 1024 : -1;
    if (end == digits || end[kibi] || size < least || size > most)
        refuse("%s: '%s' is not a size from %ld to %ld", option, text, least, most);
    return size;
}

int read_bits(const char *text)
{
    return (int)read_number("--bits", text, FPA_PREC_MIN, FPA_PREC_MAX);
}

struct list read_list(char *text, int (*read_item)(const char *))
{
    struct list list = {0};
    while (text) {
        if (list.length == LIST_CAPACITY) refuse("a list has at most %d items", LIST_CAPACITY);
        list.item[list.length++] = read_item(strsep(&text, ","));
    }
    return list;
}
