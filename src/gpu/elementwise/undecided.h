/* The elements that a GPU leaves to the host: the CPU back end computes them, on copies. */
#ifndef FPA_GPU_ELEMENTWISE_UNDECIDED_H
#define FPA_GPU_ELEMENTWISE_UNDECIDED_H

#include "gpu/elementwise/stores.h"
#include "gpu/jit/plan.h"

/* Gives a launch of elementary functions its tables, and an empty list with room for that many elements. */
void fpi_prepare_functions(struct work *work, struct launch_header *header, const struct op_list *list,
                           const struct plan *plan, size_t count);

/* Waits for that launch, takes the elements that it listed through the passes from the snapshot's first to `end_pass`,
 * and empties the list. */
void fpi_finish_undecided(struct work *work, const struct launch_header *header, const struct op_list *list,
                          const struct snapshot *snapshot, uint64_t end_pass);

/* A plain call, for all of a range. */
fpa_status_t fpi_run_on_host(const struct op_list *list, struct index_range range);

#endif
