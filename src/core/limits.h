/* What the system's limits leave to this process, in bytes. Each is SIZE_MAX if there is no limit. */
#ifndef FPA_CORE_LIMITS_H
#define FPA_CORE_LIMITS_H

#include <stddef.h>

/* Under `ulimit -v` and `ulimit -d`. An allocation counts at once, and fails if it is over the limit. */
size_t fpi_address_space_left(void);

/* In the machine's memory and swap, and under every cgroup that holds the process. A page counts when it is first
 * written, and going over the limit gets a process killed. */
size_t fpi_resident_memory_left(void);

#endif
