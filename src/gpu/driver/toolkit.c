#include "gpu/driver/toolkit.h"

#include <dlfcn.h>
#include <glob.h>
#include <link.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>

#include "gpu/driver/libcuda.h"

/* Where libraries are under a root, as patterns. */
static const char *const folders[] = {
    "lib64",                                 /* NVIDIA's installers */
    "lib",                                   /* conda */
    "targets/*/lib",                         /* both, without their links */
    "lib/*-linux-gnu",                       /* Debian */
    "lib*/python3*/*-packages/nvidia/*/lib", /* pip, in a prefix or a virtual environment */
    "nvidia/*/lib",                          /* pip, with --target */
};

/* Roots that need no variable, as patterns. */
static const char *const system_roots[] = {
    "/usr/local/cuda",
    "/usr/local/cuda-*",
    "/opt/cuda",
    "/opt/nvidia/hpc_sdk/*/*/cuda",
    "/opt/nvidia/hpc_sdk/*/*/math_libs",
    "/opt/conda",
    "/usr/local",
    "/usr",
};

struct wanted {
    const char *name;
    int newest;
    bool (*adopt)(void *library);
};

static bool try_file(const struct wanted *wanted, const char *file, int flags)
{
    void *library = dlopen(file, RTLD_NOW | RTLD_LOCAL | flags);
    if (!library) return false;
    if (wanted->adopt(library)) return true;
    dlclose(library);
    return false;
}

/* Asks the loader, which with RTLD_NOLOAD only looks among the libraries that the process has. */
static bool search_by_name(const struct wanted *wanted, int flags)
{
    for (int major = wanted->newest; major >= OLDEST_MAJOR; major--) {
        char name[NAME_MAX];
        (void)snprintf(name, sizeof name, "lib%s.so.%d", wanted->name, major);
        if (try_file(wanted, name, flags)) return true;
    }
    return false;
}

/* Tries the matches from the last, which has the highest version in its name. */
static bool search_matches(const struct wanted *wanted, const char *pattern)
{
    glob_t matches;
    bool found = false;
    if (glob(pattern, 0, NULL, &matches) == 0)
        for (size_t i = matches.gl_pathc; i > 0 && !found; i--) found = try_file(wanted, matches.gl_pathv[i - 1], 0);
    globfree(&matches);
    return found;
}

static bool search_roots(const struct wanted *wanted, const char *roots)
{
    for (int major = wanted->newest; major >= OLDEST_MAJOR; major--)
        for (size_t i = 0; i < sizeof folders / sizeof *folders; i++) {
            char pattern[PATH_MAX];
            const int length =
                snprintf(pattern, sizeof pattern, "%s/%s/lib%s.so.%d", roots, folders[i], wanted->name, major);
            if (length < PATH_MAX && search_matches(wanted, pattern)) return true;
        }
    return false;
}

/* Searches the roots that match `directory`, taken literally, and then the pattern `suffix`. */
static bool search_under(const struct wanted *wanted, const char *directory, const char *suffix)
{
    if (!directory || !*directory || 2 * strlen(directory) + strlen(suffix) >= PATH_MAX) return false;
    char roots[PATH_MAX], *end = roots;
    for (; *directory; directory++) {
        if (strchr("*?[\\", *directory)) *end++ = '\\';
        *end++ = *directory;
    }
    (void)stpcpy(end, suffix);
    return search_roots(wanted, roots);
}

static bool search_variable(const struct wanted *wanted, const char *variable, const char *suffix)
{
    return search_under(wanted, secure_getenv(variable), suffix);
}

/* Searches the entries of a variable such as PATH that have that ending, less the ending. The user has not named these
 * as toolkits, so one that is relative, or where anyone may write, is passed over. */
static bool search_list(const struct wanted *wanted, const char *variable, const char *ending)
{
    const size_t dropped = strlen(ending);
    for (const char *entry = secure_getenv(variable); entry && *entry; entry += strspn(entry, ":")) {
        const size_t length = strcspn(entry, ":");
        if (*entry == '/' && length > dropped && length < PATH_MAX &&
            strncmp(entry + length - dropped, ending, dropped) == 0) {
            char root[PATH_MAX];
            struct stat facts;
            (void)snprintf(root, sizeof root, "%.*s", (int)(length - dropped), entry);
            if (stat(root, &facts) == 0 && !(facts.st_mode & S_IWOTH) && search_under(wanted, root, "")) return true;
        }
        entry += length;
    }
    return false;
}

static bool search_system(const struct wanted *wanted)
{
    for (size_t i = 0; i < sizeof system_roots / sizeof *system_roots; i++)
        if (search_roots(wanted, system_roots[i])) return true;
    return false;
}

bool fpi_open_toolkit_library(const char *name, int newest, bool (*adopt)(void *library))
{
    const struct wanted *wanted = &(struct wanted){name, newest, adopt};
    return search_by_name(wanted, RTLD_NOLOAD) || search_variable(wanted, "CUDA_HOME", "") ||
           search_variable(wanted, "CUDA_PATH", "") || search_by_name(wanted, 0) ||
           search_under(wanted, FPA_CUDA_ROOT, "") || search_variable(wanted, "VIRTUAL_ENV", "") ||
           search_variable(wanted, "CONDA_PREFIX", "") || search_list(wanted, "PYTHONPATH", "") ||
           search_list(wanted, "PATH", "/bin") || search_under(wanted, FPA_PREFIX, "") ||
           search_variable(wanted, "HOME", "/.local") || search_variable(wanted, "HOME", "/.pyenv/versions/*") ||
           search_system(wanted);
}

int fpi_newest_runnable_major(void)
{
    const int major = fpi_libcuda_version() / 1000;
    return major >= OLDEST_MAJOR && major < NEWEST_MAJOR ? major : NEWEST_MAJOR;
}

bool fpi_locate_library(void *library, char path[PATH_MAX])
{
    const struct link_map *map = NULL;
    return dlinfo(library, RTLD_DI_LINKMAP, &map) == 0 && realpath(map->l_name, path);
}
