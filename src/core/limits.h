/* What the system's limits leave to this process, in bytes. Each is SIZE_MAX if there is no limit. */
#ifndef FPA_CORE_LIMITS_H
#define FPA_CORE_LIMITS_H

#include <stddef.h>

/* By `ulimit -v` and `ulimit -d`. An allocation counts at once, and one too many is refused. */
size_t fpi_address_space_left(void);

/* Of the machine, and of every cgroup that holds the process. A page counts when it is first written, and one too many
 * gets a process killed. */
size_t fpi_resident_memory_left(void);

#endif
