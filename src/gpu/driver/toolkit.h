/* Finds the CUDA toolkit's libraries at run time. docs/guide/install.md lists the places, in their order. */
#ifndef FPA_GPU_DRIVER_TOOLKIT_H
#define FPA_GPU_DRIVER_TOOLKIT_H

#include <limits.h>
#include <stdbool.h>

enum { OLDEST_MAJOR = 12, NEWEST_MAJOR = 13 };

/* The newest major version of CUDA whose code the installed driver runs, or NEWEST_MAJOR if there is no driver. */
int fpi_newest_runnable_major(void);

/* Opens each copy of libNAME.so whose major version is at most `newest`, until `adopt` accepts one. Returns whether it
 * did. The others are closed again. */
bool fpi_open_toolkit_library(const char *name, int newest, bool (*adopt)(void *library));

/* The file that an open library came from, as an absolute path without links. */
bool fpi_locate_library(void *library, char path[PATH_MAX]);

#endif
