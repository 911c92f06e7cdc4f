#include <stdlib.h>
#include <string.h>

#include "core/parallel.h"
#include "cpu/cpu.h"

/* The number after `label` at the start of a line of a file, or SIZE_MAX. */
static size_t number_in(const char *path, const char *label)
{
    FILE *f = fopen(path, "re");
    if (!f) return SIZE_MAX;
    size_t number = SIZE_MAX;
    for (char line[128]; number == SIZE_MAX && fgets(line, sizeof line, f);) {
        char *end = NULL;
        if (strncmp(line, label, strlen(label)) != 0) continue;
        const size_t read = strtoul(line + strlen(label), &end, 10);
        if (end != line + strlen(label)) number = read;
    }
    (void)fclose(f);
    return number;
}

/* What the system has free or can free, within a container's limit. */
static size_t available_bytes(void)
{
    const size_t memory = number_in("/proc/meminfo", "MemAvailable:");
    const size_t swap = number_in("/proc/meminfo", "SwapFree:");
    const size_t system = memory == SIZE_MAX || swap == SIZE_MAX ? SIZE_MAX : (memory + swap) << 10;
    const size_t container = number_in("/sys/fs/cgroup/memory.max", "");
    return system < container ? system : container;
}

static fpa_status_t allocate(void **address, size_t bytes)
{
    /* A system that overcommits would grant too much, and then kill the process. */
    const size_t available = bytes > (size_t)64 << 20 ? available_bytes() : SIZE_MAX;
    if (bytes > available) return FPI_FAIL(FPA_ENOMEM, "the host has %zu bytes of memory left", available);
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
