#include "gpu/driver/toolkit.h"

#include <dlfcn.h>
#include <limits.h>
#include <stdlib.h>

#include "gpu/driver/libcuda.h"

struct wanted {
    const char *name;
    bool (*adopt)(void *library);
    int newest;
};

static bool try_library(struct wanted wanted, const char *root, const char *directory, int major)
{
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%s%slib%s.so.%d", root, directory, wanted.name, major);
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library) return false;
    if (wanted.adopt(library)) return true;
    dlclose(library);
    return false;
}

static bool search_toolkit(struct wanted wanted, const char *root)
{
    if (!root || !*root) return false;
    for (int major = wanted.newest; major >= OLDEST_MAJOR; major--)
        if (try_library(wanted, root, "/lib64/", major) || try_library(wanted, root, "/lib/", major)) return true;
    return false;
}

static bool search_loader_path(struct wanted wanted)
{
    for (int major = wanted.newest; major >= OLDEST_MAJOR; major--)
        if (try_library(wanted, "", "", major)) return true;
    return false;
}

static bool search(struct wanted wanted)
{
    return search_toolkit(wanted, secure_getenv("CUDA_HOME")) || search_toolkit(wanted, secure_getenv("CUDA_PATH")) ||
           search_loader_path(wanted) || search_toolkit(wanted, FPA_CUDA_ROOT);
}

/* A driver runs code from its own major version of CUDA and from older ones, so those are tried first. A newer toolkit
 * is the last resort, and serves only for compiling. */
bool fpi_open_toolkit_library(const char *name, bool (*adopt)(void *library))
{
    const int supported = fpi_libcuda_version() / 1000;
    return (supported < NEWEST_MAJOR && search((struct wanted){name, adopt, supported})) ||
           search((struct wanted){name, adopt, NEWEST_MAJOR});
}
