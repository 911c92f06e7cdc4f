/* The end of a public call: the last error, the handler, and the line on stderr. */
#ifndef FPA_API_REPORT_H
#define FPA_API_REPORT_H

#include "core/status.h"

/* Ends a public call. A failure becomes the last error, "call: cause", and goes to the handler. Returns `status`. */
FPI_SHARED fpa_status_t fpi_report(const char *call, fpa_status_t status);

/* The same for a call that passes a stale mark on, of which the default handler says nothing until the read-back. */
fpa_status_t fpi_report_passing_on(const char *call, fpa_status_t status);

/* Gives the status of `work`, whose public calls are steps of the function that has this macro. They report nothing,
 * and their stale marks bear its name. */
#define AS_STEPS(work) (fpi_begin_steps(__func__), fpi_end_steps(work))
FPI_SHARED void fpi_begin_steps(const char *call);
FPI_SHARED fpa_status_t fpi_end_steps(fpa_status_t status);

/* Whether nothing shows that the program looks at this thread's statuses: no handler, and no FPA_OPT_CHECKED. */
bool fpi_statuses_are_unchecked(void);

#endif
