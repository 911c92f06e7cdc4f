#include <stdlib.h>
#include <string.h>

#include "core/parallel.h"
#include "cpu/cpu.h"
#include "host/memory.h"

static void release(const struct storage *owner, void *address)
{
    if (owner->secret && address == owner->values) explicit_bzero(address, owner->count * owner->value_size);
    free(address);
}

struct filling {
    uint32_t *words;
    uint32_t word;
};

static unsigned fill_share(void *context, size_t first, size_t end)
{
    const struct filling filling = *(struct filling *)context;
    for (size_t i = first; i < end; i++) filling.words[i] = filling.word;
    return 0;
}

/* On all threads, so that each page lands near the thread that will use it. */
static fpa_status_t fill(void *address, uint32_t word, size_t words)
{
    fpi_parallel(words, 0.25, fill_share, &(struct filling){address, word});
    return FPA_OK;
}

static fpa_status_t visit_in_place(const struct span *span, fpi_visit visit, void *context)
{
    visit(context, 0, span->count, &span->place);
    return FPA_OK;
}

const struct backend fpi_cpu_backend = {
    .on_host = true,
    .allocate = fpi_host_allocate,
    .release = release,
    .fill = fill,
    .upload = visit_in_place,
    .download = visit_in_place,
    .run = fpi_cpu_run,
    .reduce = fpi_cpu_reduce,
    .matmul = fpi_cpu_matmul,
    .add_partials = fpi_cpu_add_partials,
    .swap_rows = fpi_cpu_swap_rows,
    .sweep = fpi_cpu_sweep,
    .butterflies = fpi_cpu_butterflies,
    .locate = fpi_cpu_locate,
};
