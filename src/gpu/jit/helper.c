#include "gpu/jit/helper.h"

#include <dlfcn.h>
#include <errno.h>
#include <omp.h>
#include <sched.h>
#include <signal.h>
#include <spawn.h>
#include <stdlib.h>
#include <sys/socket.h>
#include <sys/wait.h>
#include <unistd.h>

#include "core/limits.h"
#include "core/replacement.h"
#include "gpu/runtime/device.h"

/* The longest compiles take about half of this. */
static const size_t BYTES_FOR_A_COMPILE = (size_t)2 << 30;

/* It is installed in a folder beside the library, and is beside the library itself in a build. A program that is linked
 * statically finds it where it was to be installed. */
fpa_status_t fpi_find_helper(char path[PATH_MAX])
{
    const char *named = secure_getenv("FPA_COMPILE_HELPER");
    if (named && *named) {
        (void)snprintf(path, PATH_MAX, "%s", named);
        return access(path, X_OK) == 0 ? FPA_OK : FPI_FAIL(FPA_EDEVICE, "FPA_COMPILE_HELPER is %s: %m", path);
    }
    Dl_info self = {0};
    const int length = dladdr(&fpi_driver, &self) && self.dli_fname ? (int)fpi_directory_length(self.dli_fname) : 0;
    static const char *const names[] = {"fpa/fpa-compile", "fpa-compile"};
    for (size_t i = 0; length > 0 && i < sizeof names / sizeof *names; i++) {
        (void)snprintf(path, PATH_MAX, "%.*s%s", length, self.dli_fname, names[i]);
        if (access(path, X_OK) == 0) return FPA_OK;
    }
    (void)snprintf(path, PATH_MAX, "%s", FPA_INSTALLED_HELPER);
    if (access(path, X_OK) == 0) return FPA_OK;
    return FPI_FAIL(FPA_EDEVICE, "%s: %m; install fpa whole, or set FPA_COMPILE_HELPER to fpa-compile's path", path);
}

int fpi_helper_slots(void)
{
    const size_t affordable = fpi_resident_memory_left() / BYTES_FOR_A_COMPILE;
    const size_t half = (size_t)omp_get_num_procs() / 2;
    const size_t slots = affordable < half ? affordable : half;
    return slots > 0 ? (int)slots : 1;
}

/* OMP_PROC_BIND binds this thread to one place, but the helper may use all of them. */
static void add_places(cpu_set_t *cores)
{
    int ids[CPU_SETSIZE];
    for (int place = 0; place < omp_get_num_places(); place++) {
        const int count = omp_get_place_num_procs(place);
        if (count > CPU_SETSIZE) continue;
        omp_get_place_proc_ids(place, ids);
        for (int i = 0; i < count; i++) CPU_SET((size_t)ids[i], cores);
    }
}

/* In a process group of its own, where the terminal's signals do not reach it. Returns an errno, or 0. */
static int spawn(pid_t *child, char *const *arguments, int socket)
{
    posix_spawn_file_actions_t actions;
    posix_spawnattr_t attributes;
    sigset_t none, all;
    sigemptyset(&none);
    sigfillset(&all);
    posix_spawn_file_actions_init(&actions);
    posix_spawnattr_init(&attributes);
    posix_spawnattr_setsigmask(&attributes, &none);
    posix_spawnattr_setsigdefault(&attributes, &all);
    posix_spawnattr_setflags(&attributes, POSIX_SPAWN_SETPGROUP | POSIX_SPAWN_SETSIGMASK | POSIX_SPAWN_SETSIGDEF);

    cpu_set_t own, wider;
    const bool is_bound = omp_get_num_places() > 0 && sched_getaffinity(0, sizeof own, &own) == 0;
    if (is_bound) {
        wider = own;
        add_places(&wider);
        (void)sched_setaffinity(0, sizeof wider, &wider);
    }
    int error = posix_spawn_file_actions_adddup2(&actions, socket, STDIN_FILENO);
    if (!error) error = posix_spawn(child, arguments[0], &actions, &attributes, arguments, environ);
    if (is_bound) (void)sched_setaffinity(0, sizeof own, &own);
    posix_spawnattr_destroy(&attributes);
    posix_spawn_file_actions_destroy(&actions);
    return error;
}

fpa_status_t fpi_start_helper(int *socket)
{
    char path[PATH_MAX], slots[16];
    int ends[2];
    FPI_TRY(fpi_find_helper(path));
    if (socketpair(AF_UNIX, SOCK_SEQPACKET | SOCK_CLOEXEC, 0, ends) != 0)
        return FPI_FAIL(FPA_EDEVICE, "cannot make a socket for %s: %m", path);
    (void)snprintf(slots, sizeof slots, "%d", fpi_helper_slots());

    pid_t child = 0;
    const int error = spawn(
        &child, (char *[]){path, (char *)fpi_driver->name, (char *)fpi_driver->compiler_path(), slots, NULL}, ends[1]);
    close(ends[1]);
    if (error) {
        close(ends[0]);
        errno = error;
        return FPI_FAIL(FPA_EDEVICE, "cannot start %s: %m", path);
    }
    /* It forks, and this first process ends at once. */
    (void)TEMP_FAILURE_RETRY(waitpid(child, NULL, 0));
    *socket = ends[0];
    return FPA_OK;
}
