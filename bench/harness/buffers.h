/* Words on the device and in pinned memory, for kernels that go straight to the driver. */
#ifndef BENCH_BUFFERS_H
#define BENCH_BUFFERS_H

#include <stddef.h>
#include <stdint.h>

/* Each is `word`, or a pattern that is no result. */
uint32_t *filled_device_words(size_t words, uint32_t word);
uint32_t *device_words(size_t words);
void free_device_words(const void *device);

uint32_t *pinned_words(size_t words);
void free_pinned_words(uint32_t *pinned);

/* Both wait until they are done. */
void copy_up(uint32_t *device, const uint32_t *pinned, size_t words);
void copy_down(uint32_t *pinned, const uint32_t *device, size_t words);

#endif
