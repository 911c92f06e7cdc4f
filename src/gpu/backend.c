#include <stdlib.h>
#include <string.h>

#include "core/thread.h"
#include "cpu/matmul.h"
#include "gpu/backend.h"
#include "gpu/body/run.h"
#include "gpu/huge/operations.h"
#include "gpu/jit/disk_cache.h"
#include "gpu/jit/plan.h"
#include "gpu/jit/tuning.h"
#include "gpu/loop/loop.h"
#include "gpu/reduce/reduce.h"
#include "gpu/runtime/device.h"

/* The driver that was last opened, even in vain. */
static const struct driver *opened;

/* For each device, why its tuning table is not used, or null. */
static char *tuning_faults[MAX_DEVICES];

static fpa_status_t find_driver(const char *name, const struct driver **driver)
{
    (void)driver;
    if (strcmp(name, "cuda") == 0) {
#ifdef FPA_HAVE_CUDA
        *driver = &fpi_cuda_driver;
        return FPA_OK;
#else
        return FPI_FAIL(FPA_EDEVICE,
                        "this library was built without support for GPUs; configure it without -Dcuda=disabled");
#endif
    }
    if (strcmp(name, "emulator") == 0) {
#ifdef FPA_HAVE_EMULATOR
        *driver = &fpi_emulator_driver;
        return FPA_OK;
#else
        return FPI_FAIL(FPA_EDEVICE, "this library was built without the emulator; configure with -Demulator=true");
#endif
    }
    return FPI_FAIL(FPA_EINVAL, "the back ends are auto, cuda, cpu and emulator");
}

/* A table only affects speed, so a bad one is passed over. Like GPUs share one, and one warning. */
static void read_tuning(int device)
{
    struct card *card = &fpi_cards[device];
    for (int earlier = 0; earlier < device; earlier++) {
        if (fpi_cards[earlier].architecture != card->architecture || fpi_cards[earlier].processors != card->processors)
            continue;
        card->tuning = fpi_cards[earlier].tuning;
        tuning_faults[device] = tuning_faults[earlier];
        return;
    }
    struct tuning *tuning = NULL;
    if (fpi_read_tuning(card, &tuning) != FPA_OK) {
        (void)fprintf(stderr, "fpa: a tuning table is passed over: %s; run 'fpa-tune --save', or delete it\n",
                      fpi_cause());
        tuning_faults[device] = strdup(fpi_cause());
    }
    card->tuning = tuning;
}

const char *fpi_gpu_left_out(void)
{
    return opened ? opened->left_out() : NULL;
}

fpa_status_t fpi_gpu_open(const char *name, int *devices)
{
    const struct driver *driver = NULL;
    int count = 0;
    FPI_TRY(find_driver(name, &driver));
    opened = driver;
    FPI_TRY(driver->open(&count));
    if (count > MAX_DEVICES) count = MAX_DEVICES;
    for (int device = 0; device < count; device++) FPI_TRY(driver->describe(device, &fpi_cards[device]));
    FPI_TRY(fpi_read_plan_settings());
    FPI_TRY(fpi_check_matmul_setting());
    for (int device = 0; device < count; device++) read_tuning(device);
    fpi_driver = driver;
    *devices = count;
    return FPA_OK;
}

/* Returns the status of `step`, which runs with this thread's device current. */
#define RETURN_ON_DEVICE(step)                                                                                         \
    void *saved = NULL;                                                                                                \
    FPI_TRY(fpi_enter(fpi_thread.device, &saved));                                                                     \
    const fpa_status_t status = (step);                                                                                \
    fpi_driver->leave(saved);                                                                                          \
    return status

static fpa_status_t allocate(void **address, size_t bytes)
{
    RETURN_ON_DEVICE(fpi_driver->allocate(address, bytes, fpi_thread.stream));
}

/* Clearing such an array lets go of the scratch memory that was kept for reuse. */
enum { LARGE_ARRAY_BYTES = 1 << 20 };

/* A stream other than this thread's may be gone by now, so work on one is waited for with the whole device. */
static void release(const struct storage *owner, void *address)
{
    void *saved = NULL;
    if (fpi_forked() || fpi_driver->enter(owner->device, &saved) != FPA_OK) return;
    const bool here = owner->device == fpi_thread.device;
    if (owner->stream_key != (here ? fpi_thread.stream_key : 0) || owner->on_other_stream) fpi_driver->wait_device();
    if (owner->public && owner->count * owner->value_size >= LARGE_ARRAY_BYTES) fpi_driver->keep_idle(0);
    void *stream = here ? fpi_thread.stream : NULL;
    if (owner->secret && address == owner->values)
        (void)fpi_driver->fill(address, 0, owner->count * owner->value_size / sizeof(uint32_t), stream);
    fpi_driver->release(address, stream);
    fpi_driver->leave(saved);
}

static fpa_status_t fill(void *address, uint32_t word, size_t words)
{
    RETURN_ON_DEVICE(fpi_driver->fill(address, word, words, fpi_thread.stream));
}

static fpa_status_t upload(const struct span *span, fpi_visit write, void *context)
{
    RETURN_ON_DEVICE(fpi_stage_up(span, write, context));
}

static fpa_status_t download(const struct span *span, fpi_visit read, void *context)
{
    RETURN_ON_DEVICE(fpi_stage_down(span, read, context));
}

static fpa_status_t run(const struct op_list *list, uint64_t passes)
{
    RETURN_ON_DEVICE(list->plain ? fpi_launch(list, (struct index_range){0, fpi_size(&list->shape)})
                                 : fpi_launch_loop(list, passes));
}

static fpa_status_t reduce(const struct reduction *reduction)
{
    RETURN_ON_DEVICE(fpi_launch_reduction(reduction));
}

static fpa_status_t matmul(const struct matmul *product)
{
    RETURN_ON_DEVICE(fpi_launch_matmul(product));
}

static fpa_status_t add_partials(const struct reduction *reduction, const struct partials *partials)
{
    RETURN_ON_DEVICE(fpi_launch_partials(reduction, partials));
}

static fpa_status_t butterflies(const struct butterflies *pass)
{
    RETURN_ON_DEVICE(fpi_launch_butterflies(pass));
}

static fpa_status_t sweep(const struct line_sweep *lines)
{
    RETURN_ON_DEVICE(lines->kind >= SORTED_NUMBERS ? fpi_launch_sort(lines) : fpi_launch_fold(lines));
}

static fpa_status_t locate(const struct locating *locating)
{
    RETURN_ON_DEVICE(fpi_launch_locating(locating));
}

static fpa_status_t swap_rows(const struct row_swaps *swaps)
{
    RETURN_ON_DEVICE(fpi_launch_swaps(swaps));
}

static fpa_status_t run_leaf(const struct leaf *leaf)
{
    RETURN_ON_DEVICE(fpi_launch_leaf(leaf));
}

static fpa_status_t run_body(struct body_run *body)
{
    RETURN_ON_DEVICE(fpi_launch_body(body));
}

static fpa_status_t wait_for_stream(void)
{
    RETURN_ON_DEVICE(fpi_driver->wait_stream(fpi_thread.stream));
}

static fpa_status_t get_flags(unsigned *flags)
{
    RETURN_ON_DEVICE(fpi_read_flag_word(FLAG_WORD, flags));
}

static fpa_status_t clear_flags(void)
{
    RETURN_ON_DEVICE(fpi_clear_flag_word());
}

fpa_status_t fpi_gpu_rare_branches(unsigned *bits)
{
    *bits = 0;
    if (!fpi_driver) return FPA_OK;
    RETURN_ON_DEVICE(fpi_read_flag_word(RARE_WORD, bits));
}

static fpa_status_t order_after_this_stream(void *stream)
{
    void *event = NULL;
    FPI_TRY(fpi_driver->create_event(&event));
    fpa_status_t status = fpi_driver->record_event(event, fpi_thread.stream);
    if (status == FPA_OK) status = fpi_driver->order_after(stream, event);
    fpi_driver->destroy_event(event);
    return status;
}

static fpa_status_t switch_stream(void *stream)
{
    RETURN_ON_DEVICE(order_after_this_stream(stream));
}

static fpa_status_t switch_to(int device, void *stream)
{
    if (device == fpi_thread.device) return switch_stream(stream);
    /* A thread takes its flags along. One that has not used its device must not start a context there. */
    if (!fpi_has_flag_word() && !fpi_thread.stream) return FPA_OK;
    unsigned flags = 0;
    FPI_TRY(get_flags(&flags));
    FPI_TRY(clear_flags());
    fpi_thread.flags |= flags;
    return wait_for_stream();
}

static void write_card(FILE *f, int device)
{
    const struct card *card = &fpi_cards[device];
    (void)fprintf(f, "card %d: %s, sm_%d, %d processors, %zu MiB%s\n", device, card->name, card->architecture,
                  card->processors, card->memory >> 20, device == fpi_thread.device ? " (in use)" : "");
    if (card->clock > 0)
        (void)fprintf(f, "  attributes: %.0f MHz, %.0f GB/s; for each SM, %zu KiB shared and %d FP64 lanes%s\n",
                      card->clock / 1e6, card->bandwidth / 1e9, card->shared_per_processor >> 10, card->fp64_rate,
                      card->has_watchdog ? "; a watchdog" : "");
    if (tuning_faults[device])
        (void)fprintf(f, "  tuning: built in, in place of %s\n", tuning_faults[device]);
    else
        (void)fprintf(f, "  tuning: %s\n", card->tuning ? card->tuning->path : "built in");
}

static fpa_status_t start_matrix_library(void)
{
    FPI_TRY(fpi_driver->find_matrix_library());
    RETURN_ON_DEVICE(fpi_driver->multiply_matrices(&(struct matrix_product){0}, fpi_thread.stream));
}

static void write_info(FILE *f)
{
    for (int device = 0; device < fpi_device_count; device++) write_card(f, device);
    if (fpi_gpu_left_out()) (void)fprintf(f, "left out: %s\n", fpi_gpu_left_out());
    char cache[FPI_MESSAGE_SIZE];
    fpi_cache_describe(cache, sizeof cache);
    (void)fprintf(f, "versions: %s\ncompiler: %s\nkernel cache: %s\n", fpi_driver->versions(),
                  fpi_driver->compiler_path(), cache);
    const bool works = start_matrix_library() == FPA_OK;
    (void)fprintf(f, "large matrix products: by %s%s\n", works ? "residues" : "dots: ", works ? "" : fpi_cause());
}

const struct backend fpi_gpu_backend = {
    .allocate = allocate,
    .release = release,
    .fill = fill,
    .upload = upload,
    .download = download,
    .run = run,
    .reduce = reduce,
    .matmul = matmul,
    .add_partials = add_partials,
    .swap_rows = swap_rows,
    .sweep = sweep,
    .butterflies = butterflies,
    .locate = locate,
    .run_leaf = run_leaf,
    .run_body = run_body,
    .wait = wait_for_stream,
    .get_flags = get_flags,
    .clear_flags = clear_flags,
    .switch_to = switch_to,
    .write_info = write_info,
};
