/* FPA_LOG=1: lines on stderr that show where a program loses time, and totals at its exit. */
#ifndef FPA_CORE_LOG_H
#define FPA_CORE_LOG_H

#include <stdbool.h>

bool fpi_logs(void);

/* Prints a line, unless this process has printed the same. */
void fpi_log(const char *format, ...) __attribute__((format(printf, 1, 2)));

enum total {
    KERNELS_READ,
    KERNELS_COMPILED,
    KERNELS_COMPILING,
    SECONDS_WAITED, /* for compiles */
    LAUNCHES,
    CALLS_STOOD_IN, /* by the CPU, while their kernels were not ready */
    SECONDS_STOOD_IN,
    BYTES_MOVED,        /* for those calls */
    ELEMENTS_LEFT_OVER, /* to the CPU for any other reason */
    TOTALS
};

void fpi_count_in_log(enum total total, double amount);

#endif
