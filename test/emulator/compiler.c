#include "compiler.h"

#include <dlfcn.h>
#include <errno.h>
#include <fcntl.h>
#include <ftw.h>
#include <libgen.h>
#include <limits.h>
#include <pthread.h>
#include <spawn.h>
#include <stdatomic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

#include "emulator_config.h"
#include "gpu/driver/files.h"

/* The emulator's own kernel files, embedded as the library's are but under other names. */
#define fpi_kernel_files fpi_emulator_files
#define fpi_kernel_file_count fpi_emulator_file_count
#include "emulator_files.h"
#undef fpi_kernel_files
#undef fpi_kernel_file_count

static const char *const common_options[] = {"-std=c++17",
                                             "-O1",
                                             "-w",
                                             "-Wfatal-errors",
                                             "-pipe",
                                             "-shared",
                                             "-fPIC",
                                             "-fvisibility=hidden",
                                             "-fno-exceptions",
                                             "-fno-rtti",
                                             "-fno-strict-aliasing",
                                             "-fno-math-errno",
                                             "-ffp-contract=off",
                                             "-fno-stack-protector",
                                             NULL};

/* A kernel needs only what the process has loaded already, and the standard libraries take long to link. */
static const char *const plain_options[] = {"-nostdlib", "-lgcc", NULL};

/* A loop body's made-up addresses are misaligned on purpose. warp/ptx.cuh checks the accesses that a card would. */
static const char *const sanitizer_options[] = {("-fsanitize=" EMULATOR_SANITIZE), "-fno-sanitize=alignment",
                                                "-fno-sanitize-recover=all",       "-g1",
                                                "-fno-omit-frame-pointer",         NULL};

enum { ARGUMENTS_MAX = 32, NAME_ROOM = 256 };

/* ---- A private directory ---- */

struct workspace {
    char directory[PATH_MAX - NAME_ROOM];
};

struct path {
    char text[PATH_MAX];
};

static struct path path_in(const struct workspace *space, const char *name)
{
    struct path path;
    (void)snprintf(path.text, sizeof path.text, "%s/%s", space->directory, name);
    return path;
}

/* The number keeps a name from coming twice in a process, since dlopen knows an object by its name. */
static fpa_status_t open_workspace(struct workspace *space)
{
    static atomic_uint opened;
    const char *parent = getenv("TMPDIR");
    if (!parent || parent[0] != '/') parent = "/tmp";
    (void)snprintf(space->directory, sizeof space->directory, "%s/fpa-emulator-%u-XXXXXX", parent, opened++);
    if (!mkdtemp(space->directory))
        return FPI_FAIL(FPA_EDEVICE, "the emulator cannot make a directory in %s: %m; set TMPDIR", parent);
    return FPA_OK;
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place)
{
    (void)facts, (void)kind, (void)place;
    return remove(path);
}

static void close_workspace(const struct workspace *space)
{
    if (!getenv("FPA_EMULATOR_KEEP")) (void)nftw(space->directory, remove_entry, 2, FTW_DEPTH | FTW_PHYS);
}

static fpa_status_t write_file(const struct workspace *space, const char *name, const void *bytes, size_t size)
{
    const struct path path = path_in(space, name);
    FILE *file = fopen(path.text, "wbe");
    if (file) {
        const bool written = fwrite(bytes, 1, size, file) == size;
        if (fclose(file) == 0 && written) return FPA_OK;
    }
    return FPI_FAIL(FPA_EDEVICE, "the emulator cannot write %s: %m", path.text);
}

static fpa_status_t write_kernel_file(const struct workspace *space, const struct kernel_file *file)
{
    struct path folder = path_in(space, file->name);
    (void)mkdir(dirname(folder.text), 0700); /* if it is still missing, the file says so */
    return write_file(space, file->name, file->text, strlen(file->text));
}

/* A zero follows the bytes. */
static fpa_status_t read_file(const struct workspace *space, const char *name, struct image *contents)
{
    const struct path path = path_in(space, name);
    FILE *file = fopen(path.text, "rbe");
    struct stat facts;
    char *bytes = file && fstat(fileno(file), &facts) == 0 ? calloc((size_t)facts.st_size + 1, 1) : NULL;
    const bool whole = bytes && fread(bytes, 1, (size_t)facts.st_size, file) == (size_t)facts.st_size;
    if (file) (void)fclose(file);
    if (!whole) {
        free(bytes);
        return FPI_FAIL(FPA_EDEVICE, "the emulator cannot read %s", path.text);
    }
    *contents = (struct image){bytes, (size_t)facts.st_size};
    return FPA_OK;
}

/* ---- Running the compiler ---- */

/* Runs a program with its output in the file "log". Returns whether it succeeded. */
static bool run(const struct workspace *space, const char *const *arguments)
{
    const struct path log = path_in(space, "log");
    posix_spawn_file_actions_t actions;
    if (posix_spawn_file_actions_init(&actions) != 0) return false;
    pid_t child;
    const bool spawned =
        posix_spawn_file_actions_addopen(&actions, STDOUT_FILENO, log.text, O_WRONLY | O_CREAT | O_TRUNC, 0600) == 0 &&
        posix_spawn_file_actions_adddup2(&actions, STDOUT_FILENO, STDERR_FILENO) == 0 &&
        posix_spawnp(&child, arguments[0], &actions, NULL, (char *const *)arguments, environ) == 0;
    posix_spawn_file_actions_destroy(&actions);
    if (!spawned) return false;

    int status;
    while (waitpid(child, &status, 0) < 0)
        if (errno != EINTR) return false;
    return WIFEXITED(status) && WEXITSTATUS(status) == 0;
}

static struct {
    char program[PATH_MAX];
    char version[128];
    char failure[FPI_MESSAGE_SIZE]; /* empty if there is a compiler */
} compiler = {.version = "no compiler"};

static bool adopt_compiler(const struct workspace *space, const char *program)
{
    struct image log;
    if (!run(space, (const char *[]){program, "--version", NULL}) || read_file(space, "log", &log) != FPA_OK)
        return false;
    const char *text = log.bytes;
    (void)snprintf(compiler.program, sizeof compiler.program, "%s", program);
    (void)snprintf(compiler.version, sizeof compiler.version, "%.*s", (int)strcspn(text, "\n"), text);
    free(log.bytes);
    return true;
}

static fpa_status_t choose_compiler(const struct workspace *space)
{
    const char *named = getenv("FPA_EMULATOR_CXX");
    if (named && *named) {
        if (adopt_compiler(space, named)) return FPA_OK;
        return FPI_FAIL(FPA_EDEVICE, "FPA_EMULATOR_CXX is \"%s\", which does not run; name a C++ compiler", named);
    }
    if (adopt_compiler(space, EMULATOR_CXX) || adopt_compiler(space, "c++")) return FPA_OK;
    return FPI_FAIL(FPA_EDEVICE, "the emulator needs a C++ compiler; install " EMULATOR_CXX " or set FPA_EMULATOR_CXX");
}

static void search(void)
{
    if (compiler.program[0]) return;
    struct workspace space;
    fpa_status_t status = open_workspace(&space);
    if (status == FPA_OK) {
        status = choose_compiler(&space);
        close_workspace(&space);
    }
    if (status != FPA_OK) (void)snprintf(compiler.failure, sizeof compiler.failure, "%s", fpi_cause());
}

fpa_status_t fpi_host_compiler_find(void)
{
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, search);
    return compiler.failure[0] ? FPI_FAIL(FPA_EDEVICE, "%s", compiler.failure) : FPA_OK;
}

fpa_status_t fpi_host_compiler_open(const char *path)
{
    struct workspace space;
    FPI_TRY(open_workspace(&space));
    const bool runs = adopt_compiler(&space, path);
    close_workspace(&space);
    return runs ? FPA_OK : FPI_FAIL(FPA_EDEVICE, "the compiler %s does not run", path);
}

const char *fpi_host_compiler_path(void)
{
    return compiler.program;
}

const char *fpi_host_compiler_version(void)
{
    (void)fpi_host_compiler_find();
    return compiler.version;
}

/* Writes the options and a null. */
static void list_options(const char **list)
{
    const char *const *extra = strcmp(EMULATOR_SANITIZE, "none") == 0 ? plain_options : sanitizer_options;
    for (const char *const *option = common_options; *option; option++) *list++ = *option;
    while (*extra) *list++ = *extra++;
    *list = NULL;
}

void fpi_host_compiler_describe(int architecture, char *text, size_t size)
{
    const char *options[ARGUMENTS_MAX];
    list_options(options);
    size_t used = (size_t)snprintf(text, size, "emulator sm_%d %s", architecture, fpi_host_compiler_version());
    for (int i = 0; i < fpi_emulator_file_count && used < size; i++)
        used += (size_t)snprintf(text + used, size - used, " %s", fpi_emulator_files[i].digest);
    for (const char **option = options; *option && used < size; option++)
        used += (size_t)snprintf(text + used, size - used, " %s", *option);
}

/* Quotes the log from the line of its first error. */
static fpa_status_t refuse_source(const struct workspace *space)
{
    struct image log;
    FPI_TRY(read_file(space, "log", &log));
    const char *text = log.bytes, *line = strstr(text, "error");
    if (!line) line = text;
    while (line > text && line[-1] != '\n') line--;
    fpi_set_cause("%s cannot compile a kernel: %s", compiler.program, line);
    free(log.bytes);
    return FPA_EDEVICE;
}

static fpa_status_t compile_in(const struct workspace *space, const char *source, int architecture, struct image *image)
{
    struct included included;
    fpi_find_included(&included, source);
    for (int i = 0; i < included.count; i++) FPI_TRY(write_kernel_file(space, included.files[i]));
    /* These go over the library's warp/ptx.cuh. */
    for (int i = 0; i < fpi_emulator_file_count; i++) FPI_TRY(write_kernel_file(space, &fpi_emulator_files[i]));
    FPI_TRY(write_file(space, "kernel.cpp", source, strlen(source)));

    const struct path input = path_in(space, "kernel.cpp"), output = path_in(space, "kernel.so");
    char target[32];
    (void)snprintf(target, sizeof target, "-D__CUDA_ARCH__=%d0", architecture);
    const char *arguments[ARGUMENTS_MAX] = {compiler.program, input.text, "-o", output.text, target, "-I",
                                            space->directory};
    list_options(arguments + 7);
    return run(space, arguments) ? read_file(space, "kernel.so", image) : refuse_source(space);
}

fpa_status_t fpi_host_compile(const char *source, int architecture, struct image *image)
{
    struct workspace space;
    FPI_TRY(fpi_host_compiler_find());
    FPI_TRY(open_workspace(&space));
    const fpa_status_t status = compile_in(&space, source, architecture, image);
    close_workspace(&space);
    return status;
}

/* ---- Loading ---- */

static fpa_status_t load_in(const struct workspace *space, const struct image *image, const char *name,
                            const void **symbol)
{
    FPI_TRY(write_file(space, "kernel.so", image->bytes, image->size));
    const struct path path = path_in(space, "kernel.so");
    void *object = dlopen(path.text, RTLD_NOW | RTLD_LOCAL);
    *symbol = object ? dlsym(object, name) : NULL;
    if (*symbol) return FPA_OK;
    fpi_set_cause("the emulator cannot load a kernel: %s", dlerror());
    if (object) dlclose(object);
    return FPA_EDEVICE;
}

fpa_status_t fpi_host_load(const struct image *image, const char *name, const void **symbol)
{
    struct workspace space;
    FPI_TRY(open_workspace(&space));
    const fpa_status_t status = load_in(&space, image, name, symbol);
    close_workspace(&space);
    return status;
}
