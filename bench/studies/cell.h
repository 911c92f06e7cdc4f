/* One figure of a table, and the three ways to get it. */
#ifndef BENCH_STUDIES_CELL_H
#define BENCH_STUDIES_CELL_H

#include "studies.h"

struct cell {
    const struct study *study;
    const struct entry *entry;
    int column; /* its heading */
    int bits;
    bool quick;   /* it has little data and short exponents */
    bool skipped; /* the method does not serve this column */
    void *kernel; /* unless it is the library's */
};

struct figure {
    double rate; /* operations a second */
    bool right;
};

/* A quick run has exponents of so many bits, and chains of so many passes. A timed run takes about so many seconds. */
enum { QUICK_EXPONENT_BITS = 24, QUICK_PASSES = 3 };
static const double cell_seconds = 0.03;

/* The most shared memory that a study's kernel takes. */
enum { MOST_SHARED_BYTES = 48 << 10 };

/* source.c: the kernel's text, from malloc. */
char *source_of(const struct cell *cell);

/* These name the first wrong result on stderr. For the first two the thread must have entered device 0. */
struct figure measure_kernel(const struct cell *cell);
struct figure measure_access(const struct cell *cell);
struct figure measure_library(const struct cell *cell);

/* Makes the library compile what measure_library needs. Threads may do so at once. */
void compile_library(const struct cell *cell);

#endif
