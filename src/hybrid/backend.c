/* The hybrid back end's memory, transfers and loop bodies. All arrays are allocated on the device. */
#include <math.h>

#include "core/log.h"
#include "gpu/backend.h"
#include "gpu/jit/helper.h"
#include "hybrid/backlog.h"
#include "hybrid/choice.h"
#include "hybrid/hybrid.h"
#include "hybrid/tasks.h"
#include "ir/body.h"
#include "ir/transfer.h"

static const struct backend *memory_backend(void)
{
    return fpi_inner_backend ? fpi_inner_backend : &fpi_gpu_backend;
}

/* Calls that were put off may hold arrays that the program has cleared. */
static fpa_status_t allocate(void **address, size_t bytes)
{
    const fpa_status_t status = memory_backend()->allocate(address, bytes);
    if (status != FPA_ENOMEM || fpi_inner_backend) return status;
    FPI_TRY(fpi_run_backlog());
    return memory_backend()->allocate(address, bytes);
}

static void release(const struct storage *owner, void *address)
{
    if (address == owner->values) fpi_free_copy(owner);
    memory_backend()->release(owner, address);
}

static fpa_status_t fill(void *address, uint32_t word, size_t words)
{
    return memory_backend()->fill(address, word, words);
}

/* ---- Transfers ---- */

static struct place place_in_twin(const struct span *span)
{
    const struct storage *storage = span->storage, *twin = fpi_twin_of(storage);
    struct place place = span->place;
    if (place.values) place.values = (char *)twin->values + ((char *)place.values - (char *)storage->values);
    if (place.headers) place.headers = twin->headers + (place.headers - storage->headers);
    if (place.ternary) place.ternary = twin->ternary + (place.ternary - storage->ternary);
    return place;
}

static fpa_status_t transfer(const struct span *span, fpi_visit visit, void *context, bool up)
{
    const struct backend *direct = memory_backend();
    const __typeof__(direct->upload) by_backend = up ? direct->upload : direct->download;
    if (fpi_inner_backend || fpi_forked()) return by_backend(span, visit, context);

    const struct uses uses = {1, &(struct use){span->storage, up, false}};
    if (fpi_follows_backlog(uses)) FPI_TRY(fpi_run_backlog());
    for (fpa_status_t status = FPI_NOT_READY; !fpi_claim_quickly(uses); fpi_pause_for_claims()) {
        const bool on_host = fpi_is_on_host(span->storage);
        status = on_host ? fpi_claim_on_host(uses, false) : fpi_claim_on_device(uses);
        if (status == FPI_NOT_READY) continue;
        FPI_TRY(status);
        if (!on_host) break;
        const struct place place = place_in_twin(span);
        visit(context, 0, span->count, &place);
        return fpi_end_host_claims(uses, WRITTEN);
    }
    const fpa_status_t status = by_backend(span, visit, context);
    fpi_end_device_claims(uses);
    return status;
}

static fpa_status_t upload(const struct span *span, fpi_visit write, void *context)
{
    return transfer(span, write, context, true);
}

static fpa_status_t download(const struct span *span, fpi_visit read, void *context)
{
    return transfer(span, read, context, false);
}

/* ---- Loop bodies ---- */

static fpa_status_t body_on_device(const void *run)
{
    return fpi_gpu_backend.run_body((struct body_run *)run);
}

/* The program's own loop stands in. Nothing says how long that takes, so a body's orders are urgent at once. */
static fpa_status_t run_body(struct body_run *run)
{
    if (fpi_forked()) return body_on_device(run);
    run->arrival = run->waits ? NULL : run->body->arrival;
    if (run->arrival && !*run->arrival) return FPA_OK;
    run->arrival = NULL;

    struct use room[BODY_ARGUMENTS_MAX];
    struct uses uses = {0, room};
    for (const struct body_argument *a = run->arguments; a < run->arguments + run->argument_count; a++)
        if (a->form == FORM_RESIDENT && a->array.storage->values)
            room[uses.count++] = (struct use){a->array.storage, a->written, false};
    if (fpi_follows_backlog(uses)) FPI_TRY(fpi_run_backlog());
    fpa_status_t status = fpi_claim_quickly(uses) ? FPA_OK : fpi_claim_on_device(uses);
    for (; status == FPI_NOT_READY; status = fpi_claim_on_device(uses)) fpi_pause_for_claims();
    FPI_TRY(status);

    struct attempt attempt = {0};
    status = fpi_try_on_device(body_on_device, run, run->waits ? NULL : &attempt);
    fpi_end_device_claims(uses);
    if (status != FPA_OK || attempt.missing.count == 0) return status;
    fpi_charge_orders(&attempt.missing, INFINITY);
    const struct order *last = attempt.missing.orders[attempt.missing.count - 1];
    fpi_log("the CPU stands in while this compiles: %s", last->name);
    run->body->arrival = run->arrival = &last->is_done;
    return FPA_OK;
}

/* ---- The rest is the GPU's, after this thread's backlog ---- */

static fpa_status_t catch_up(struct storage *storage)
{
    return storage ? fpi_run_backlog() : fpi_catch_up();
}

static fpa_status_t wait_for_stream(void)
{
    FPI_TRY(fpi_catch_up());
    return fpi_gpu_backend.wait();
}

static fpa_status_t get_flags(unsigned *flags)
{
    FPI_TRY(fpi_catch_up());
    return fpi_gpu_backend.get_flags(flags);
}

static fpa_status_t clear_flags(void)
{
    FPI_TRY(fpi_catch_up());
    return fpi_gpu_backend.clear_flags();
}

static fpa_status_t switch_to(int device, void *stream)
{
    FPI_TRY(fpi_catch_up());
    return fpi_gpu_backend.switch_to(device, stream);
}

static void write_info(FILE *f)
{
    char helper[PATH_MAX];
    fpi_gpu_backend.write_info(f);
    if (fpi_find_helper(helper) == FPA_OK)
        (void)fprintf(f, "first calls: on the CPU, while %s compiles up to %d kernels at once\n", helper,
                      fpi_helper_slots());
    else
        (void)fprintf(f, "first calls: wait for the compiler: %s\n", fpi_cause());
}

const struct backend fpi_hybrid_backend = {
    .allocate = allocate,
    .release = release,
    .fill = fill,
    .upload = upload,
    .download = download,
    .run = fpi_hybrid_run,
    .reduce = fpi_hybrid_reduce,
    .matmul = fpi_hybrid_matmul,
    .add_partials = fpi_hybrid_add_partials,
    .swap_rows = fpi_hybrid_swap_rows,
    .sweep = fpi_hybrid_sweep,
    .butterflies = fpi_hybrid_butterflies,
    .locate = fpi_hybrid_locate,
    .run_leaf = fpi_hybrid_run_leaf,
    .run_body = run_body,
    .wait = wait_for_stream,
    .get_flags = get_flags,
    .clear_flags = clear_flags,
    .switch_to = switch_to,
    .write_info = write_info,
    .catch_up = catch_up,
};
