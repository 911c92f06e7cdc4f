/* The back end of FPA_BACKEND=auto on a machine with a GPU. It is the GPU back end, but the CPU *stands in* for a call
 * whose kernel is still compiling. See docs/internals/first-run.md. */
#ifndef FPA_HYBRID_HYBRID_H
#define FPA_HYBRID_HYBRID_H

#include "core/backend.h"

extern const struct backend fpi_hybrid_backend;

#endif
