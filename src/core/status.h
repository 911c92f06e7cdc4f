/* The one way to fail: the place that finds a fault states its cause, and the public call reports it. */
#ifndef FPA_CORE_STATUS_H
#define FPA_CORE_STATUS_H

#include <fpa.h>
#include <stdbool.h>

/* Exported for libfpa-mpi and the programs of the same version, and no part of the interface. */
#define FPI_SHARED FPA_API

/* No failure, and never reported: a kernel is still being compiled, and the call has changed nothing. */
#define FPI_NOT_READY ((fpa_status_t)15)

enum { FPI_MESSAGE_SIZE = 1024 };

/* Keeps the cause for this thread. The arguments may include fpi_cause(). */
FPI_SHARED void fpi_set_cause(const char *format, ...) __attribute__((format(printf, 1, 2)));

/* Sets this thread's cause, printf-style, and evaluates to `status`. */
#define FPI_FAIL(status, ...) (fpi_set_cause(__VA_ARGS__), (fpa_status_t)(status))

/* Returns from the calling function if a step fails. */
#define FPI_TRY(step)                                                                                                  \
    do {                                                                                                               \
        const fpa_status_t step_status = (step);                                                                       \
        if (step_status != FPA_OK) return step_status;                                                                 \
    } while (0)

/* This thread's last cause. */
FPI_SHARED const char *fpi_cause(void);

/* One lock guards all that threads share about refusals: the handler, stale marks and open recordings. A fork waits for
 * it. */
void fpi_lock_refusals(void);
void fpi_unlock_refusals(void);

#endif
