/* A program's output file, which is replaced atomically. The temporary file and the lock are hidden files in its
 * directory, whose names start with ".fpa-". No other name is ever removed. */
#ifndef FPA_PROGRAMS_OUTPUT_H
#define FPA_PROGRAMS_OUTPUT_H

#include <limits.h>
#include <stdbool.h>
#include <stdio.h>

struct output {
    const char *name;      /* as the user gave it */
    char target[PATH_MAX]; /* where its symbolic links lead, also if nothing is there yet */
    bool is_stream;        /* a pipe or a device, which is written and not replaced */
};

/* Fails now, and not after hours, if the file cannot be written. */
void output_init(struct output *output, const char *name);

bool is_same_output(const struct output *a, const struct output *b);

/* Locks the file until the program ends, and removes the temporary files of killed runs. Fails if another process holds
 * the lock. A program locks at most one file. */
void lock_output(const struct output *output);

/* Opens a stream for the new contents. One replacement is under way at a time. */
FILE *begin_replacement(const struct output *output);

/* Closes that stream, and puts its contents in the file's place. */
void end_replacement(const struct output *output, FILE *stream);

#endif
