#include "gpu/jit/work.h"

#include <string.h>

#include "core/thread.h"

void *fpi_scratch(struct work *work, size_t bytes)
{
    void *address = NULL;
    if (work->held == MOST_HELD)
        STEP(work, FPI_FAIL(FPA_ELIMIT, "it needs over %d pieces of scratch memory", MOST_HELD));
    if (work->status != FPA_OK) return NULL;
    work->status = fpi_driver->allocate(&address, bytes, fpi_thread.stream);
    if (work->status != FPA_OK) {
        fpi_set_cause("it needs %zu bytes of scratch memory%s: %s", work->bytes + bytes, work->held ? " or more" : "",
                      fpi_cause());
        return NULL;
    }
    work->memory[work->held].address = address;
    work->memory[work->held++].bytes = bytes;
    work->bytes += bytes;
    work->most_bytes = most(work->most_bytes, work->bytes);
    return address;
}

void fpi_release_to(struct work *work, int held)
{
    if (work->held > held && work->status == FPA_OK) fpi_driver->keep_idle(work->most_bytes);
    while (work->held > held) {
        fpi_driver->release(work->memory[--work->held].address, fpi_thread.stream);
        work->bytes -= work->memory[work->held].bytes;
    }
}

void *fpi_grid_kernel(struct work *work, struct grid grid, const char *call)
{
    struct grid_recipe recipe = {grid.file, grid.parameter, {0}, grid.most_threads, grid.resident, {0}};
    memcpy(recipe.call, call, strnlen(call, sizeof recipe.call - 1));
    memcpy(recipe.arguments, grid.arguments, sizeof recipe.arguments);
    void *kernel = NULL;
    LOOK_UP(work, fpi_recipe_kernel(&recipe, &kernel));
    return kernel;
}

void fpi_run_grid(struct work *work, struct grid grid, const char *call, const void *parameter)
{
    void *kernel = fpi_grid_kernel(work, grid, call);
    const bool leaves_results = grid.prepares && fpi_attempt && !fpi_attempt->has_written;
    STEP(work, fpi_launch_kernel(kernel, (unsigned)grid.blocks, grid.threads, grid.shared, parameter));
    if (leaves_results) fpi_attempt->has_written = false;
}

static void write_words(void *words, size_t first, size_t count, const struct place *host)
{
    memcpy(host->values, (const uint32_t *)words + first, count * sizeof(uint32_t));
}

static void read_words(void *words, size_t first, size_t count, const struct place *host)
{
    memcpy((uint32_t *)words + first, host->values, count * sizeof(uint32_t));
}

void fpi_send(struct work *work, void *device, const void *host, size_t words)
{
    STEP(work, fpi_stage_up(&(struct span){{.values = device}, words, .value_size = sizeof(uint32_t)}, write_words,
                            (void *)host));
}

void fpi_receive_span(struct work *work, const struct span *span, fpi_visit read, void *context)
{
    STEP(work, fpi_attempt && fpi_attempt->is_rehearsal ? FPI_NOT_READY : fpi_stage_down(span, read, context));
}

void fpi_receive(struct work *work, void *host, const void *device, size_t words)
{
    fpi_receive_span(work, &(struct span){{.values = (void *)device}, words, .value_size = sizeof(uint32_t)},
                     read_words, host);
}
