/* Plain calls on floats that have been *put off*. A long call whose kernel is missing returns at once, and so do those
 * that follow on its arrays, so that the program goes on and orders all their kernels. They run, in order, when
 * anything else needs one of their arrays, or when their thread waits. One thread at a time may have a backlog. */
#ifndef FPA_HYBRID_BACKLOG_H
#define FPA_HYBRID_BACKLOG_H

#include "hybrid/copies.h"
#include "ir/op.h"

/* Adds a plain call of this thread's. Returns false if it is not of that kind, or there is no room. */
bool fpi_put_off(const struct op_list *list);

/* Whether a call on these storages must come after the backlog. */
bool fpi_follows_backlog(struct uses uses);

/* Runs the backlog, whoever's it is. If a call fails, its results and those of the later ones become stale. */
fpa_status_t fpi_run_backlog(void);

bool fpi_is_running_backlog(void); /* on this thread */

/* Runs it if it is this thread's. The thread then has the flags and the count of all the calls that it has put off. */
fpa_status_t fpi_catch_up(void);

#endif
