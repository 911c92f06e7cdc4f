/* The sizes and lists that options take. A bad one ends the program with status 2. */
#ifndef BENCH_ARGUMENTS_H
#define BENCH_ARGUMENTS_H

#include "programs/common/command_line.h"

enum { LIST_CAPACITY = 128 };

struct list {
    int length;
    int item[LIST_CAPACITY];
};

long read_size(const char *option, const char *text, long least, long most); /* also as 384K or 2^28 */
int read_bits(const char *text);

/* Splits the text, in place, at its commas. */
struct list read_list(char *text, int (*read_item)(const char *));

#endif
