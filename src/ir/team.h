/* OpenMP regions inside a recording. Only the thread that began a recording adds to it, so the calls of the region's
 * other threads would run at once, and only once. They are refused, and the recording fails. */
#ifndef FPA_IR_TEAM_H
#define FPA_IR_TEAM_H

#include "ir/recording.h"

#define FPI_TEAM_CAUSE                                                                                                 \
    "an OpenMP region inside a recording makes calls on other threads than the one that records, and theirs cannot "   \
    "be recorded; make every call between fpa_loop_begin and fpa_loop_end on one thread"

/* The recording thread calls these as the recording opens and closes. From the second on, no other thread touches it.
 */
void fpi_watch_team(struct fpa_loop *loop);
void fpi_unwatch_team(struct fpa_loop *loop);

/* For a thread that is not recording: it is no member of a team that a recording thread has started. */
fpa_status_t fpi_check_team(void);

/* Has the recording that this thread's call was meant for, if any, hold a destination of that call, which was refused.
 */
void fpi_remember_refused(const struct fpa_array *x);

#endif
