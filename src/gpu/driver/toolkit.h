/* Finds the CUDA toolkit's libraries at run time: under CUDA_HOME and CUDA_PATH, on the loader's path, and in the
 * toolkit of the build, in that order. Versions that the installed driver can run are preferred. */
#ifndef FPA_GPU_DRIVER_TOOLKIT_H
#define FPA_GPU_DRIVER_TOOLKIT_H

#include <stdbool.h>

enum { OLDEST_MAJOR = 12, NEWEST_MAJOR = 13 };

/* Opens each candidate for libNAME.so in turn, until `adopt` accepts one. Returns whether it did. */
bool fpi_open_toolkit_library(const char *name, bool (*adopt)(void *library));

#endif
