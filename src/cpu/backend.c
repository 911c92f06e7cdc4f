#include <stdlib.h>
#include <sys/sysinfo.h>

#include "core/parallel.h"
#include "cpu/cpu.h"

static fpa_status_t allocate(void **address, size_t bytes)
{
    /* A system that overcommits would grant this, and then kill the process. */
    struct sysinfo system;
    if (bytes > (size_t)1 << 30 && sysinfo(&system) == 0 &&
        bytes / system.mem_unit > system.totalram + system.totalswap)
        return FPI_FAIL(FPA_ENOMEM, "the host has %lu bytes of memory in all",
                        (system.totalram + system.totalswap) * system.mem_unit);
    return posix_memalign(address, 64, bytes) == 0 ? FPA_OK : FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
}

static void release(const struct storage *owner, void *address)
{
    (void)owner;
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
    .allocate = allocate,
    .release = release,
    .fill = fill,
    .upload = visit_in_place,
    .download = visit_in_place,
    .run = fpi_cpu_run,
    .run_loop = fpi_cpu_run_loop,
};
