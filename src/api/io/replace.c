#include "api/io/replace.h"

#include <errno.h>
#include <fcntl.h>
#include <limits.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

enum { LINKS_MAX = 40, NAME_ATTEMPTS = 1000 };

struct target {
    char path[PATH_MAX];
    bool exists;
    struct stat old;
};

static fpa_status_t fail_with(int error)
{
    return FPI_FAIL(FPA_EIO, "%s", strerror(error));
}

fpa_status_t fpi_write_all(int file, const void *bytes, size_t size)
{
    for (size_t done = 0; done < size;) {
        const ssize_t written = write(file, (const char *)bytes + done, size - done);
        if (written > 0)
            done += (size_t)written;
        else if (written == 0 || errno != EINTR)
            return fail_with(written ? errno : ENOSPC);
    }
    return FPA_OK;
}

/* With its last slash. */
static size_t directory_length(const char *path)
{
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash + 1 - path) : 0;
}

/* Unlike realpath, this follows a link to a file that does not exist yet. */
static fpa_status_t follow_links(struct target *target, const char *path)
{
    char link[PATH_MAX];
    size_t kept = 0;
    for (int links = 0; links <= LINKS_MAX; links++) {
        if (kept + strlen(path) >= PATH_MAX) return fail_with(ENAMETOOLONG);
        memcpy(target->path + kept, path, strlen(path) + 1);
        target->exists = lstat(target->path, &target->old) == 0;
        if (!target->exists) return errno == ENOENT && *path ? FPA_OK : fail_with(errno);
        if (!S_ISLNK(target->old.st_mode)) return FPA_OK;

        const ssize_t length = readlink(target->path, link, sizeof link - 1);
        if (length < 0) return fail_with(errno);
        link[length] = '\0';
        path = link;
        kept = *link == '/' ? 0 : directory_length(target->path);
    }
    return fail_with(ELOOP);
}

/* A rename asks less than opening for writing does, so this asks the rest: it must not replace a device or a
 * read-only file, nor follow a link that the kernel would not. */
static fpa_status_t check_replaceable(const char *path, bool *exists)
{
    struct stat old;
    *exists = stat(path, &old) == 0;
    if (!*exists) return errno == ENOENT ? FPA_OK : fail_with(errno);
    if (!S_ISREG(old.st_mode)) return FPI_FAIL(FPA_EIO, "it is not a regular file");
    return faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) == 0 ? FPA_OK : fail_with(errno);
}

/* mkstemp would not apply the umask, which cannot be read safely beside other threads. */
static fpa_status_t create_beside(int *file, char name[PATH_MAX], const struct target *target)
{
    static atomic_uint serial;
    for (int attempt = 0; attempt < NAME_ATTEMPTS; attempt++) {
        if (snprintf(name, PATH_MAX, "%.*s.fpa-%ld-%u.tmp", (int)directory_length(target->path), target->path,
                     (long)getpid(), serial++) >= PATH_MAX)
            return fail_with(ENAMETOOLONG);
        *file = open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, target->exists ? 0600 : 0666);
        if (*file >= 0) return FPA_OK;
        if (errno != EEXIST && errno != EINTR) break;
    }
    return FPI_FAIL(FPA_EIO, "no file can be made in its directory: %s", strerror(errno));
}

/* Some file systems have neither owners nor modes, so a refusal is no failure. */
static void inherit(int file, const struct stat *old)
{
    const bool same_group = fchown(file, old->st_uid, old->st_gid) == 0 || fchown(file, (uid_t)-1, old->st_gid) == 0;
    const mode_t mode = old->st_mode & 0777;

    /* Another group gets only what everyone had. */
    (void)fchmod(file, same_group ? mode : mode & (0707 | mode << 3));
}

/* Makes the rename last. It has happened, and some file systems cannot do this, so a refusal is no failure. */
static void sync_directory(char *path)
{
    path[directory_length(path)] = '\0';
    const int directory = (int)TEMP_FAILURE_RETRY(open(*path ? path : ".", O_RDONLY | O_DIRECTORY | O_CLOEXEC));
    if (directory < 0) return;
    (void)TEMP_FAILURE_RETRY(fsync(directory));
    (void)close(directory);
}

fpa_status_t fpi_replace_file(const char *path, fpi_contents contents, void *context)
{
    struct target target;
    char temporary[PATH_MAX];
    int file = -1;
    bool exists = false;
    FPI_TRY(check_replaceable(path, &exists));
    FPI_TRY(follow_links(&target, path));

    /* /proc/self/fd can lead to a deleted file, whose link spells a name that nobody would look under. */
    if (exists && !target.exists) return FPI_FAIL(FPA_EIO, "it leads to a file that has no name");
    FPI_TRY(create_beside(&file, temporary, &target));
    if (target.exists) inherit(file, &target.old);

    fpa_status_t status = contents(file, context);
    if (status == FPA_OK && TEMP_FAILURE_RETRY(fsync(file)) != 0) status = fail_with(errno);
    if (close(file) != 0 && errno != EINTR && status == FPA_OK) status = fail_with(errno); /* it is synced */
    if (status == FPA_OK && TEMP_FAILURE_RETRY(rename(temporary, target.path)) != 0) status = fail_with(errno);
    if (status == FPA_OK)
        sync_directory(target.path);
    else
        (void)unlink(temporary);
    return status;
}
