/* Checks indices, and turns them into positions, on the host. */
#include <stdlib.h>

#include "cpu/cpu.h"

fpa_status_t fpi_cpu_locate(const struct locating *locating)
{
    const struct fpa_array *index = &locating->index;
    const size_t limit = fpi_size(&locating->target);
    uint64_t *faults = locating->r.storage->values;
    int64_t *positions = fpi_count(&locating->r) > INDEX_FAULTS ? (int64_t *)faults + INDEX_FAULTS : NULL;

    /* For each element of the target: 0, or 1 more than the last element that names it. */
    size_t *owners = locating->repeats == REPEATS_ALLOWED ? NULL : calloc(limit + 1, sizeof *owners);
    if (!owners && locating->repeats != REPEATS_ALLOWED) return FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
    faults[INDEX_OUTSIDE] = faults[INDEX_CLASHES] = 0;
    for (size_t i = fpi_count(index); i-- > 0;) {
        const uint64_t value = ((const uint64_t *)index->storage->values)[2 * fpi_array_position(index, i)];
        if (value >= limit) {
            faults[INDEX_OUTSIDE] = ~i;
            continue;
        }
        if (owners && !owners[value]) owners[value] = i / locating->passes + 1;
        const bool loses = owners && owners[value] != i / locating->passes + 1;
        if (loses && locating->repeats == REPEATS_CLASH) faults[INDEX_CLASHES] = ~i;
        if (positions)
            positions[i] = loses ? -1 : locating->origin + fpi_offset(&locating->target, &locating->target, value);
    }
    free(owners);
    return FPA_OK;
}
