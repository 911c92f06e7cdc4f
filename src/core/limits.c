#include "core/limits.h"

#include <limits.h>
#include <stdbool.h>
#include <stdint.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>

/* A cgroup's limit is reduced by SPARE_BYTES and by 1 / SPARE_PART of it, for small allocations and for page tables,
 * which take 1/512. */
enum { SPARE_BYTES = 4 << 20, SPARE_PART = 256 };

/* cgroup v1 writes "no limit" as a number near 2^63. */
static const size_t NO_LIMIT = (size_t)1 << 62;

static size_t least(size_t a, size_t b)
{
    return a < b ? a : b;
}

/* The number after `label` at the start of a line of a file, or SIZE_MAX. */
static size_t number_in(const char *directory, const char *name, const char *label)
{
    char path[PATH_MAX];
    FILE *f = snprintf(path, sizeof path, "%s/%s", directory, name) < PATH_MAX ? fopen(path, "re") : NULL;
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

/* a - b, but at least 0. A b of SIZE_MAX is not known, and counts as 0. */
static size_t less(size_t a, size_t b)
{
    return b == SIZE_MAX ? a : a - least(a, b);
}

/* ---- Address space ---- */

static size_t left_by_rlimit(struct rlimit limit, const char *label)
{
    if (limit.rlim_cur == RLIM_INFINITY) return SIZE_MAX;
    return less(limit.rlim_cur >> 10, number_in("/proc/self", "status", label)) << 10;
}

size_t fpi_address_space_left(void)
{
    struct rlimit all, data;
    if (getrlimit(RLIMIT_AS, &all) != 0 || getrlimit(RLIMIT_DATA, &data) != 0) return SIZE_MAX;
    return least(left_by_rlimit(all, "VmSize:"), left_by_rlimit(data, "VmData:"));
}

/* ---- Cgroups ---- */

static const struct version {
    const char *type, *controller; /* of the mount, and among its options; version 2 names none */
    const char *limit, *usage;
    const char *inherited_limit; /* in memory.stat: it covers the groups above the mount, which a container hides */
    const char *caches[3];       /* in memory.stat: used, but the system can drop them */
} versions[] = {
    {"cgroup",
     "memory",
     "memory.limit_in_bytes",
     "memory.usage_in_bytes",
     "hierarchical_memory_limit ",
     {"total_active_file ", "total_inactive_file "}},
    {"cgroup2", "", "memory.max", "memory.current", NULL, {"active_file ", "inactive_file ", "slab_reclaimable "}},
};

static size_t left_in_group(const struct version *version, const char *directory, bool is_top)
{
    size_t limit = number_in(directory, version->limit, "");
    if (is_top && version->inherited_limit)
        limit = least(limit, number_in(directory, "memory.stat", version->inherited_limit));
    if (limit >= NO_LIMIT) return SIZE_MAX;
    size_t used = number_in(directory, version->usage, "");
    for (size_t i = 0; i < sizeof version->caches / sizeof *version->caches && used != SIZE_MAX; i++)
        if (version->caches[i]) used = less(used, number_in(directory, "memory.stat", version->caches[i]));
    return less(less(limit, used), SPARE_BYTES + limit / SPARE_PART);
}

/* Whether a comma-separated list has this item. */
static bool lists(const char *list, const char *item)
{
    for (size_t length = 0;; list += length + 1) {
        length = strcspn(list, ",");
        if (length == strlen(item) && strncmp(list, item, length) == 0) return true;
        if (!list[length]) return false;
    }
}

/* This process's group, from lines of "number:controllers:path". */
static bool find_group(char group[PATH_MAX], const struct version *version)
{
    FILE *f = fopen("/proc/self/cgroup", "re");
    if (!f) return false;
    bool found = false;
    for (char line[PATH_MAX]; !found && fgets(line, sizeof line, f);) {
        char *rest = line;
        strsep(&rest, ":");
        const char *controllers = strsep(&rest, ":");
        found = rest && lists(controllers, version->controller);
        if (found) (void)snprintf(group, PATH_MAX, "%s", strsep(&rest, "\n"));
    }
    (void)fclose(f);
    return found;
}

/* mountinfo writes a space or a backslash as \ooo. */
static char *unescape(char *path)
{
    for (char *c = strchr(path, '\\'); c && strspn(c + 1, "01234567") >= 3; c = strchr(c + 1, '\\')) {
        *c = (char)((c[1] - '0') << 6 | (c[2] - '0') << 3 | (c[3] - '0'));
        memmove(c + 1, c + 4, strlen(c + 4) + 1);
    }
    return path;
}

/* If this line of mountinfo shows the group, sets the group's directory and returns the length of the mount point in
 * it. Otherwise returns 0. The line is "id parent device root point ... - type source options". */
static size_t find_directory(char directory[PATH_MAX], char *line, const char *group, const struct version *version)
{
    char *end = strstr(line, " - ");
    if (!end) return 0;
    end += strlen(" - ");
    const char *type = strsep(&end, " ");
    strsep(&end, " ");
    if (!end || strcmp(type, version->type) != 0) return 0;
    if (*version->controller && !lists(strsep(&end, "\n"), version->controller)) return 0;

    for (int field = 0; field < 3; field++) strsep(&line, " ");
    char *root = strsep(&line, " "), *point = strsep(&line, " ");
    if (!point) return 0;
    const size_t hidden = strcmp(unescape(root), "/") == 0 ? 0 : strlen(root);
    if (strncmp(group, root, hidden) != 0 || (group[hidden] && group[hidden] != '/')) return 0;
    const char *below = strcmp(group, "/") == 0 ? "" : group + hidden;
    return snprintf(directory, PATH_MAX, "%s%s", unescape(point), below) < PATH_MAX ? strlen(point) : 0;
}

/* The least that is left in this process's cgroup and in each of its ancestors. A limit covers all the groups below it
 * together, as a batch job's does its steps and tasks. */
static size_t left_in_groups(const struct version *version)
{
    char group[PATH_MAX], directory[PATH_MAX];
    FILE *f = find_group(group, version) ? fopen("/proc/self/mountinfo", "re") : NULL;
    if (!f) return SIZE_MAX;
    size_t top = 0;
    for (char line[PATH_MAX]; !top && fgets(line, sizeof line, f);)
        top = find_directory(directory, line, group, version);
    (void)fclose(f);
    if (!top) return SIZE_MAX;

    size_t left = SIZE_MAX;
    for (; strlen(directory) > top; *strrchr(directory, '/') = '\0')
        left = least(left, left_in_group(version, directory, false));
    return least(left, left_in_group(version, directory, true));
}

size_t fpi_resident_memory_left(void)
{
    const size_t memory = number_in("/proc", "meminfo", "MemAvailable:");
    const size_t swap = number_in("/proc", "meminfo", "SwapFree:");
    size_t left = memory == SIZE_MAX || swap == SIZE_MAX ? SIZE_MAX : (memory + swap) << 10;
    for (size_t i = 0; i < sizeof versions / sizeof *versions; i++) left = least(left, left_in_groups(&versions[i]));
    return left;
}
