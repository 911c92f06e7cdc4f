#include "gpu/jit/positions.h"

#include "ir/transfer.h"

static void write_table(struct work *work, struct position_launch launch)
{
    const struct grid grid = {.file = "launch/positions.cuh",
                              .parameter = "position_launch",
                              .most_threads = POSITION_THREADS,
                              .resident = 1,
                              .blocks = divide_up(launch.count, POSITION_THREADS),
                              .threads = POSITION_THREADS,
                              .prepares = true};
    fpi_run_grid(work, grid, "write_positions", &launch);
}

const int64_t *fpi_offset_table(struct work *work, const struct shape *shape)
{
    int64_t *table = fpi_scratch(work, fpi_size(shape) * sizeof *table);
    write_table(work, (struct position_launch){*shape, 0, 0, fpi_size(shape), table});
    return table;
}

static bool needs_table(const struct op_list *list, const struct operand *operand)
{
    return fpi_breaks(&operand->array.shape, &list->shape) >> BATCH_AXIS != 0;
}

void fpi_place_operands(struct work *work, struct place *places, const struct op_list *list, struct index_range range)
{
    size_t tables = 0;
    for (int k = 0; k < list->operand_count; k++) {
        places[k] = fpi_operand_place(&list->operands[k]);
        tables += list->shape.rank > 2 && needs_table(list, &list->operands[k]);
    }
    const size_t count = range.end - range.first;
    int64_t *table = tables ? fpi_scratch(work, tables * count * sizeof *table) : NULL;
    for (int k = 0; table && k < list->operand_count; k++) {
        const struct fpa_array *x = &list->operands[k].array;
        if (!needs_table(list, &list->operands[k])) continue;
        /* A negative position is nowhere, so these count from the start of the storage. */
        write_table(work, (struct position_launch){x->shape, x->first, range.first, count, table});
        places[k] = fpi_place_after(places[k], -x->first, x->storage->value_size);
        /* NOLINTNEXTLINE(performance-no-int-to-ptr): kernels index it by element, and element 0 may lie before it */
        places[k].positions = (const int64_t *)((uintptr_t)table - range.first * sizeof *table);
        table += count;
    }
}
