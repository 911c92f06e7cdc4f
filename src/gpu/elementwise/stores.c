#include "gpu/elementwise/stores.h"

#include <stdlib.h>

#include "core/thread.h"
#include "ir/overlap.h"

typedef void (*store_visit)(void *context, const struct storage *storage, const struct reach *reach);

/* Visits each result that goes to memory, with what it reaches if nothing breaks. */
static void visit_stores(const struct op_list *list, struct passes passes, store_visit visit, void *context)
{
    uint64_t counts[LEVELS] = {passes.end - passes.first};
    int level = 0;
    for (const struct op *op = list->ops; op < list->ops + list->op_count; op++) {
        if (op->code == OP_REPEAT) counts[++level] = op->count;
        level -= op->code == OP_END;
        for (int k = 0; k < fpi_operations[op->code].results; k++) {
            const struct operand *result = &list->operands[op->operands[k]];
            if (!result->in_memory) continue;
            struct reach reach = fpi_reach(&result->array, &list->shape);
            reach.first += (ptrdiff_t)passes.first * result->slides[0];
            for (int i = 0; i <= level; i++)
                if (result->slides[i] != 0) fpi_add_axis(&reach.passes, counts[i], result->slides[i]);
            visit(context, result->array.storage, &reach);
        }
    }
}

const struct region *fpi_region_of(const struct snapshot *snapshot, const struct storage *storage)
{
    for (int i = 0; i < snapshot->count; i++)
        if (snapshot->regions[i].storage == storage) return &snapshot->regions[i];
    return NULL;
}

static void widen_region(void *context, const struct storage *storage, const struct reach *reach)
{
    struct snapshot *snapshot = context;
    const struct bounds bounds = fpi_bounds(reach);
    struct region *region = (struct region *)fpi_region_of(snapshot, storage);
    if (!region) {
        region = &snapshot->regions[snapshot->count++];
        *region = (struct region){storage, .first = SIZE_MAX};
    }
    region->first = least(region->first, (size_t)bounds.lowest);
    region->end = most(region->end, (size_t)bounds.highest + 1);
}

/* Copies a plane of a region to *room, which it moves on, and returns the copy. */
static void *save_plane(struct work *work, const struct region *region, const void *plane, size_t each, char **room)
{
    if (!plane) return NULL;
    const size_t bytes = (region->end - region->first) * each;
    void *copy = *room;
    *room += divide_up(bytes, QUAD_BYTES) * QUAD_BYTES;
    STEP(work, fpi_driver->copy_on_device(copy, (const char *)plane + region->first * each, bytes, fpi_thread.stream));
    return copy;
}

struct snapshot fpi_take_snapshot(struct work *work, const struct op_list *list, struct passes passes)
{
    struct snapshot snapshot = {passes, 0, calloc((size_t)list->operand_count, sizeof *snapshot.regions)};
    if (!snapshot.regions) STEP(work, FPI_FAIL(FPA_ENOMEM, "the host is out of memory"));
    if (work->status != FPA_OK) return snapshot;
    visit_stores(list, passes, widen_region, &snapshot);

    size_t bytes = 0;
    for (const struct region *region = snapshot.regions; region < snapshot.regions + snapshot.count; region++)
        bytes += (region->end - region->first) * (region->storage->value_size + sizeof(uint32_t) + sizeof(int8_t)) +
                 3 * (size_t)QUAD_BYTES;
    char *room = bytes ? fpi_scratch(work, bytes) : NULL;
    for (struct region *region = snapshot.regions; room && region < snapshot.regions + snapshot.count; region++) {
        const struct storage *storage = region->storage;
        region->saved.values = save_plane(work, region, storage->values, storage->value_size, &room);
        region->saved.headers = save_plane(work, region, storage->headers, sizeof(uint32_t), &room);
        region->saved.ternary = save_plane(work, region, storage->ternary, sizeof(int8_t), &room);
    }
    return snapshot;
}

struct marking {
    uint8_t *marks;
    const struct storage *storage;
    size_t index;
};

static void mark_reach(void *context, const struct storage *storage, const struct reach *reach)
{
    const struct marking *m = context;
    if (storage != m->storage) return;
    uint8_t *own = m->marks + reach->first + fpi_offset(&reach->elements, &reach->elements, m->index);
    for (size_t i = 0, count = fpi_size(&reach->passes); i < count; i++)
        own[fpi_offset(&reach->passes, &reach->passes, i)] = 1;
}

void fpi_mark_stores(uint8_t *marks, const struct storage *storage, const struct op_list *list, size_t index,
                     struct passes passes)
{
    visit_stores(list, passes, mark_reach, &(struct marking){marks, storage, index});
}
