/* fpa-compile: compiles kernels for the program that has started it, each in a process of its own. It is no command for
 * users. Its standard input is a socket (gpu/jit/message.h). See docs/internals/first-run.md.
 *
 * usage: fpa-compile DRIVER COMPILER SLOTS */
#include <dirent.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

#include "queue.h"

static const struct driver *find_driver(const char *name)
{
    static const struct driver *const drivers[] = {
#ifdef FPA_HAVE_CUDA
        &fpi_cuda_driver,
#endif
#ifdef FPA_HAVE_EMULATOR
        &fpi_emulator_driver,
#endif
        NULL};
    const struct driver *const *driver = drivers;
    while (*driver && strcmp((*driver)->name, name) != 0) driver++;
    return *driver;
}

/* Whoever reads the program's output, or waits for its locks, must not have to wait for this process too. */
static void let_go_of_files(void)
{
    DIR *open_files = opendir("/proc/self/fd");
    for (const struct dirent *entry; open_files && (entry = readdir(open_files));) {
        const int file = (int)strtol(entry->d_name, NULL, 10);
        if (file > STDERR_FILENO && file != dirfd(open_files)) close(file);
    }
    if (open_files) closedir(open_files);
    const int nowhere = open("/dev/null", O_WRONLY);
    dup2(nowhere, STDOUT_FILENO);
    dup2(nowhere, STDERR_FILENO);
    if (nowhere > STDERR_FILENO) close(nowhere);
}

/* If memory runs out, Linux then kills a compile, and not the program. */
static void offer_self_to_oom_killer(void)
{
    FILE *score = fopen("/proc/self/oom_score_adj", "we");
    if (!score) return;
    (void)fputs("1000", score);
    (void)fclose(score);
}

int main(int argc, char **argv)
{
    const struct driver *driver = argc == 4 ? find_driver(argv[1]) : NULL;
    const long slots = driver ? strtol(argv[3], NULL, 10) : 0;
    if (slots < 1) {
        (void)fprintf(stderr,
                      "fpa-compile: libfpa starts this program itself; to fill the cache, use fpa-info --warm\n");
        return 2;
    }
    let_go_of_files();
    const pid_t child = fork();
    if (child != 0) _exit(child < 0);
    offer_self_to_oom_killer();
    if (driver->open_compiler(argv[2]) != FPA_OK) return EXIT_FAILURE;
    serve(STDIN_FILENO, driver, slots);
    return EXIT_SUCCESS;
}
