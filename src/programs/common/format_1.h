/* The numbers in checkpoints of format 1, which are only read. Later formats hold the library's saved arrays. */
#ifndef FPA_PROGRAMS_FORMAT_1_H
#define FPA_PROGRAMS_FORMAT_1_H

#include <stdbool.h>

#include <fpa.h>

/* Whether an array that starts with this byte is of format 1. */
bool starts_format_1(char byte);

/* Reads as many numbers as x has, at its precision. Returns false if the stream does not hold them. */
bool read_format_1(fpa_ptr x, FILE *stream);

#endif
