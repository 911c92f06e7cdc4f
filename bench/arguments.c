#include "arguments.h"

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
