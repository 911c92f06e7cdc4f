#include "gpu/elementwise/undecided.h"

#include <stdlib.h>

#include "core/thread.h"
#include "cpu/cpu.h"
#include "gpu/elementwise/function_tables.h"

/* The host takes this many elements at a time. */
enum { CHUNK = 1 << 14 };

/* An operand on the host. Only the chunk's elements come there, unless it slides. */
struct copy {
    struct storage storage;
    size_t words;
};

struct chunk {
    struct work *work;
    const struct op_list *list;
    struct selection selection;
    struct operand *operands;
    struct copy *copies;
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

/* Between the chunk's elements of an array and their copy, by way of a packed one on the device. */
static void move(struct chunk *c, const struct fpa_array *x, const struct copy *copy, bool scatters)
{
    struct work *work = c->work;
    const int held = work->held;
    const size_t count = c->selection.count;
    struct move_launch launch = {fpi_array_place(x), .count = count, .words = x->storage->value_size / sizeof(uint32_t),
                                 .scatters = scatters};
    for (size_t i = 0; i < count; i++) c->positions[i] = fpi_offset(&c->list->shape, &x->shape, c->indices[i]);
    int64_t *positions = fpi_scratch(work, count * sizeof *positions + copy->words * sizeof(uint32_t));
    if (!positions) return;
    launch.array.positions = positions;
    lay_out(&launch.packed, positions + count, x->storage, count);

    fpi_send(work, positions, c->positions, 2 * count);
    if (scatters) fpi_send(work, launch.packed.values, copy->storage.values, copy->words);
    const uint64_t blocks = divide_up(count * launch.words, MOVE_THREADS);
    fpi_run_grid(work,
                 (struct grid){"launch/move.cuh", "move_launch", MOVE_THREADS, 1, 0, blocks, .threads = MOVE_THREADS},
                 "move_elements", &launch);
    if (!scatters) fpi_receive(work, copy->storage.values, launch.packed.values, copy->words);
    fpi_release_to(work, held);
}

static void fetch_whole(struct work *work, const struct storage *storage, const struct place *host)
{
    fpi_receive(work, host->values, storage->values, storage->count * storage->value_size / sizeof(uint32_t));
    if (storage->headers) fpi_receive(work, host->headers, storage->headers, storage->count);
    if (storage->ternary)
        fpi_receive(work, host->ternary, storage->ternary, divide_up(storage->count, sizeof(uint32_t)));
}

static void bring(struct chunk *c, struct operand *operand, struct copy *copy)
{
    const struct storage *storage = operand->array.storage;
    const size_t count = operand->in_memory ? storage->count : c->selection.count;
    struct place host;
    copy->words = lay_out(&host, NULL, storage, count);
    lay_out(&host, host_memory(c->work, copy->words, sizeof(uint32_t)), storage, count);
    copy->storage = (struct storage){.format = storage->format,
                                     .prec = storage->prec,
                                     .value_size = storage->value_size,
                                     .values = host.values,
                                     .headers = host.headers,
                                     .ternary = host.ternary};
    if (operand->in_memory) {
        fetch_whole(c->work, storage, &host);
    } else {
        move(c, &operand->array, copy, false);
        operand->array.first = 0;
        operand->positions = c->in_order;
    }
    operand->array.storage = &copy->storage;
}

static void run_chunk(struct chunk *c)
{
    struct work *work = c->work;
    struct op_list list = *c->list;
    for (int k = 0; k < list.operand_count; k++) {
        c->operands[k] = list.operands[k];
        c->copies[k] = (struct copy){0};
        if (c->operands[k].role == ROLE_ARRAY) bring(c, &c->operands[k], &c->copies[k]);
    }
    list.operands = c->operands;
    STEP(work, fpi_cpu_run_selection(&list, &c->selection));
    for (int k = 0; k < list.operand_count; k++) {
        const bool written = list.plain ? k < fpi_operations[list.ops->code].results : c->operands[k].written;
        if (c->copies[k].storage.values && written) move(c, &c->list->operands[k].array, &c->copies[k], true);
        free(c->copies[k].storage.values);
    }
    if (work->status == FPA_OK) fpi_thread.left_to_host += c->selection.count;
}

/* The elements are those of a list on the device, or if that is null a range. */
static void run_chunks(struct work *work, const struct op_list *list, const uint64_t *listed, struct index_range range,
                       struct selection passes)
{
    struct chunk *c = host_memory(work, 1, sizeof *c);
    if (!c) return;
    c->work = work;
    c->list = list;
    c->selection = passes;
    c->selection.indices = c->indices;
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

void fpi_prepare_functions(struct work *work, struct launch_header *header, const struct plan *plan, size_t count)
{
    STEP(work, fpi_function_tables(plan->lanes * plan->limbs, &header->constants));
    header->undecided = fpi_scratch(work, (1 + count) * sizeof *header->undecided);
    STEP(work, fpi_driver->fill(header->undecided, 0, 2, fpi_thread.stream));
}

void fpi_finish_undecided(struct work *work, const struct launch_header *header, const struct op_list *list,
                          uint64_t first_pass, uint64_t end_pass)
{
    uint64_t count = 0;
    fpi_receive(work, &count, header->undecided, 2);
    if (count == 0) return;
    run_chunks(work, list, header->undecided + 1, (struct index_range){0, count},
               (struct selection){.first_pass = first_pass, .end_pass = end_pass});
    STEP(work, fpi_driver->fill(header->undecided, 0, 2, fpi_thread.stream));
}

fpa_status_t fpi_run_on_host(const struct op_list *list, struct index_range range)
{
    struct work work = {.status = FPA_OK};
    run_chunks(&work, list, NULL, range, (struct selection){.end_pass = 1});
    return work.status;
}
