/* The limit of the operations that memory bounds. */
#ifndef BENCH_BANDWIDTH_H
#define BENCH_BANDWIDTH_H

#include <stddef.h>

/* The bytes a second that c = a + b moves, on the back end in use, for arrays of `bytes` each: a multiple of 16 KiB.
 * It is also printed and recorded. */
double report_bandwidth(size_t bytes);

#endif
