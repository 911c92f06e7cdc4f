/* A fuzz target takes any bytes, and aborts if the library breaks a promise on them. */
#ifndef FPA_TEST_TARGET_H
#define FPA_TEST_TARGET_H

#include <stdlib.h>

#include <mpa.h>

int LLVMFuzzerTestOneInput(const uint8_t *bytes, size_t size);

#define PROMISE(condition) ((condition) ? (void)0 : broken(#condition))

static inline _Noreturn void broken(const char *promise)
{
    (void)fprintf(stderr, "not true: %s\nlast error: %s\n", promise, fpa_last_error());
    abort();
}

#endif
