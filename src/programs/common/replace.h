/* A file that is replaced whole or not at all. Its new contents go to a hidden file in its directory, whose name starts
 * with ".fpa-", and no name without that start is ever removed. */
#ifndef FPA_PROGRAMS_REPLACE_H
#define FPA_PROGRAMS_REPLACE_H

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>

struct output {
    const char *name;      /* as the user gave it */
    char target[PATH_MAX]; /* where its symbolic links lead, also if nothing is there yet */
    char stem[PATH_MAX];   /* of the names of the hidden files */
    bool is_stream;        /* a pipe or a device, which is written and not replaced */
};

/* Fails now, and not after hours, if the file cannot be written. */
void output_init(struct output *output, const char *name);

bool is_same_output(const struct output *a, const struct output *b);

/* Takes the file until the program ends, and clears away what killed runs have left. Fails if another process has it.
 * A program locks at most one file. */
void lock_output(const struct output *output);

/* Opens a stream for the new contents, and puts them in the file's place. One replacement is under way at a time. */
FILE *begin_replacement(const struct output *output);
void end_replacement(const struct output *output, FILE *stream);

#endif
