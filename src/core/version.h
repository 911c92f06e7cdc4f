/* The version of the header that a library is built with, as text. */
#ifndef FPA_CORE_VERSION_H
#define FPA_CORE_VERSION_H

#include <fpa.h>

#define FPI_TEXT_OF(x) #x
#define FPI_VERSION_TEXT(major, minor, patch) FPI_TEXT_OF(major) "." FPI_TEXT_OF(minor) "." FPI_TEXT_OF(patch)
#define FPI_VERSION FPI_VERSION_TEXT(FPA_VERSION_MAJOR, FPA_VERSION_MINOR, FPA_VERSION_PATCH)

#endif
