/* A file that one process alone replaces, again and again, and each time whole or not at all. */
#ifndef FPA_PROGRAMS_REPLACE_H
#define FPA_PROGRAMS_REPLACE_H

#include <stdio.h>

/* Takes the file until the program ends. Fails now, and not after hours, if it cannot be written or another process has
 * it. Symbolic links are followed, also to a file that does not exist yet. */
void claim_file(const char *path);

/* The new contents go to a stream beside it, and the second puts them in its place. */
FILE *begin_replacement(void);
void end_replacement(FILE *stream);

#endif
