/* The elements that a GPU leaves to the host: the CPU back end computes them, on copies. */
#ifndef FPA_GPU_ELEMENTWISE_UNDECIDED_H
#define FPA_GPU_ELEMENTWISE_UNDECIDED_H

#include "gpu/jit/plan.h"
#include "gpu/jit/work.h"

/* Gives a launch of elementary functions its tables, and an empty list with room for that many elements. */
void fpi_prepare_functions(struct work *work, struct launch_header *header, const struct plan *plan, size_t count);

/* Waits for that launch, runs those passes of the elements that it listed, and empties the list. No operand is both
 * written and in memory. */
void fpi_finish_undecided(struct work *work, const struct launch_header *header, const struct op_list *list,
                          uint64_t first_pass, uint64_t end_pass);

/* A plain call, for all of a range. */
fpa_status_t fpi_run_on_host(const struct op_list *list, struct index_range range);

#endif
