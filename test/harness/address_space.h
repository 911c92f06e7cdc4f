/* A cap on the memory of the test's process. */
#ifndef FPA_TEST_ADDRESS_SPACE_H
#define FPA_TEST_ADDRESS_SPACE_H

#include <sys/resource.h>

/* Lets the address space grow by so many MiB, or with RLIM_INFINITY as far as it may. */
void leave_memory(rlim_t mebibytes);

#endif
