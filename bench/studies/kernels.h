/* The studies' kernels and their memory, on device 0. */
#ifndef BENCH_STUDIES_KERNELS_H
#define BENCH_STUDIES_KERNELS_H

#include "gpu/driver.h"

struct card study_card(void);

/* Compiles and loads a source that defines one FPA_KERNEL. It may include the library's kernel files, and once each
 * those of this folder. Any thread may call it. */
void *load_study_kernel(const char *source, size_t shared_bytes);

/* For these the thread must have entered the device. The copies wait. */
uint32_t *allocate_words(size_t words);
uint32_t *upload_words(const uint32_t *host, size_t words);
void download_words(uint32_t *host, const uint32_t *device, size_t words);

#endif
