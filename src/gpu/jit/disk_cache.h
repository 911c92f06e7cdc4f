/* Compiled kernels, kept between processes. Any failure of the cache is a miss, and never an error. */
#ifndef FPA_GPU_JIT_DISK_CACHE_H
#define FPA_GPU_JIT_DISK_CACHE_H

#include "gpu/driver/driver.h"

/* `key` is a text of everything that determines the image. fpi_cache_read returns whether it hit, and then the caller
 * frees image->bytes. */
bool fpi_cache_read(const char *key, struct image *image);
void fpi_cache_write(const char *key, const struct image *image);

/* Waits a while for any other process that has reserved this key, and then keeps it until this process ends. */
void fpi_cache_reserve(const char *key);

bool fpi_cache_is_writable(void);

/* One line: the directory, its kernels, their size and the limit; or why there is no cache. */
void fpi_cache_describe(char *text, size_t size);

#endif
