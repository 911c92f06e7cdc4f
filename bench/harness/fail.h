/* A benchmark that cannot go on says why and ends with status 1. */
#ifndef BENCH_FAIL_H
#define BENCH_FAIL_H

#include <fpa.h>

_Noreturn void fail(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* For a public call, which has printed its own message, and for a driver's function, which has not. */
void require(fpa_status_t status);
void require_driver(fpa_status_t status);

/* Zeroed memory, never null. */
void *allocate(size_t count, size_t size) __attribute__((returns_nonnull));

#endif
