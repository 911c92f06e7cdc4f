/* Turns kernel text into shared objects with the host's C++ compiler, and loads them.
 *
 * FPA_EMULATOR_CXX names the compiler. If FPA_EMULATOR_KEEP is set, the temporary directories stay: they hold the
 * sources and the compiler's whole log, and a debugger or a sanitizer needs them to name a kernel's lines.
 */
#ifndef FPA_EMULATOR_COMPILER_H
#define FPA_EMULATOR_COMPILER_H

#include "gpu/driver/driver.h"

/* Fails, and says what to do, if there is no compiler. */
fpa_status_t fpi_host_compiler_find(void);
const char *fpi_host_compiler_version(void);

/* As in struct driver. A path without a slash is looked up in PATH. */
const char *fpi_host_compiler_path(void);
fpa_status_t fpi_host_compiler_open(const char *path);
void fpi_host_compiler_describe(int architecture, char *text, size_t size);
fpa_status_t fpi_host_compile(const char *source, int architecture, struct image *image);

/* Loads an image for good, and finds one symbol in it. */
fpa_status_t fpi_host_load(const struct image *image, const char *name, const void **symbol);

#endif
