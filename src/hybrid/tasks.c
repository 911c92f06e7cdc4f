/* Describes each call as a task: the storages that it uses, and how it runs on either side. */
#include "hybrid/tasks.h"

#include <stdlib.h>

#include "gpu/backend.h"
#include "hybrid/choice.h"

static void add_use(struct uses *uses, struct storage *storage, bool writes, bool replaces)
{
    if (storage && storage->values)
        uses->list[uses->count++] = (struct use){storage->origin ? storage->origin : storage, writes, replaces};
}

/* Whether the first `results` uses are on other storages than the rest. */
static bool are_apart(struct uses uses, int results)
{
    for (int r = 0; r < results; r++)
        for (int k = results; k < uses.count; k++)
            if (uses.list[r].storage == uses.list[k].storage) return false;
    return true;
}

static void move_to_twin(struct fpa_array *x)
{
    if (x->storage && x->storage->values) x->storage = fpi_twin_of(x->storage);
}

/* The address in a storage's twin of what is at that address on the device. */
static void *in_twin(const struct storage *storage, const void *address)
{
    return (char *)fpi_twin_of(storage)->values + ((const char *)address - (const char *)storage->values);
}

/* A call that is made inside a task has no claims of its own, and one after a fork is refused. */
static const struct backend *direct_backend(void)
{
    return fpi_inner_backend ? fpi_inner_backend : fpi_forked() ? &fpi_gpu_backend : NULL;
}

/* ---- Op lists ---- */

struct run {
    const struct op_list *list;
    uint64_t passes;
};

static fpa_status_t run_on_device(const void *call)
{
    const struct run *run = call;
    return fpi_gpu_backend.run(run->list, run->passes);
}

/* `room` is for a storage that only gives another's memory a different format. */
static struct operand operand_on_host(struct operand operand, struct storage *room)
{
    const struct storage *storage = operand.array.storage;
    if (operand.table) operand.positions = in_twin(operand.table, operand.positions);
    if (storage && storage->origin) {
        *room = (struct storage){.format = storage->format,
                                 .prec = storage->prec,
                                 .value_size = storage->value_size,
                                 .values = fpi_twin_of(storage->origin)->values};
        operand.array.storage = room;
    } else {
        move_to_twin(&operand.array);
    }
    return operand;
}

static fpa_status_t run_on_host(const void *call)
{
    const struct run *run = call;
    struct op_list list = *run->list;
    struct storage rooms[MAX_OPERANDS]; /* only a plain call has such operands */
    struct operand *operands = malloc((size_t)list.operand_count * sizeof *operands);
    if (!operands) return FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
    for (int k = 0; k < list.operand_count; k++)
        operands[k] = operand_on_host(list.operands[k], &rooms[k % MAX_OPERANDS]);
    if (list.ops->code == OP_PREPARE) fpi_note_bare_moduli(list.operands[0].array.storage);
    list.operands = operands;
    const fpa_status_t status = fpi_cpu_run(&list, run->passes);
    free(operands);
    return status;
}

static struct host_time time_run(const void *call)
{
    const struct run *run = call;
    return fpi_cpu_run_time(run->list, run->passes);
}

static const struct call_kind runs = {run_on_device, run_on_host, time_run, .refuses_first = true};

static fpa_status_t run_plain(const struct op_list *list)
{
    const struct operation *operation = &fpi_operations[list->ops->code];
    struct use room[2 * MAX_OPERANDS];
    struct task task = {
        &runs,
        &(struct run){list, 1},
        {0, room},
        fpi_size(&list->shape),
        .is_for_host = operation->route == ON_HOST,
        .plain = list->ops->code == OP_MAP_MPFR ? NULL : list}; /* a user's function may read the user's variables */
    int results = 0;
    for (int k = 0; k < list->operand_count; k++) {
        const struct operand *operand = &list->operands[k];
        struct storage *storage = operand->array.storage;
        const bool writes = k < operation->results;
        add_use(&task.uses, storage, writes, writes && storage && storage->count == task.elements && !operand->table);
        if (writes) results = task.uses.count;
        add_use(&task.uses, operand->table, false, false);
    }
    task.may_restart = are_apart(task.uses, results);
    return fpi_run_task(&task);
}

fpa_status_t fpi_hybrid_run(const struct op_list *list, uint64_t passes)
{
    enum { USUAL_OPERANDS = 64 };
    const struct backend *direct = direct_backend();
    if (direct) return direct->run(list, passes);
    if (list->plain) return run_plain(list);

    struct use room[USUAL_OPERANDS];
    struct uses uses = {0, list->operand_count <= USUAL_OPERANDS ? room
                                                                 : malloc((size_t)list->operand_count * sizeof *room)};
    if (!uses.list) return FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
    for (int k = 0; k < list->operand_count; k++)
        add_use(&uses, list->operands[k].array.storage, list->operands[k].written, false);
    const fpa_status_t status =
        fpi_run_task(&(struct task){&runs, &(struct run){list, passes}, uses, .elements = fpi_size(&list->shape)});
    if (uses.list != room) free(uses.list);
    return status;
}

/* ---- Reductions and matrices ---- */

/* The task of a call that writes r, and may read it, from a and b. With `adds` it reads r. */
static fpa_status_t run_three(const struct call_kind *kind, const void *call, const struct fpa_array *r,
                              const struct fpa_array *a, const struct fpa_array *b, bool adds)
{
    struct use room[3];
    struct task task = {kind, call, {0, room}, .elements = fpi_count(r)};
    add_use(&task.uses, r->storage, true, false);
    add_use(&task.uses, a->storage, false, false);
    add_use(&task.uses, b->storage, false, false);
    task.may_restart = !adds && are_apart(task.uses, 1);
    return fpi_run_task(&task);
}

static struct reduction terms_on_host(struct reduction reduction)
{
    move_to_twin(&reduction.a.starts);
    move_to_twin(&reduction.b.starts);
    return reduction;
}

static fpa_status_t reduce_on_device(const void *reduction)
{
    return fpi_gpu_backend.reduce(reduction);
}

static fpa_status_t reduce_on_host(const void *call)
{
    struct reduction reduction = terms_on_host(*(const struct reduction *)call);
    if (reduction.tinies) reduction.tinies = in_twin(reduction.result.storage, reduction.tinies);
    move_to_twin(&reduction.result);
    return fpi_cpu_backend.reduce(&reduction);
}

static struct host_time time_reduction(const void *reduction)
{
    return fpi_cpu_reduce_time(reduction);
}

fpa_status_t fpi_hybrid_reduce(const struct reduction *reduction)
{
    static const struct call_kind kind = {reduce_on_device, reduce_on_host, .host_time = time_reduction};
    const struct backend *direct = direct_backend();
    if (direct) return direct->reduce(reduction);
    return run_three(&kind, reduction, &reduction->result, &reduction->a.starts, &reduction->b.starts, reduction->adds);
}

static fpa_status_t matmul_on_device(const void *product)
{
    return fpi_gpu_backend.matmul(product);
}

static fpa_status_t matmul_on_host(const void *call)
{
    struct matmul product = *(const struct matmul *)call;
    move_to_twin(&product.c);
    move_to_twin(&product.a);
    move_to_twin(&product.b);
    return fpi_cpu_backend.matmul(&product);
}

static struct host_time time_matmul(const void *product)
{
    return fpi_cpu_matmul_time(product);
}

fpa_status_t fpi_hybrid_matmul(const struct matmul *product)
{
    static const struct call_kind kind = {matmul_on_device, matmul_on_host, .host_time = time_matmul, .surveys = true};
    const struct backend *direct = direct_backend();
    if (direct) return direct->matmul(product);
    return run_three(&kind, product, &product->c, &product->a, &product->b, product->adds);
}

struct partial_sums {
    const struct reduction *reduction;
    const struct partials *partials;
};

static fpa_status_t partials_on_device(const void *call)
{
    const struct partial_sums *sums = call;
    return fpi_gpu_backend.add_partials(sums->reduction, sums->partials);
}

static fpa_status_t partials_on_host(const void *call)
{
    const struct partial_sums *sums = call;
    const struct reduction reduction = terms_on_host(*sums->reduction);
    return fpi_cpu_backend.add_partials(&reduction, sums->partials);
}

/* Partials are added to the caller's words, which could not be undone. */
static struct host_time time_partials(const void *call)
{
    const double seconds = fpi_cpu_reduce_time(((const struct partial_sums *)call)->reduction).seconds;
    return (struct host_time){seconds, seconds};
}

fpa_status_t fpi_hybrid_add_partials(const struct reduction *reduction, const struct partials *partials)
{
    static const struct call_kind kind = {partials_on_device, partials_on_host, .host_time = time_partials};
    const struct backend *direct = direct_backend();
    if (direct) return direct->add_partials(reduction, partials);
    struct use room[2];
    struct task task = {&kind, &(struct partial_sums){reduction, partials}, {0, room}, .may_restart = true};
    add_use(&task.uses, reduction->a.starts.storage, false, false);
    add_use(&task.uses, reduction->b.starts.storage, false, false);
    return fpi_run_task(&task);
}

static fpa_status_t swap_on_device(const void *swaps)
{
    return fpi_gpu_backend.swap_rows(swaps);
}

static fpa_status_t swap_on_host(const void *call)
{
    struct row_swaps swaps = *(const struct row_swaps *)call;
    move_to_twin(&swaps.matrix);
    move_to_twin(&swaps.distances);
    return fpi_cpu_backend.swap_rows(&swaps);
}

static struct host_time time_swaps(const void *call)
{
    static const double BYTES_A_SECOND = 5e9;
    const struct row_swaps *swaps = call;
    const size_t elements = fpi_cols(&swaps->matrix) * fpi_count(&swaps->distances);
    const double seconds = (double)(elements * swaps->matrix.storage->value_size) / BYTES_A_SECOND;
    return (struct host_time){seconds, seconds};
}

fpa_status_t fpi_hybrid_swap_rows(const struct row_swaps *swaps)
{
    static const struct call_kind kind = {swap_on_device, swap_on_host, .host_time = time_swaps};
    const struct backend *direct = direct_backend();
    if (direct) return direct->swap_rows(swaps);
    return run_three(&kind, swaps, &swaps->matrix, &swaps->distances, &swaps->distances, true);
}

static fpa_status_t leaf_on_device(const void *leaf)
{
    return fpi_gpu_backend.run_leaf(leaf);
}

static fpa_status_t leaf_on_host(const void *call)
{
    struct leaf leaf = *(const struct leaf *)call;
    move_to_twin(&leaf.x);
    move_to_twin(&leaf.triangle);
    move_to_twin(&leaf.work);
    return leaf.by_steps(&leaf);
}

/* Its dots are half of a product with a square matrix. Its steps are not stopped, since they use each other's results
 * as indices. */
static struct host_time time_leaf(const void *call)
{
    const struct leaf *leaf = call;
    const struct fpa_array x = leaf->x;
    struct fpa_array square = fpi_block(x, 0, 0, fpi_cols(&x), fpi_cols(&x));
    const double seconds = fpi_cpu_matmul_time(&(struct matmul){x, x, square, .adds = true}).seconds / 2;
    return (struct host_time){seconds, seconds};
}

fpa_status_t fpi_hybrid_run_leaf(const struct leaf *leaf)
{
    static const struct call_kind kind = {leaf_on_device, leaf_on_host, .host_time = time_leaf};
    if (fpi_forked()) return fpi_gpu_backend.run_leaf(leaf);
    struct use room[3];
    struct task task = {&kind, leaf, {0, room}, .elements = fpi_count(&leaf->x)};
    add_use(&task.uses, leaf->x.storage, true, false);
    add_use(&task.uses, leaf->triangle.storage, leaf->kind == LEAF_LDL, false);
    add_use(&task.uses, leaf->work.storage, true, false);
    return fpi_run_task(&task);
}

/* ---- Lines and indices ---- */

static fpa_status_t sweep_on_device(const void *sweep)
{
    return fpi_gpu_backend.sweep(sweep);
}

static fpa_status_t sweep_on_host(const void *call)
{
    struct line_sweep sweep = *(const struct line_sweep *)call;
    move_to_twin(&sweep.r);
    move_to_twin(&sweep.x);
    return fpi_cpu_backend.sweep(&sweep);
}

static struct host_time time_sweep(const void *sweep)
{
    return fpi_cpu_sweep_time(sweep);
}

fpa_status_t fpi_hybrid_sweep(const struct line_sweep *sweep)
{
    static const struct call_kind kind = {sweep_on_device, sweep_on_host, .host_time = time_sweep};
    const struct backend *direct = direct_backend();
    return direct ? direct->sweep(sweep) : run_three(&kind, sweep, &sweep->r, &sweep->x, &sweep->x, false);
}

static fpa_status_t butterflies_on_device(const void *pass)
{
    return fpi_gpu_backend.butterflies(pass);
}

static fpa_status_t butterflies_on_host(const void *call)
{
    struct butterflies pass = *(const struct butterflies *)call;
    struct fpa_array *const arrays[] = {&pass.r[0], &pass.r[1], &pass.x[0], &pass.x[1], &pass.cosines};
    for (int k = 0; k < 5; k++) move_to_twin(arrays[k]);
    return fpi_cpu_backend.butterflies(&pass);
}

static struct host_time time_butterflies(const void *pass)
{
    return fpi_cpu_butterflies_time(pass);
}

fpa_status_t fpi_hybrid_butterflies(const struct butterflies *pass)
{
    static const struct call_kind kind = {butterflies_on_device, butterflies_on_host, .host_time = time_butterflies};
    const struct backend *direct = direct_backend();
    if (direct) return direct->butterflies(pass);
    struct use room[5];
    struct task task = {&kind, pass, {0, room}, .elements = fpi_count(pass->r)};
    for (int k = 0; k < 2; k++) add_use(&task.uses, pass->r[k].storage, true, false);
    for (int k = 0; k < 2; k++) add_use(&task.uses, pass->x[k].storage, false, false);
    add_use(&task.uses, pass->cosines.storage, false, false);
    return fpi_run_task(&task);
}

static fpa_status_t locate_on_device(const void *locating)
{
    return fpi_gpu_backend.locate(locating);
}

static fpa_status_t locate_on_host(const void *call)
{
    struct locating locating = *(const struct locating *)call;
    move_to_twin(&locating.r);
    move_to_twin(&locating.index);
    return fpi_cpu_backend.locate(&locating);
}

static struct host_time time_locating(const void *locating)
{
    static const double INDICES_A_SECOND = 2e8;
    const double seconds = (double)fpi_count(&((const struct locating *)locating)->index) / INDICES_A_SECOND;
    return (struct host_time){seconds, seconds};
}

fpa_status_t fpi_hybrid_locate(const struct locating *locating)
{
    static const struct call_kind kind = {locate_on_device, locate_on_host, time_locating, .refuses_first = true};
    const struct backend *direct = direct_backend();
    if (direct) return direct->locate(locating);
    return run_three(&kind, locating, &locating->r, &locating->index, &locating->index, false);
}
