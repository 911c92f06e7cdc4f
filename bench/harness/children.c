#include "harness/children.h"

#include <errno.h>
#include <ftw.h>
#include <limits.h>
#include <omp.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/wait.h>
#include <unistd.h>

#include "harness/fail.h"

void *map_shared(size_t size)
{
    void *memory = mmap(NULL, size, PROT_READ | PROT_WRITE, MAP_SHARED | MAP_ANONYMOUS, -1, 0);
    if (memory == MAP_FAILED) fail("cannot map memory: %s", strerror(errno)); /* NOLINT(performance-no-int-to-ptr) */
    return memory;
}

void unmap_shared(void *memory, size_t size)
{
    munmap(memory, size);
}

char *make_caches(void)
{
    const char *temporary = getenv("TMPDIR");
    char *caches = allocate(PATH_MAX, 1);
    snprintf(caches, PATH_MAX, "%s/fpa-bench-XXXXXX", temporary && *temporary ? temporary : "/tmp");
    if (!mkdtemp(caches)) fail("cannot make %s: %s", caches, strerror(errno));
    return caches;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *position)
{
    (void)status;
    (void)type;
    (void)position;
    return remove(path);
}

void remove_caches(char *caches)
{
    nftw(caches, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
    free(caches);
}

/* Half of the processors, so that each compiler can have a whole core. */
int children_at_once(void)
{
    return (omp_get_num_procs() + 1) / 2;
}

static void start_child(const char *caches, int index, void (*work)(void *, int), void *context)
{
    fflush(NULL);
    const pid_t child = fork();
    if (child < 0) fail("cannot fork: %s", strerror(errno));
    if (child > 0) return;

    char directory[PATH_MAX + 16];
    snprintf(directory, sizeof directory, "%s/%d", caches, index);
    setenv("FPA_CACHE_DIR", directory, 1);
    setenv("CUDA_CACHE_DISABLE", "1", 1); /* NVRTC has a cache of its own, which would hide the compilation */
    work(context, index);
    _exit(EXIT_SUCCESS);
}

static bool child_succeeded(void)
{
    int status = 0;
    return wait(&status) > 0 && status == 0;
}

bool run_children(const char *caches, int count, void (*work)(void *context, int index), void *context)
{
    bool succeeded = true;
    int running = 0;
    for (int index = 0; succeeded && index < count; index++) {
        start_child(caches, index, work, context);
        if (++running == children_at_once()) {
            succeeded = child_succeeded();
            running--;
        }
    }
    for (; running > 0; running--) succeeded &= child_succeeded();
    return succeeded;
}
