/* The choice of the process's back end, and of a thread's device. */
#ifndef FPA_API_START_H
#define FPA_API_START_H

#include "core/backend.h"

/* Chooses the back end if that is still to do, or says why there is none. */
fpa_status_t fpi_start(void);

/* Whether FPA_BACKEND names it. Tests can have a named one treated as if `auto` had chosen it. */
bool fpi_backend_is_named(void);
void fpi_treat_backend_as_named(bool named);

/* For a program that checks, times or compiles kernels: a GPU that `auto` chooses then counts as named, so the CPU
 * never stands in. It must come before any call that computes, and does not start the library. */
FPI_SHARED void fpi_require_kernels(void);

/* Why this back end, or why none. */
const char *fpi_backend_reason(void);

/* Moves this thread to a device and a stream of it, with its flags and after its work. */
fpa_status_t fpi_switch_to(int device, void *stream);

#endif
