/* Independent tasks on the library's host threads. Unlike an OpenMP region, it goes on with fewer threads if the system
 * refuses some. */
#ifndef FPA_PROGRAMS_TASKS_H
#define FPA_PROGRAMS_TASKS_H

#include <stddef.h>

/* Each thread takes the next index when it is free. Returns the number of threads. */
size_t run_tasks(size_t count, void (*task)(void *context, size_t index), void *context);

#endif
