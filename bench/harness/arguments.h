/* Options and their values. A bad one ends the program with status 2. */
#ifndef BENCH_ARGUMENTS_H
#define BENCH_ARGUMENTS_H

#include <stdbool.h>

enum { LIST_CAPACITY = 64 };

struct list {
    int length;
    int item[LIST_CAPACITY];
};

_Noreturn void refuse(const char *format, ...) __attribute__((format(printf, 1, 2)));

struct known_option {
    const char *name;
    bool has_value;
    int key;
};

/* The next option's key, or -1, as from getopt_long: `optarg` and `optind` are set. `known` ends with a null name. */
int next_option(int argc, char **argv, const struct known_option *known);

long read_number(const char *option, const char *text, long least, long most);
long read_size(const char *option, const char *text, long least, long most); /* also as 384K or 2^28 */
int read_bits(const char *text);

/* Splits the text, in place, at its commas. */
struct list read_list(char *text, int (*read_item)(const char *));

#endif
