/* The CPU back end's results beside another's. A process has one back end, so they come from a child, through files. */
#ifndef FPA_TEST_CPU_CHILD_H
#define FPA_TEST_CPU_CHILD_H

#include <stdbool.h>
#include <stdio.h>

/* Gives each job that is ours a file in `expected`, and has `predict` fill it on the CPU back end. It ends the program
 * if that fails. For add_tests only. */
void predict_on_cpu(FILE **expected, size_t jobs, bool (*is_ours)(size_t job), void (*predict)(size_t job, FILE *f));

/* Reads both files from their start. Returns null if they are alike and not empty, and otherwise the first lines that
 * differ, in text from malloc. */
char *first_difference(FILE *expected, FILE *got);

#endif
