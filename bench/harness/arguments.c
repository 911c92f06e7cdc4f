#include "harness/arguments.h"

#include <stdbool.h>
#include <stdlib.h>
#include <string.h>

#include <fpa.h>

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
