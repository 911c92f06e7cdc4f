#include "core/log.h"

#include <omp.h>
#include <pthread.h>
#include <stdarg.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <zlib.h>

#include "core/backend.h"
#include "core/status.h"

/* The checksums of lines that have been printed. A line that another has displaced is printed again. */
enum { REMEMBERED = 4096 };
static _Atomic uint32_t printed[REMEMBERED];

static bool is_on;
static double start;
static _Atomic double totals[TOTALS];

static void read_setting(void)
{
    const char *text = getenv("FPA_LOG");
    is_on = text && *text && strcmp(text, "0") != 0;
    start = omp_get_wtime();
}

bool fpi_logs(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, read_setting);
    return is_on;
}

void fpi_log(const char *format, ...)
{
    if (!fpi_logs()) return;
    char text[2 * FPI_MESSAGE_SIZE];
    va_list arguments;
    va_start(arguments, format);
    (void)vsnprintf(text, sizeof text, format, arguments);
    va_end(arguments);
    const uint32_t sum = (uint32_t)crc32_z(0, (const Bytef *)text, strlen(text));
    if (atomic_exchange(&printed[sum % REMEMBERED], sum) != sum)
        (void)fprintf(stderr, "fpa: [%.3f s] %s\n", omp_get_wtime() - start, text);
}

void fpi_count_in_log(enum total total, double amount)
{
    if (!fpi_logs()) return;
    for (double seen = totals[total]; !atomic_compare_exchange_weak(&totals[total], &seen, seen + amount);) continue;
}

__attribute__((destructor)) static void log_totals(void)
{
    if (!is_on || !fpi_backend || fpi_backend->on_host || fpi_forked()) return;
    fpi_log("kernels: %.0f from the cache, %.0f compiled, %.0f still to compile; %.2f s of waiting for the compiler",
            totals[KERNELS_READ], totals[KERNELS_COMPILED], totals[KERNELS_COMPILING], totals[SECONDS_WAITED]);
    fpi_log("GPU: %.0f launches", totals[LAUNCHES]);
    fpi_log("CPU: %.0f calls in %.2f s while kernels compiled, which moved %.1f MB; %.0f elements for other reasons",
            totals[CALLS_STOOD_IN], totals[SECONDS_STOOD_IN], totals[BYTES_MOVED] / 1e6, totals[ELEMENTS_LEFT_OVER]);
}
