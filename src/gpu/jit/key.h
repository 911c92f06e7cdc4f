/* A kernel's key is a text of all that decides its image: the compiler, the included files and the kernel's own text.
 */
#ifndef FPA_GPU_JIT_KEY_H
#define FPA_GPU_JIT_KEY_H

#include <stdint.h>

#include "gpu/driver/driver.h"

/* The caller frees it. */
fpa_status_t fpi_make_key(const struct driver *driver, int architecture, const char *source, char **key);

uint64_t fpi_key_digest(const char *key);

#endif
