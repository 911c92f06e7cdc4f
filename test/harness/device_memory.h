/* Buffers for the calls that take device pointers. On the CPU back end they are host memory. */
#ifndef FPA_TEST_DEVICE_MEMORY_H
#define FPA_TEST_DEVICE_MEMORY_H

#include <stddef.h>

/* New buffers, on device 0. */
double *new_device_doubles(size_t count);
void *copy_to_device(const void *host, size_t bytes);

/* Copies it back in the order of this thread's stream, and frees it. */
void move_to_host(void *host, void *device, size_t bytes);

/* Frees it in the order of this thread's stream. */
void free_on_device(void *device);

#endif
