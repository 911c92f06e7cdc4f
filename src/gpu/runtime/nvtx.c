/* NVTX 3 has no library. A profiler names one of its own in the environment, which writes its functions into the
 * program's tables. fpa builds without NVIDIA's headers, so it does its side of that protocol here. */
#include "gpu/runtime/nvtx.h"

#include <dlfcn.h>
#include <pthread.h>
#include <stdint.h>
#include <stdlib.h>

#include "gpu/driver/symbols.h"

enum { NVTX_VERSION = 3, CALLBACKS_TABLE = 1, VERSION_TABLE = 3 };
enum { CORE_MODULE = 1, MODULES = 7, PUSH_SLOT = 9, POP_SLOT = 11, SLOTS = 64 };

typedef void (*function)(void);

static function functions[MODULES][SLOTS];
static function *slots[MODULES][SLOTS + 1];
static bool is_attached;

static int get_module(int module, function ***table, unsigned *size)
{
    if (module < CORE_MODULE || module >= MODULES) return 0;
    for (int slot = 1; slot < SLOTS; slot++) slots[module][slot] = &functions[module][slot];
    if (table) *table = slots[module];
    if (size) *size = SLOTS;
    return 1;
}

static void note_profilers_version(uint32_t version)
{
    (void)version;
}

static const void *get_table(uint32_t which)
{
    static const struct {
        size_t size;
        __typeof__(get_module) *get_module;
    } callbacks = {sizeof callbacks, get_module};
    static const struct {
        size_t size;
        uint32_t version, reserved;
        __typeof__(note_profilers_version) *note;
    } version = {sizeof version, NVTX_VERSION, 0, note_profilers_version};
    return which == CALLBACKS_TABLE ? &callbacks : which == VERSION_TABLE ? (const void *)&version : NULL;
}

static void attach(void)
{
    const char *path = secure_getenv("NVTX_INJECTION64_PATH");
    void *library = path && *path ? dlopen(path, RTLD_LAZY) : NULL;
    int (*initialize)(__typeof__(get_table) *);
    is_attached = library &&
                  !fpi_bind_symbols(library, (const char *[]){"InitializeInjectionNvtx2", NULL}, &initialize) &&
                  initialize(get_table) && functions[CORE_MODULE][PUSH_SLOT] && functions[CORE_MODULE][POP_SLOT];
}

bool fpi_has_profiler(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, attach);
    return is_attached;
}

void fpi_push_range(const char *name)
{
    (void)((int (*)(const char *))functions[CORE_MODULE][PUSH_SLOT])(name);
}

void fpi_pop_range(void)
{
    (void)((int (*)(void))functions[CORE_MODULE][POP_SLOT])();
}
