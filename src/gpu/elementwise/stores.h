/* What a recorded loop stores as it goes, through views that slide or overlap. An element that falls back to the CPU
 * has stored wrong values there, so the CPU starts from a snapshot that was taken before the launch. */
#ifndef FPA_GPU_ELEMENTWISE_STORES_H
#define FPA_GPU_ELEMENTWISE_STORES_H

#include "gpu/jit/work.h"

/* Outer iterations first to end - 1. */
struct passes {
    uint64_t first, end;
};

/* The old values of a storage, from the first element that the launch may store to the last. */
struct region {
    const struct storage *storage;
    size_t first, end;
    struct place saved;
};

struct snapshot {
    struct passes passes; /* of the launch */
    int count;
    struct region *regions; /* the caller frees them */
};

/* The values are in the work's scratch memory. */
struct snapshot fpi_take_snapshot(struct work *work, const struct op_list *list, struct passes passes);

/* The snapshot's region of a storage, or null. */
const struct region *fpi_region_of(const struct snapshot *snapshot, const struct storage *storage);

/* Sets a byte of `marks` for each element of the storage that the list's element `index` may store in those passes. */
void fpi_mark_stores(uint8_t *marks, const struct storage *storage, const struct op_list *list, size_t index,
                     struct passes passes);

#endif
