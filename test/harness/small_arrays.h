/* Arrays of numbers that a double holds, for tests of which element goes where. */
#ifndef FPA_TEST_SMALL_ARRAYS_H
#define FPA_TEST_SMALL_ARRAYS_H

#include "harness/suite.h"

/* One precision for all, so that these tests share their kernels. */
enum { SMALL_PREC = 100 };

/* Each element is `start` plus its row-major position. */
void init_counting(fpa_ptr r, size_t rows, size_t cols, double start);
void init_doubles(fpa_ptr r, const double *values, size_t count);

/* These read the stored bits, so they run no kernel and raise no flag. NAN stands for NaN. */
void expect_doubles(fpa_srcptr x, const double *expected, size_t count, const char *file, int line);
void expect_counting(fpa_srcptr x, double start, const char *file, int line);
void expect_ternaries(fpa_srcptr x, const double *expected, size_t count, const char *file, int line);

#define DOUBLES(...) (const double[]){__VA_ARGS__}, sizeof((const double[]){__VA_ARGS__}) / sizeof(double)
#define INIT_ARRAY(r, ...) init_doubles(r, DOUBLES(__VA_ARGS__))
#define EXPECT_ARRAY(x, ...) expect_doubles(x, DOUBLES(__VA_ARGS__), __FILE__, __LINE__)
#define EXPECT_COUNTING(x, start) expect_counting(x, start, __FILE__, __LINE__)
#define EXPECT_TERNARIES(x, ...) expect_ternaries(x, DOUBLES(__VA_ARGS__), __FILE__, __LINE__)

void clear_arrays(const fpa_ptr *arrays);
#define CLEAR(...) clear_arrays((const fpa_ptr[]){__VA_ARGS__, NULL})

#endif
