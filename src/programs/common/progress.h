/* The leader's progress on stderr: lines that stay, and on a terminal one that counts through work that takes long
 * enough. */
#ifndef FPA_PROGRAMS_PROGRESS_H
#define FPA_PROGRAMS_PROGRESS_H

/* The seconds between changes of the line that counts. */
static const double progress_interval = 0.2;

/* A line that stays, after the seconds since the first such line. */
void log_progress(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* `share` runs from 0 to 1. It is cheap to call often. */
void show_progress(const char *label, double share);

/* Wipes the line. */
void end_progress(void);

#endif
