/* A command that cannot go on says why and ends with status 1. */
#ifndef FPA_PROGRAMS_FAIL_H
#define FPA_PROGRAMS_FAIL_H

#include <stdlib.h>

#include <fpa.h>

/* Each program defines it. It starts every message. */
extern const char program_name[];

#define fail(...) quit(EXIT_FAILURE, __VA_ARGS__)

/* The same with any status. */
_Noreturn void quit(int status, const char *format, ...) __attribute__((format(printf, 2, 3)));

/* Fails with the library's message. Recorded calls need no check, since a refused one fails fpa_loop_end. */
void require(fpa_status_t status);

/* Fails unless all of stdout has been written. */
void require_output(void);

/* These end the program rather than return null. `allocate` zeroes the memory. */
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));
void *reallocate(void *memory, size_t count, size_t size) __attribute__((returns_nonnull));

#endif
