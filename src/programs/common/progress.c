#include "progress.h"

#include <math.h>
#include <omp.h>
#include <stdarg.h>
#include <unistd.h>

#include "fail.h"

static const double interval = 0.2; /* seconds */
static double next_time;            /* 0 between tasks */
static int columns_used;

void log_progress(const char *format, ...)
{
    static double start;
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
    if (next_time == 0) next_time = now + interval;
    if (now < next_time) return;
    next_time = now + interval;
    if (isatty(STDERR_FILENO)) columns_used = fprintf(stderr, "\r%s: %5.1f%%", label, 100 * fmin(share, 1));
}

void end_progress(void)
{
    if (columns_used > 0) fprintf(stderr, "\r%*s\r", columns_used, "");
    columns_used = 0;
    next_time = 0;
}

void run_part(fpa_loop_srcptr loop, uint64_t passes, const char *label, double from, double to)
{
    uint64_t instalment = 8;
    for (uint64_t done = 0; done < passes;) {
        show_progress(label, from + (to - from) * (double)done / (double)passes);
        if (instalment > passes - done) instalment = passes - done;
        const double start = omp_get_wtime();
        require(fpa_loop_run(loop, instalment));
        require(fpa_sync());
        done += instalment;
        /* The next one should take an interval. A short time is a poor guide, so the growth has a limit. */
        instalment = (uint64_t)fmax(8, (double)instalment * fmin(64, interval / (omp_get_wtime() - start)));
    }
}

void run_with_progress(fpa_loop_srcptr loop, uint64_t passes, const char *label)
{
    run_part(loop, passes, label, 0, 1);
    end_progress();
}
