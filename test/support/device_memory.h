/* Buffers for the calls that take device pointers. On the CPU back end they are host memory. */
#ifndef FPA_TEST_DEVICE_MEMORY_H
#define FPA_TEST_DEVICE_MEMORY_H

#include <stddef.h>

/* A new buffer on device 0. */
void *copy_to_device(const void *host, size_t bytes);

/* Copies it back in the order of this thread's stream, and frees it. */
void move_to_host(void *host, void *device, size_t bytes);

#endif
