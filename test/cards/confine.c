/* Hides the machine's own toolkits from a program that is linked with --wrap=dlopen. If MOCK_ROOT is set, NVRTC and
 * cuBLASLt exist only under that folder, and the loader's path is its folder "loader". */
#include <dlfcn.h>
#include <limits.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

void *__real_dlopen(const char *file, int flags);
void *__wrap_dlopen(const char *file, int flags);

void *__wrap_dlopen(const char *file, int flags)
{
    const char *root = getenv("MOCK_ROOT");
    if (!root || !file || (flags & RTLD_NOLOAD) || (!strstr(file, "libnvrtc") && !strstr(file, "libcublasLt")))
        return __real_dlopen(file, flags);
    if (strchr(file, '/')) return strncmp(file, root, strlen(root)) == 0 ? __real_dlopen(file, flags) : NULL;
    char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/loader/%s", root, file);
    return __real_dlopen(path, flags);
}
