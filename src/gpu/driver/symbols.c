#include "gpu/driver/symbols.h"

#include <dlfcn.h>
#include <string.h>

const char *fpi_bind_symbols(void *library, const char *const *names, void *functions)
{
    for (size_t i = 0; names[i]; i++) {
        void *address = dlsym(library, names[i]);
        if (!address) return names[i];
        memcpy((char *)functions + i * sizeof address, &address, sizeof address);
    }
    return NULL;
}
