/* Kernels step through two axes. Where a shape does not collapse to two, they read positions from a table. */
#ifndef FPA_GPU_JIT_POSITIONS_H
#define FPA_GPU_JIT_POSITIONS_H

#include "gpu/jit/work.h"

/* A table in scratch memory, with the offset of each element of a shape, which is not empty. */
const int64_t *fpi_offset_table(struct work *work, const struct shape *shape);

/* The operands' places for a launch on a range of the list's elements. Its rows are all the axes but the last. */
void fpi_place_operands(struct work *work, struct place *places, const struct op_list *list, struct index_range range);

#endif
