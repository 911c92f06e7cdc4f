#include "gpu/elementwise/undecided.h"

#include <stdlib.h>

#include "core/log.h"
#include "core/thread.h"
#include "cpu/cpu.h"
#include "gpu/elementwise/function_tables.h"
#include "ir/transfer.h"

/* The host takes this many elements at a time. */
enum { CHUNK = 1 << 14 };

struct chunk {
    struct work *work;
    const struct op_list *list;
    const struct snapshot *snapshot;
    struct selection selection;
    struct operand *operands;

    /* Only the chunk's elements of an operand come to the host, unless it is in memory. The first such operand of a
     * storage then has all of it, for the others too. */
    struct storage *copies;

    uint64_t indices[CHUNK];
    int64_t positions[CHUNK], in_order[CHUNK];
};

static void *host_memory(struct work *work, size_t count, size_t size)
{
    void *memory = calloc(count ? count : 1, size);
    if (!memory) STEP(work, FPI_FAIL(FPA_ENOMEM, "the host is out of memory"));
    return memory;
}

/* Planes like a storage's, for that many elements, from `memory` on. Returns their words. */
static size_t lay_out(struct place *place, void *memory, const struct storage *like, size_t count)
{
    uint32_t *start = memory;
    const size_t headers = count * like->value_size / sizeof *start;
    const size_t ternary = headers + (like->headers ? count : 0);
    *place = (struct place){.values = start,
                            .headers = start && like->headers ? start + headers : NULL,
                            .ternary = start && like->ternary ? (int8_t *)(start + ternary) : NULL};
    return ternary + divide_up(count, sizeof *start);
}

static const struct grid move_grid = {"launch/move.cuh", "move_launch", MOVE_THREADS, 1, .threads = MOVE_THREADS};

/* Between the first `count` of the chunk's positions from `start` and the planes `packed`, by way of the device's. */
static void move_listed(struct chunk *c, struct place start, const struct storage *storage, size_t count, void *packed,
                        bool scatters)
{
    struct work *work = c->work;
    const int held = work->held;
    struct move_launch launch = {start, .count = count, .words = storage->value_size / sizeof(uint32_t),
                                 .scatters = scatters};
    const size_t words = lay_out(&launch.packed, NULL, storage, count);
    int64_t *positions = fpi_scratch(work, count * sizeof *positions + words * sizeof(uint32_t));
    if (!positions) return;
    launch.array.positions = positions;
    lay_out(&launch.packed, positions + count, storage, count);

    fpi_send(work, positions, c->positions, 2 * count);
    if (scatters) fpi_send(work, launch.packed.values, packed, words);
    struct grid grid = move_grid;
    grid.blocks = divide_up(count * launch.words, MOVE_THREADS);
    fpi_run_grid(work, grid, "move_elements", &launch);
    if (!scatters) fpi_receive(work, packed, launch.packed.values, words);
    fpi_release_to(work, held);
}

/* Between the chunk's elements of an array and their copy. */
static void move(struct chunk *c, const struct fpa_array *x, const struct storage *copy, bool scatters)
{
    for (size_t i = 0; i < c->selection.count; i++)
        c->positions[i] = fpi_offset(&c->list->shape, &x->shape, c->indices[i]);
    move_listed(c, fpi_array_place(x), x->storage, c->selection.count, copy->values, scatters);
}

/* ---- Operands in memory ---- */

static void copy_element(struct place to, struct place from, size_t value_size)
{
    memcpy(to.values, from.values, value_size);
    if (to.headers) *to.headers = *from.headers;
    if (to.ternary) *to.ternary = *from.ternary;
}

static struct place element_of(const struct storage *storage, size_t i)
{
    const struct place start = {storage->values, storage->headers, .ternary = storage->ternary};
    return fpi_place_after(start, (ptrdiff_t)i, storage->value_size);
}

/* A byte for each element of the storage, from malloc: whether the chunk may store it in those passes. */
static uint8_t *find_stores(struct chunk *c, const struct storage *storage, struct passes passes)
{
    uint8_t *marks = host_memory(c->work, storage->count, 1);
    for (size_t i = 0; marks && i < c->selection.count; i++)
        fpi_mark_stores(marks, storage, c->list, c->indices[i], passes);
    return marks;
}

struct restoring {
    const struct storage *copy;
    const uint8_t *marks;
    size_t first; /* of the region */
};

static void restore_piece(void *context, size_t first, size_t count, const struct place *saved)
{
    const struct restoring *r = context;
    for (size_t i = 0; i < count; i++)
        if (r->marks[r->first + first + i])
            copy_element(element_of(r->copy, r->first + first + i),
                         fpi_place_after(*saved, (ptrdiff_t)i, r->copy->value_size), r->copy->value_size);
}

/* Takes back, in the copy, what the launch has stored for the chunk. */
static void restore(struct chunk *c, const struct region *region, const struct storage *copy)
{
    uint8_t *marks = find_stores(c, region->storage, c->snapshot->passes);
    const struct span span = {region->saved, region->end - region->first, .value_size = copy->value_size};
    fpi_receive_span(c->work, &span, restore_piece, &(struct restoring){copy, marks, region->first});
    free(marks);
}

/* Only the chunk's own stores go back, since other threads may be writing other elements of the storage. */
static void send_stores(struct chunk *c, const struct storage *storage, const struct storage *copy)
{
    struct place packed;
    uint8_t *marks = find_stores(c, storage, (struct passes){c->selection.first_pass, c->selection.end_pass});
    void *memory =
        host_memory(c->work, lay_out(&packed, NULL, storage, least(CHUNK, storage->count)), sizeof(uint32_t));
    for (size_t next = 0; next < storage->count && c->work->status == FPA_OK;) {
        size_t count = 0;
        for (; next < storage->count && count < CHUNK; next++)
            if (marks[next]) c->positions[count++] = (int64_t)next;
        lay_out(&packed, memory, storage, count);
        for (size_t i = 0; i < count; i++)
            copy_element(fpi_place_after(packed, (ptrdiff_t)i, copy->value_size),
                         element_of(copy, (size_t)c->positions[i]), copy->value_size);
        if (count > 0) move_listed(c, element_of(storage, 0), storage, count, memory, true);
    }
    free(memory);
    free(marks);
}

static void fetch_whole(struct work *work, const struct storage *storage, const struct place *host)
{
    fpi_receive(work, host->values, storage->values, storage->count * storage->value_size / sizeof(uint32_t));
    if (storage->headers) fpi_receive(work, host->headers, storage->headers, storage->count);
    if (storage->ternary)
        fpi_receive(work, host->ternary, storage->ternary, divide_up(storage->count, sizeof(uint32_t)));
}

/* ---- Chunks ---- */

static void bring(struct chunk *c, int k)
{
    struct operand *operand = &c->operands[k];
    struct storage *copy = &c->copies[k];
    const struct storage *storage = operand->array.storage;
    for (int i = 0; i < k && operand->in_memory; i++) {
        if (!c->operands[i].in_memory || c->list->operands[i].array.storage != storage) continue;
        operand->array.storage = c->operands[i].array.storage;
        return;
    }
    const size_t count = operand->in_memory ? storage->count : c->selection.count;
    struct place host;
    const size_t words = lay_out(&host, NULL, storage, count);
    lay_out(&host, host_memory(c->work, words, sizeof(uint32_t)), storage, count);
    *copy = (struct storage){.format = storage->format,
                             .prec = storage->prec,
                             .value_size = storage->value_size,
                             .values = host.values,
                             .headers = host.headers,
                             .ternary = host.ternary};
    if (operand->in_memory) {
        fetch_whole(c->work, storage, &host);
        const struct region *region = fpi_region_of(c->snapshot, storage);
        if (region) restore(c, region, copy);
    } else {
        move(c, &operand->array, copy, false);
        operand->array.first = 0;
        operand->positions = c->in_order;
    }
    operand->array.storage = copy;
}

static void run_chunk(struct chunk *c)
{
    struct work *work = c->work;
    struct op_list list = *c->list;
    for (int k = 0; k < list.operand_count; k++) {
        c->operands[k] = list.operands[k];
        c->copies[k] = (struct storage){0};
        if (c->operands[k].role == ROLE_ARRAY) bring(c, k);
    }
    list.operands = c->operands;
    STEP(work, fpi_cpu_run_selection(&list, &c->selection));
    for (int k = 0; k < list.operand_count; k++) {
        const bool written = list.plain ? k < fpi_operations[list.ops->code].results : c->operands[k].written;
        const struct fpa_array *x = &c->list->operands[k].array;
        if (!c->copies[k].values) continue;
        if (c->operands[k].in_memory && fpi_region_of(c->snapshot, x->storage))
            send_stores(c, x->storage, &c->copies[k]);
        else if (written)
            move(c, x, &c->copies[k], true);
        free(c->copies[k].values);
    }
    if (work->status != FPA_OK) return;
    fpi_thread.left_to_host += c->selection.count;
    fpi_count_in_log(ELEMENTS_LEFT_OVER, (double)c->selection.count);
}

/* The elements are those of a list on the device, or if that is null a range. */
static void run_chunks(struct work *work, const struct op_list *list, const uint64_t *listed, struct index_range range,
                       const struct snapshot *snapshot, uint64_t end_pass)
{
    struct chunk *c = host_memory(work, 1, sizeof *c);
    if (!c) return;
    c->work = work;
    c->list = list;
    c->snapshot = snapshot;
    c->selection =
        (struct selection){.indices = c->indices, .first_pass = snapshot->passes.first, .end_pass = end_pass};
    c->operands = host_memory(work, (size_t)list->operand_count, sizeof *c->operands);
    c->copies = host_memory(work, (size_t)list->operand_count, sizeof *c->copies);
    for (size_t first = range.first; first < range.end && work->status == FPA_OK; first += CHUNK) {
        c->selection.count = least(CHUNK, range.end - first);
        for (size_t i = 0; i < c->selection.count; i++) {
            c->indices[i] = first + i;
            c->in_order[i] = (int64_t)i;
        }
        if (listed) fpi_receive(work, c->indices, listed + first, 2 * c->selection.count);
        run_chunk(c);
    }
    free(c->operands);
    free(c->copies);
    free(c);
}

void fpi_prepare_functions(struct work *work, struct launch_header *header, const struct op_list *list,
                           const struct plan *plan, size_t count)
{
    /* Few calls need the kernel that moves elements, so none waits for it in advance. */
    if (fpi_attempt && !fpi_attempt->has_written) {
        struct attempt *attempt = fpi_attempt, aside = {0};
        fpi_attempt = &aside;
        fpi_grid_kernel(&(struct work){.status = FPA_OK}, move_grid, "move_elements");
        fpi_attempt = attempt;
    }
    bool special = false;
    for (int i = 0; i < list->op_count; i++) special |= fpi_operations[list->ops[i].code].special;
    STEP(work, fpi_function_tables(plan->lanes * plan->limbs, special, &header->constants));
    header->undecided = fpi_scratch(work, (1 + count) * sizeof *header->undecided);
    STEP(work, fpi_driver->fill(header->undecided, 0, 2, fpi_thread.stream));
}

void fpi_finish_undecided(struct work *work, const struct launch_header *header, const struct op_list *list,
                          const struct snapshot *snapshot, uint64_t end_pass)
{
    uint64_t count = 0;
    fpi_receive(work, &count, header->undecided, 2);
    if (count == 0) return;
    fpi_log("some elements of %s go to the CPU: they are hard to round, or outside the kernel's range",
            list->plain ? fpi_operations[list->ops->code].name : "a recorded loop");
    run_chunks(work, list, header->undecided + 1, (struct index_range){0, count}, snapshot, end_pass);
    STEP(work, fpi_driver->fill(header->undecided, 0, 2, fpi_thread.stream));
}

fpa_status_t fpi_run_on_host(const struct op_list *list, struct index_range range)
{
    struct work work = {.status = FPA_OK};
    fpi_log("%s runs on the CPU: it has no kernel", fpi_operations[list->ops->code].name);
    run_chunks(&work, list, NULL, range, &(struct snapshot){.passes = {0, 1}}, 1);
    return work.status;
}
