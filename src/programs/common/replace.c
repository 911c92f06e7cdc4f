#include "replace.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdbool.h>
#include <string.h>
#include <sys/file.h>
#include <sys/stat.h>
#include <unistd.h>

#include "fail.h"

enum { MOST_LINKS = 40, SUFFIX_SIZE = 8 };

/* The two beside the target have fixed names, so that a later run clears away what a killed one has left. */
static char target[PATH_MAX], temporary[PATH_MAX + SUFFIX_SIZE], lock[PATH_MAX + SUFFIX_SIZE];
static const char *name;

static _Noreturn void fail_to_write(void)
{
    fail("cannot write %s: %s", name, strerror(errno));
}

static void follow_links(const char *path)
{
    char link[PATH_MAX];
    size_t kept = 0;
    for (int links = 0; links <= MOST_LINKS; links++, path = link) {
        errno = ENAMETOOLONG;
        if (kept + strlen(path) >= sizeof target) fail_to_write();
        memcpy(target + kept, path, strlen(path) + 1);
        const ssize_t length = readlink(target, link, sizeof link - 1);
        if (length < 0) return;
        link[length] = '\0';
        const char *slash = strrchr(target, '/');
        kept = *link == '/' || !slash ? 0 : (size_t)(slash + 1 - target);
    }
    errno = ELOOP;
    fail_to_write();
}

/* Returns false if its last holder removed the lock's file meanwhile. Some file systems of clusters have no locks, and
 * there it goes on without one. */
static bool take_lock(void)
{
    const int file = open(lock, O_RDWR | O_CREAT | O_CLOEXEC, 0666);
    if (file < 0) fail_to_write();
    if (flock(file, LOCK_EX | LOCK_NB) != 0 && errno == EWOULDBLOCK)
        fail("%s is in use by another run; each needs a file of its own", name);
    struct stat held, named;
    if (fstat(file, &held) != 0) fail_to_write();
    if (stat(lock, &named) == 0 && named.st_ino == held.st_ino) return true;
    close(file);
    return false;
}

static void clear_away(void)
{
    unlink(temporary);
    unlink(lock);
}

void claim_file(const char *path)
{
    name = path;
    follow_links(path);
    snprintf(temporary, sizeof temporary, "%s.saving", target);
    snprintf(lock, sizeof lock, "%s.lock", target);
    while (!take_lock()) continue;
    atexit(clear_away);
    fclose(begin_replacement());
    unlink(temporary);
}

FILE *begin_replacement(void)
{
    struct stat old;
    unlink(temporary);
    FILE *stream = fopen(temporary, "wxe");
    if (!stream) fail_to_write();
    if (stat(target, &old) == 0) fchmod(fileno(stream), old.st_mode & 0777);
    return stream;
}

void end_replacement(FILE *stream)
{
    if (fflush(stream) != 0 || fsync(fileno(stream)) != 0 || fclose(stream) != 0 || rename(temporary, target) != 0)
        fail_to_write();
}
