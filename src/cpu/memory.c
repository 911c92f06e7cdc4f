#include "cpu/memory.h"

#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

/* Asking reads several files, which takes a small part of the time that it takes to touch this much. */
static const size_t WORTH_ASKING = (size_t)64 << 20;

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

/* What a limit leaves. Either number is SIZE_MAX if it is not known. */
static size_t left_of(size_t limit, size_t used)
{
    if (limit == SIZE_MAX || used == SIZE_MAX) return limit;
    return limit > used ? limit - used : 0;
}

static size_t left_in_system(void)
{
    const size_t memory = number_in("/proc/meminfo", "MemAvailable:");
    const size_t swap = number_in("/proc/meminfo", "SwapFree:");
    return memory == SIZE_MAX || swap == SIZE_MAX ? SIZE_MAX : (memory + swap) << 10;
}

/* Cached files do not count as used, since the system can drop them. */
static size_t left_in_container(void)
{
    return left_of(number_in("/sys/fs/cgroup/memory.max", ""), number_in("/sys/fs/cgroup/memory.stat", "anon "));
}

static size_t left_in_address_space(void)
{
    struct rlimit limit;
    if (getrlimit(RLIMIT_AS, &limit) != 0 || limit.rlim_cur == RLIM_INFINITY) return SIZE_MAX;
    const size_t mapped = number_in("/proc/self/status", "VmSize:");
    return left_of(limit.rlim_cur, mapped == SIZE_MAX ? SIZE_MAX : mapped << 10);
}

size_t fpi_host_bytes_left(size_t wanted)
{
    if (wanted <= WORTH_ASKING) return SIZE_MAX;
    const size_t bounds[] = {left_in_system(), left_in_container(), left_in_address_space()};
    size_t least = SIZE_MAX;
    for (size_t i = 0; i < sizeof bounds / sizeof *bounds; i++)
        if (bounds[i] < least) least = bounds[i];
    return least;
}

fpa_status_t fpi_host_allocate(void **address, size_t bytes)
{
    const size_t left = fpi_host_bytes_left(bytes);
    if (bytes > left) return FPI_FAIL(FPA_ENOMEM, "the host has %zu bytes of memory left", left);
    return posix_memalign(address, 64, bytes) == 0 ? FPA_OK : FPI_FAIL(FPA_ENOMEM, "the host is out of memory");
}
