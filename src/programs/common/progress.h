/* The leader's progress on stderr: log lines, and on a terminal a percentage that is updated in place during long
 * work. */
#ifndef FPA_PROGRAMS_PROGRESS_H
#define FPA_PROGRAMS_PROGRESS_H

/* The seconds between updates of the percentage. */
static const double progress_interval = 0.2;

/* Prints a log line, after the seconds since the first one. */
void log_progress(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Updates the percentage. `share` runs from 0 to 1. It is cheap to call often. */
void show_progress(const char *label, double share);

/* Erases the percentage. */
void end_progress(void);

#endif
