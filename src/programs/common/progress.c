#include "progress.h"

#include <math.h>
#include <omp.h>
#include <stdarg.h>
#include <unistd.h>

#include "team.h"

static double next_time; /* 0 between tasks */
static int columns_used;

void log_progress(const char *format, ...)
{
    static double start;
    if (!is_leader()) return;
    const double now = omp_get_wtime();
    if (start == 0) start = now;
    end_progress();
    va_list arguments;
    va_start(arguments, format);
    fprintf(stderr, "%8.2f s  ", now - start);
    vfprintf(stderr, format, arguments);
    fputc('\n', stderr);
    va_end(arguments);
}

void show_progress(const char *label, double share)
{
    const double now = omp_get_wtime();
    if (next_time == 0) next_time = now + progress_interval;
    if (now < next_time) return;
    next_time = now + progress_interval;
    if (is_leader() && isatty(STDERR_FILENO))
        columns_used = fprintf(stderr, "\r%s: %5.1f%%", label, 100 * fmin(share, 1));
}

void end_progress(void)
{
    if (columns_used > 0) fprintf(stderr, "\r%*s\r", columns_used, "");
    columns_used = 0;
    next_time = 0;
}
