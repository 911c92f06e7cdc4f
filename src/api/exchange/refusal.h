/* For a call of libfpa-mpi that has more destinations than the one that fpi_report_write takes. */
#ifndef FPA_API_EXCHANGE_REFUSAL_H
#define FPA_API_EXCHANGE_REFUSAL_H

#include "core/status.h"

/* After a failure, marks r stale as fpi_report_write would, and reports nothing. r may be null or empty. */
FPI_SHARED void fpi_mark_refused(const char *call, fpa_status_t status, fpa_srcptr r);

#endif
