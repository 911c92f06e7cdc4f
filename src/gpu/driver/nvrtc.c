#include "gpu/driver/nvrtc.h"

#include <dlfcn.h>
#include <limits.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>

#include "gpu/driver/files.h"
#include "gpu/driver/libcuda.h"
#include "gpu/driver/nvrtc_abi.h"
#include "gpu/driver/symbols.h"
#include "gpu/driver/toolkit.h"

enum { ARCHITECTURES_MAX = 128, OPTIONS_MAX = 8 };

/* The kernels need independent thread scheduling, and __grid_constant__. */
enum { OLDEST_ARCHITECTURE = 70 };

#define NVRTC_FUNCTIONS(X)                                                                                             \
    X(version, nvrtcVersion)                                                                                           \
    X(error_string, nvrtcGetErrorString)                                                                               \
    X(architecture_count, nvrtcGetNumSupportedArchs)                                                                   \
    X(architectures, nvrtcGetSupportedArchs)                                                                           \
    X(create, nvrtcCreateProgram)                                                                                      \
    X(destroy, nvrtcDestroyProgram)                                                                                    \
    X(compile, nvrtcCompileProgram)                                                                                    \
    X(log_size, nvrtcGetProgramLogSize)                                                                                \
    X(log, nvrtcGetProgramLog)                                                                                         \
    X(cubin_size, nvrtcGetCUBINSize)                                                                                   \
    X(cubin, nvrtcGetCUBIN)                                                                                            \
    X(ptx_size, nvrtcGetPTXSize)                                                                                       \
    X(ptx, nvrtcGetPTX)

static struct {
    NVRTC_FUNCTIONS(FPI_SYMBOL_MEMBER)
} nvrtc;

static struct {
    bool found;
    char path[PATH_MAX];
    int major, minor;
    int architectures[ARCHITECTURES_MAX], architecture_count;
} compiler;

/* ---- What a compiler can do ---- */

/* Makes a library the compiler, if it is an NVRTC. */
static bool bind_compiler(void *library)
{
    static const char *const names[] = {NVRTC_FUNCTIONS(FPI_SYMBOL_NAME) NULL};
    return !fpi_bind_symbols(library, names, &nvrtc) &&
           nvrtc.version(&compiler.major, &compiler.minor) == NVRTC_SUCCESS &&
           nvrtc.architecture_count(&compiler.architecture_count) == NVRTC_SUCCESS &&
           compiler.architecture_count <= ARCHITECTURES_MAX &&
           nvrtc.architectures(compiler.architectures) == NVRTC_SUCCESS && fpi_locate_library(library, compiler.path);
}

/* The newest architecture that the compiler knows and that is no newer than this one, or 0. */
static int nearest_known(int architecture)
{
    int nearest = 0;
    for (int i = 0; i < compiler.architecture_count; i++)
        if (compiler.architectures[i] <= architecture && compiler.architectures[i] > nearest)
            nearest = compiler.architectures[i];
    return nearest;
}

fpa_status_t fpi_check_oldest_architecture(int architecture)
{
    if (architecture >= OLDEST_ARCHITECTURE) return FPA_OK;
    return FPI_FAIL(FPA_EDEVICE, "the card is sm_%d, and the kernels need sm_%d or later", architecture,
                    OLDEST_ARCHITECTURE);
}

static fpa_status_t check_target(int architecture)
{
    FPI_TRY(fpi_check_oldest_architecture(architecture));
    if (nearest_known(architecture) > 0) return FPA_OK;
    return FPI_FAIL(FPA_EDEVICE,
                    "NVRTC %d.%d no longer compiles for sm_%d; install that of CUDA %d, or name it in CUDA_HOME",
                    compiler.major, compiler.minor, architecture, OLDEST_MAJOR);
}

/* A driver runs the cubins of its own major version of CUDA, but PTX only up to its own minor version. */
static fpa_status_t check_runs(int architecture)
{
    const int major = fpi_libcuda_version() / 1000, minor = fpi_libcuda_version() % 1000 / 10;
    FPI_TRY(check_target(architecture));
    if (compiler.major < major ||
        (compiler.major == major && (compiler.minor <= minor || nearest_known(architecture) == architecture)))
        return FPA_OK;
    return FPI_FAIL(FPA_EDEVICE,
                    "the NVIDIA driver, for CUDA %d.%d, cannot run the code of NVRTC %d.%d; update the driver, or "
                    "install the NVRTC of CUDA %d.%d",
                    major, minor, compiler.major, compiler.minor, major, minor);
}

/* ---- Finding the compiler ---- */

/* NVRTC opens its builtins by their bare name. Off the loader's path, that works only if they are loaded already. */
static void preload_builtins(void)
{
    char path[PATH_MAX];
    (void)snprintf(path, sizeof path, "%.*s/libnvrtc-builtins.so.%d.%d",
                   (int)(strrchr(compiler.path, '/') - compiler.path), compiler.path, compiler.major, compiler.minor);
    (void)dlopen(path, RTLD_NOW | RTLD_LOCAL);
}

fpa_status_t fpi_nvrtc_open(const char *path)
{
    void *library = dlopen(path, RTLD_NOW | RTLD_LOCAL);
    if (!library) return FPI_FAIL(FPA_EDEVICE, "cannot load NVRTC: %s", dlerror());
    compiler.found = bind_compiler(library);
    if (!compiler.found) return FPI_FAIL(FPA_EDEVICE, "%s is not NVRTC", path);
    preload_builtins();
    return FPA_OK;
}

/* The cards that the compiler is for, and the first candidate that serves the most of them. */
static struct {
    const int *architectures;
    int count, most_served;
    char best[PATH_MAX];
} search;

static bool serves_all(void *library)
{
    if (!bind_compiler(library)) return false;
    int served = 0;
    for (int i = 0; i < search.count; i++) served += check_runs(search.architectures[i]) == FPA_OK;
    if (!search.best[0] || served > search.most_served) {
        memcpy(search.best, compiler.path, sizeof search.best);
        search.most_served = served;
    }
    return served == search.count;
}

/* A compiler that is too new for the driver is the last resort. It still compiles, and the refusal can name it. */
static void load(void)
{
    if (compiler.found) return;
    const int newest = fpi_newest_runnable_major();
    (void)fpi_open_toolkit_library("nvrtc", newest, serves_all);
    if (!search.best[0] && newest < NEWEST_MAJOR) (void)fpi_open_toolkit_library("nvrtc", NEWEST_MAJOR, serves_all);
    if (search.best[0]) (void)fpi_nvrtc_open(search.best);
}

static fpa_status_t find_compiler(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, load);
    if (compiler.found) return FPA_OK;
    return FPI_FAIL(FPA_EDEVICE,
                    "no libnvrtc.so.%d or .%d was found; install NVRTC, as by 'pip install nvidia-cuda-nvrtc-cu12', "
                    "or set CUDA_HOME to a toolkit that has it",
                    OLDEST_MAJOR, NEWEST_MAJOR);
}

void fpi_nvrtc_choose(const int *architectures, int count)
{
    search.architectures = architectures;
    search.count = count;
    (void)find_compiler();
    search.architectures = NULL;
}

const char *fpi_nvrtc_path(void)
{
    return compiler.path;
}

fpa_status_t fpi_nvrtc_version(int *major, int *minor)
{
    FPI_TRY(find_compiler());
    *major = compiler.major;
    *minor = compiler.minor;
    return FPA_OK;
}

fpa_status_t fpi_nvrtc_check_architecture(int architecture)
{
    FPI_TRY(find_compiler());
    return check_target(architecture);
}

fpa_status_t fpi_nvrtc_check_card(int architecture)
{
    FPI_TRY(find_compiler());
    return check_runs(architecture);
}

/* ---- Options ---- */

struct options {
    const char *list[OPTIONS_MAX];
    int count;
    char target[48];
    bool assembles; /* to a cubin; otherwise the output is PTX */
};

static void choose_options(int architecture, struct options *options)
{
    const int known = nearest_known(architecture);
    *options = (struct options){.assembles = known == architecture};
    (void)snprintf(options->target, sizeof options->target, "--gpu-architecture=%s_%d",
                   options->assembles ? "sm" : "compute", known);
    options->list[options->count++] = options->target;
    options->list[options->count++] = "--std=c++17";
    options->list[options->count++] = "--device-as-default-execution-space";

    /* No contraction to fma: doubles round where the source says that they do, as on the emulator. */
    options->list[options->count++] = "--fmad=false";

    /* From 12.9 NVRTC has a cache of its own, which initialises CUDA and skips the assembler's report. */
    if (100 * compiler.major + compiler.minor >= 1209) options->list[options->count++] = "--no-cache";
}

void fpi_nvrtc_describe(int architecture, char *text, size_t size)
{
    if (find_compiler() != FPA_OK) {
        (void)snprintf(text, size, "no NVRTC");
        return;
    }
    struct options options;
    choose_options(architecture, &options);
    size_t used = (size_t)snprintf(text, size, "NVRTC %d.%d", compiler.major, compiler.minor);
    for (int i = 0; i < options.count && used < size; i++)
        used += (size_t)snprintf(text + used, size - used, " %s", options.list[i]);
}

/* ---- Compiling ---- */

static fpa_status_t check(nvrtcResult result)
{
    if (result == NVRTC_SUCCESS) return FPA_OK;
    return FPI_FAIL(result == NVRTC_ERROR_OUT_OF_MEMORY ? FPA_ENOMEM : FPA_EDEVICE,
                    "NVRTC cannot compile a kernel (%s)", nvrtc.error_string(result));
}

/* Copies one of a program's outputs. The size of a text counts its final zero. */
static fpa_status_t fetch(nvrtcProgram program, nvrtcResult (*get_size)(nvrtcProgram, size_t *),
                          nvrtcResult (*get)(nvrtcProgram, char *), struct image *output)
{
    size_t size;
    FPI_TRY(check(get_size(program, &size)));
    char *bytes = calloc(size + 1, 1);
    const fpa_status_t status = check(bytes ? get(program, bytes) : NVRTC_ERROR_OUT_OF_MEMORY);
    if (status == FPA_OK)
        *output = (struct image){bytes, size};
    else
        free(bytes);
    return status;
}

static fpa_status_t create_program(const char *source, nvrtcProgram *program)
{
    struct included included;
    fpi_find_included(&included, source);
    const char *texts[MOST_KERNEL_FILES], *names[MOST_KERNEL_FILES];
    for (int i = 0; i < included.count; i++) {
        texts[i] = included.files[i]->text;
        names[i] = included.files[i]->name;
    }
    return check(nvrtc.create(program, source, "kernel.cu", included.count, texts, names));
}

/* Adds the log to the cause, from the line of its first error. */
static void quote_log(nvrtcProgram program)
{
    struct image log;
    if (fetch(program, nvrtc.log_size, nvrtc.log, &log) != FPA_OK) return;
    const char *text = log.bytes, *line = strstr(text, "error"), *fatal = strstr(text, "fatal");
    if (fatal && (!line || fatal < line)) line = fatal;
    if (!line) line = text;
    while (line > text && line[-1] != '\n') line--;
    fpi_set_cause("%s: %s", fpi_cause(), line);
    free(log.bytes);
}

/* On success the caller destroys the program. */
static fpa_status_t build(const char *source, const struct options *options, nvrtcProgram *program)
{
    FPI_TRY(create_program(source, program));
    const fpa_status_t status = check(nvrtc.compile(*program, options->count, options->list));
    if (status != FPA_OK) {
        quote_log(*program);
        (void)nvrtc.destroy(program);
    }
    return status;
}

fpa_status_t fpi_nvrtc_compile(const char *source, int architecture, struct image *image)
{
    struct options options;
    nvrtcProgram program;
    FPI_TRY(fpi_nvrtc_check_architecture(architecture));
    choose_options(architecture, &options);
    FPI_TRY(build(source, &options, &program));
    const fpa_status_t status = options.assembles ? fetch(program, nvrtc.cubin_size, nvrtc.cubin, image)
                                                  : fetch(program, nvrtc.ptx_size, nvrtc.ptx, image);
    (void)nvrtc.destroy(&program);
    return status;
}

/* The sum of the numbers that stand just before `unit`, or -1 if the log never has it. */
static int sum_before(const char *log, const char *unit)
{
    int sum = -1;
    for (const char *end = strstr(log, unit); end; end = strstr(end + 1, unit)) {
        const char *digits = end;
        while (digits > log && digits[-1] >= '0' && digits[-1] <= '9') digits--;
        if (digits < end) sum = (sum < 0 ? 0 : sum) + (int)strtol(digits, NULL, 10);
    }
    return sum;
}

fpa_status_t fpi_nvrtc_usage(const char *source, int architecture, struct kernel_usage *usage)
{
    struct options options;
    FPI_TRY(fpi_nvrtc_check_architecture(architecture));
    choose_options(architecture, &options);
    if (!options.assembles)
        return FPI_FAIL(FPA_ELIMIT, "NVRTC %d.%d does not know sm_%d", compiler.major, compiler.minor, architecture);
    options.list[options.count++] = "--ptxas-options=-v";

    nvrtcProgram program;
    struct image log;
    FPI_TRY(build(source, &options, &program));
    const fpa_status_t status = fetch(program, nvrtc.log_size, nvrtc.log, &log);
    (void)nvrtc.destroy(&program);
    FPI_TRY(status);

    /* Spills go to the stack frame, so its size counts them. */
    *usage = (struct kernel_usage){sum_before(log.bytes, " registers"), sum_before(log.bytes, " bytes stack frame")};
    free(log.bytes);
    if (usage->registers < 0 || usage->local_bytes < 0) return FPI_FAIL(FPA_EDEVICE, "the assembler made no report");
    return FPA_OK;
}
