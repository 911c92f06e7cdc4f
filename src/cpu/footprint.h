/* The working memory of operations on huge integers, and how many threads the host can afford for them. */
#ifndef FPA_CPU_FOOTPRINT_H
#define FPA_CPU_FOOTPRINT_H

#include "ir/op.h"

/* Lowers *workers until the host has room for each to run the list, with `own_bytes` besides what GMP takes.
 * It is FPA_ENOMEM if there is no room for one. */
fpa_status_t fpi_afford_workers(const struct op_list *list, size_t own_bytes, size_t *workers);

#endif
