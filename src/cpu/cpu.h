/* The CPU back end: MPFR on the stored limbs, with OpenMP. */
#ifndef FPA_CPU_CPU_H
#define FPA_CPU_CPU_H

#include "core/backend.h"

extern const struct backend fpi_cpu_backend;

fpa_status_t fpi_cpu_run(const struct op_list *list);

#endif
