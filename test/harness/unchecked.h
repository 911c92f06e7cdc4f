/* Tests of a program that checks no status, and so keeps the default error handler. */
#ifndef FPA_TEST_UNCHECKED_H
#define FPA_TEST_UNCHECKED_H

#include "harness/small_arrays.h"

/* The call returns that status, and leaves the handler alone. */
#define RETURNS(call, status) expect_status((use_default_range(), call), status, #call, __FILE__, __LINE__)
void expect_status(fpa_status_t got, fpa_status_t status, const char *call, const char *file, int line);

/* A read-back of x fails, gives NaN for each element, and has `words` in its message. */
#define EXPECT_STALE(x, words) expect_stale(x, words, __FILE__, __LINE__)
void expect_stale(fpa_srcptr x, const char *words, const char *file, int line);

/* A read-back of x succeeds, and gives these values. */
#define EXPECT_FRESH(x, ...) expect_fresh(x, DOUBLES(__VA_ARGS__), __FILE__, __LINE__)
void expect_fresh(fpa_srcptr x, const double *expected, size_t count, const char *file, int line);

/* x is stale, and has these values after fpa_clear_stale. */
#define EXPECT_KEPT(x, words, ...) (EXPECT_STALE(x, words), CALL(fpa_clear_stale(x)), EXPECT_FRESH(x, __VA_ARGS__))

#endif
