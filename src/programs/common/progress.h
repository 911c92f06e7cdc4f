/* Progress on stderr: lines that stay, and on a terminal one that counts through work that takes long enough. */
#ifndef FPA_PROGRAMS_PROGRESS_H
#define FPA_PROGRAMS_PROGRESS_H

#include <fpa.h>

/* A line that stays, after the seconds since the first such line. */
void log_progress(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* `share` runs from 0 to 1. It is cheap to call often. */
void show_progress(const char *label, double share);

/* Wipes the line. */
void end_progress(void);

/* Runs the loop in instalments, and waits for it. Each starts all elements again, so the loop must have no break. */
void run_with_progress(fpa_loop_srcptr loop, uint64_t passes, const char *label);

/* The same for a part of some work, from one share of it to another. The line stays. */
void run_part(fpa_loop_srcptr loop, uint64_t passes, const char *label, double from, double to);

#endif
