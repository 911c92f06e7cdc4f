/* The CPU back end's results beside another's. A process has one back end, so they come from a child, through files. */
#ifndef FPA_TEST_CPU_CHILD_H
#define FPA_TEST_CPU_CHILD_H

#include <stdbool.h>
#include <stdio.h>

/* Returns whether the work ended well. For add_tests only. */
bool run_on_cpu(void (*work)(void));

/* Reads both files from their start. Returns null if they are alike and not empty, and otherwise the first lines that
 * differ, in text from malloc. */
char *first_difference(FILE *expected, FILE *got);

#endif
